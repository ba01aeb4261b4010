package sweep

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// revisionKey follows the parameters in their column, unless the revision is 0.
const revisionKey = "revision="

func withRevision(parameters string, revision int) string {
	if revision == 0 {
		return parameters
	}
	return strings.TrimSpace(parameters + " " + revisionKey + strconv.Itoa(revision))
}

func revisionIn(parameters string) int {
	_, number, _ := strings.Cut(" "+parameters, " "+revisionKey)
	revision, _ := strconv.Atoi(number)
	return revision
}

// statesPartOf reports whether a row's parameters are all among today's. It may lack those that came after it,
// since their defaults give the same results unless the revision has risen.
func statesPartOf(stated, today string) bool {
	if stated == today {
		return true
	}
	all := strings.Fields(today)
	return !slices.ContainsFunc(strings.Fields(stated), func(pair string) bool { return !slices.Contains(all, pair) })
}

// checkRevisions refuses the rows that another revision of one of the plan's algorithms wrote, with whatever parameters.
func (p *Plan) checkRevisions(rows []row) error {
	planned, checked := map[string]bool{}, map[[2]string]bool{}
	for _, v := range p.variants {
		planned[v.name] = true
	}
	for _, r := range rows {
		label, parameters := r.id().algorithm, p.cell(r, "parameters")
		name, _, _ := strings.Cut(label, " ")
		if !planned[name] || checked[[2]string{label, parameters}] {
			continue
		}
		checked[[2]string{label, parameters}] = true
		today, err := p.choose.variants(strings.ReplaceAll(label, " ", ":"))
		if err != nil || revisionIn(today[0].parameters) != revisionIn(parameters) {
			return fmt.Errorf("%v is from another revision of %s, which gave other results; "+
				"delete the rows of %[2]s, leave it out of this sweep, or name another file", r.id(), name)
		}
	}
	return nil
}
