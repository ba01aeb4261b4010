package instance

import (
	"encoding/binary"
	"slices"
)

type filterEntries struct {
	known   symbols
	filters []filterEntry
	key     []byte
	values  int
}

type filterEntry struct {
	requires, avoids []condition
	vmEntry          int // the first that has it
}

type condition struct {
	key    string
	values []string
}

// add returns the number of a filter, which is shared with all that say the same, or None.
func (f *filterEntries) add(vmEntry int, requires, avoids map[string][]string) (int32, error) {
	if len(requires)+len(avoids) == 0 {
		return None, nil
	}
	filter := filterEntry{conditions(requires), conditions(avoids), vmEntry}
	f.key = binary.AppendUvarint(f.key[:0], uint64(len(requires)))
	values := 0
	for _, c := range slices.Concat(filter.requires, filter.avoids) {
		f.key = binary.AppendUvarint(appendText(f.key, c.key), uint64(len(c.values)))
		for _, value := range c.values {
			f.key = appendText(f.key, value)
		}
		values += 1 + len(c.values)
	}
	number, isNew := f.known.add(string(f.key))
	if isNew {
		f.filters, f.values = push(f.filters, filter), f.values+values
	}
	return number, checkFilterValues(f.values)
}

func checkFilterValues(n int) error {
	return checkLimit(n, maxListed, `values in "requires" and "avoids"`)
}

func appendText(key []byte, text string) []byte {
	return append(binary.AppendUvarint(key, uint64(len(text))), text...)
}

func conditions(byLabel map[string][]string) []condition {
	var list []condition
	for _, key := range sortedKeys(byLabel) {
		values := slices.Clone(byLabel[key])
		slices.Sort(values)
		list = append(list, condition{key, slices.Compact(values)})
	}
	return list
}

func (b *Builder) buildFilters(in *Instance) error {
	b.filters.values = 0 // counted again, with the counted hosts expanded
	for _, entry := range b.filters.filters {
		requires, err := b.matches(in, entry.requires)
		if err != nil {
			return b.vms.fault("vms", entry.vmEntry, at("requires", err))
		}
		avoids, err := b.matches(in, entry.avoids)
		if err != nil {
			return b.vms.fault("vms", entry.vmEntry, at("avoids", err))
		}
		in.Filters = append(in.Filters, Filter{Requires: requires, Avoids: avoids})
	}
	return nil
}

func (b *Builder) matches(in *Instance, conditions []condition) ([]Match, error) {
	var matches []Match
	for _, c := range conditions {
		label, err := b.label(in, c.key)
		if err != nil {
			return nil, err
		}
		var domains []int32
		for _, value := range c.values {
			named, err := b.domains(c.key, value)
			if err != nil {
				return nil, err
			}
			b.filters.values += named.len()
			if err := checkFilterValues(b.filters.values); err != nil {
				return nil, err
			}
			for domain := named.first; domain < named.end; domain++ {
				domains = push(domains, domain)
			}
		}
		slices.Sort(domains)
		matches = append(matches, Match{Label: label, Domains: slices.Compact(domains)})
	}
	return matches, nil
}
