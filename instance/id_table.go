package instance

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/vmpack/vmpack/internal/suggest"
)

// span is the hosts, VMs or nodes from first up to, but without, end.
type span struct{ first, end int32 }

func (s span) len() int { return int(s.end - s.first) }

// idTable holds the ids of the host entries, or of the VM entries, and finds the members that a
// name refers to without expanding the counts.
type idTable struct {
	ids     symbols // entry i has the id ids.names[i]
	ends    []int32 // per entry: the number of members up to and including its own
	counted []bool  // per entry
	groups  int     // counted entries
	idBytes int
}

// entries returns the number of entries.
func (r *idTable) entries() int { return len(r.ends) }

// members returns the number of hosts or VMs.
func (r *idTable) members() int { return int(r.before(len(r.ends))) }

func (r *idTable) before(entry int) int32 {
	if entry == 0 {
		return 0
	}
	return r.ends[entry-1]
}

func (r *idTable) span(entry int) span { return span{r.before(entry), r.ends[entry]} }

func (r *idTable) add(id string, count *int, limit int, plural string) error {
	members, suffix := 1, 0
	if count != nil {
		members, suffix = *count, len("-")+len(strconv.Itoa(*count))
		r.groups++
	}
	switch {
	case id == "":
		return errors.New("id: must not be empty")
	case members < 0:
		return fmt.Errorf("count: %d is negative", members)
	case members > limit-r.members():
		return fmt.Errorf("more than the limit of %d %s", limit, plural)
	case members > (maxIDBytes-r.idBytes)/(len(id)+suffix):
		return fmt.Errorf("the ids of the %s take more than the limit of %d MiB", plural, maxIDBytes>>20)
	}
	if entry, isNew := r.ids.add(id); !isNew {
		return fmt.Errorf("id: entry %d has the same id", entry)
	}
	r.idBytes += members * (len(id) + suffix)
	r.ends, r.counted = push(r.ends, int32(r.members()+members)), push(r.counted, count != nil)
	return nil
}

// copyNamed returns the member of a counted entry whose id is name, or None.
func (r *idTable) copyNamed(name string) int32 {
	dash := strings.LastIndexByte(name, '-')
	if r.groups == 0 || dash < 0 || dash == len(name)-1 || name[dash+1] < '1' || name[dash+1] > '9' {
		return None
	}
	entry := int(r.ids.find(name[:dash]))
	if entry == None || !r.counted[entry] {
		return None
	}
	number, err := strconv.Atoi(name[dash+1:])
	if err != nil || number > r.span(entry).len() {
		return None
	}
	return r.before(entry) + int32(number) - 1
}

// find returns the members that name stands for: one, or all of a counted entry.
func (r *idTable) find(name string) (members span, ok bool) {
	if entry := r.ids.find(name); entry != None {
		return r.span(int(entry)), true
	}
	member := r.copyNamed(name)
	return span{member, member + 1}, member != None
}

// all is find with an error that calls a member noun.
func (r *idTable) all(name, noun string) (span, error) {
	members, ok := r.find(name)
	if !ok {
		return span{}, r.unknown(name, noun)
	}
	return members, nil
}

// one returns the single member with the given id.
func (r *idTable) one(name, noun string) (int32, error) {
	entry := int(r.ids.find(name))
	if entry != None && !r.counted[entry] {
		return r.before(entry), nil
	}
	if member := r.copyNamed(name); member != None {
		return member, nil
	}
	if entry != None {
		return None, fmt.Errorf("%q has a count; name a single %s, such as %q", name, noun, name+"-1")
	}
	return None, r.unknown(name, noun)
}

func (r *idTable) unknown(name, noun string) error {
	if dash := strings.LastIndexByte(name, '-'); dash >= 0 {
		if entry := int(r.ids.find(name[:dash])); entry != None && r.counted[entry] {
			return fmt.Errorf("unknown %s %q; %q is numbered from 1 to %d", noun, name, name[:dash], r.span(entry).len())
		}
	}
	if meant := r.inOtherCase(name); meant != "" {
		return fmt.Errorf("unknown %s %q%s", noun, name, suggest.Meant(meant))
	}
	return fmt.Errorf("unknown %s %q%s", noun, name, suggest.Hint(name, r.ids.names))
}

// inOtherCase returns the id of an entry or a member that differs from name only in letter case, or "".
// It looks at every entry, so it is for errors only.
func (r *idTable) inOtherCase(name string) string {
	dash := strings.LastIndexByte(name, '-')
	for _, id := range r.ids.names {
		if strings.EqualFold(id, name) {
			return id
		}
		if dash >= 0 && strings.EqualFold(id, name[:dash]) && r.copyNamed(id+name[dash:]) != None {
			return id + name[dash:]
		}
	}
	return ""
}

// expand calls set with the id of every member. The ids of a counted entry share one allocation.
func (r *idTable) expand(list string, set func(entry int, member int32, id string)) error {
	var digits []byte
	for entry, id := range r.ids.names {
		members := r.span(entry)
		if !r.counted[entry] {
			if r.copyNamed(id) != None {
				return r.fault(list, entry,
					fmt.Errorf("id: the count of %q yields the same id", id[:strings.LastIndexByte(id, '-')]))
			}
			set(entry, members.first, id)
			continue
		}
		var text strings.Builder
		text.Grow(members.len() * (len(id) + len("-") + len(strconv.Itoa(members.len()))))
		for member := members.first; member < members.end; member++ {
			start := text.Len()
			digits = strconv.AppendInt(append(digits[:0], '-'), int64(member-members.first+1), 10)
			text.WriteString(id)
			text.Write(digits)
			set(entry, member, text.String()[start:])
		}
	}
	return nil
}

// fault says that err is about an entry that has been added.
func (r *idTable) fault(list string, entry int, err error) error {
	return entryFault(list, entry, r.ids.names[entry], err)
}

func entryFault(list string, entry int, id string, err error) error {
	if id == "" {
		return fmt.Errorf("%s[%d]: %w", list, entry, err)
	}
	return fmt.Errorf("%s[%d] (%.80q): %w", list, entry, id, err)
}
