package instance

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/vmpack/vmpack/internal/suggest"
)

const (
	hostKey = "host"
	siteKey = "site"
)

// labelEntries holds every label of every host entry. Only those that something refers to
// become a Label, which costs a number per host.
type labelEntries struct {
	keys   symbols
	labels []labelEntry // per key
	count  int
}

type labelEntry struct {
	values symbols
	uses   []labelUse
	index  int32 // into Instance.Labels; HostLabel until it is built

	spellings suggest.Spellings // of the values that hosts have; nil until a filter names another
}

type labelUse struct{ entry, value int32 }

func (l *labelEntries) add(entry int, labels map[string]string) error {
	for _, key := range sortedKeys(labels) {
		if key == hostKey {
			return errors.New(`the label "host" is reserved for the host's id`)
		}
		k, isNew := l.keys.add(key)
		if isNew {
			l.labels = push(l.labels, labelEntry{})
		}
		label := &l.labels[k]
		label.uses = push(label.uses, labelUse{int32(entry), label.values.number(labels[key])})
	}
	l.count += len(labels)
	return cmp.Or(checkLimit(l.count, maxListed, "labels on hosts"),
		checkLimit(len(l.labels), maxLabelKeys, "different labels"))
}

func buildHostLabel(in *Instance) error {
	label := Label{Key: hostKey, Values: make([]string, len(in.Hosts)), Domain: make([]int32, len(in.Hosts))}
	for h, host := range in.Hosts {
		label.Values[h], label.Domain[h] = host.ID, int32(h)
	}
	in.Labels = []Label{HostLabel: label}
	return nil
}

// label returns the index of a label in in.Labels, and builds it on first use.
func (b *Builder) label(in *Instance, key string) (int32, error) {
	if key == hostKey {
		return HostLabel, nil
	}
	k := b.labels.keys.find(key)
	if k == None {
		return None, fmt.Errorf("no host has the label %q%s",
			key, suggest.Hint(key, append([]string{hostKey}, b.labels.keys.names...)))
	}
	label := &b.labels.labels[k]
	if label.index != HostLabel {
		return label.index, nil
	}
	if err := checkLimit((len(in.Labels)+1)*len(in.Hosts), MaxCells, "hosts × labels in use"); err != nil {
		return None, err
	}
	domain := slices.Repeat([]int32{None}, len(in.Hosts))
	for _, use := range label.uses {
		hosts := b.hosts.span(int(use.entry))
		for h := hosts.first; h < hosts.end; h++ {
			domain[h] = use.value
		}
	}
	label.index = int32(len(in.Labels))
	in.Labels = append(in.Labels, Label{Key: key, Values: label.values.names, Domain: domain})
	return label.index, nil
}

// domains returns the domains of a known label that a value stands for. A host's id must exist;
// any other value may well be one that no host has at present, unless only its letter case is amiss.
func (b *Builder) domains(key, value string) (span, error) {
	if key == hostKey {
		return b.hosts.all(value, "host")
	}
	label := &b.labels.labels[b.labels.keys.find(key)]
	if domain := label.values.find(value); domain != None {
		return span{domain, domain + 1}, nil
	}
	if label.spellings == nil {
		label.spellings = label.spellingsOn(&b.hosts.idTable)
	}
	if meant := label.spellings.Of(value); len(meant) > 0 {
		return span{}, fmt.Errorf("no host has the value %.80q of the label %.80q%s", value, key, suggest.Meant(meant[0]))
	}
	return span{}, nil
}

// spellingsOn leaves out the values that only entries with a count of 0 have.
func (l *labelEntry) spellingsOn(hosts *idTable) suggest.Spellings {
	spellings, seen := suggest.Spellings{}, make([]bool, len(l.values.names))
	for _, use := range l.uses {
		if !seen[use.value] && hosts.span(int(use.entry)).len() > 0 {
			seen[use.value] = true
			spellings.Add(l.values.names[use.value])
		}
	}
	return spellings
}
