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
	return cmp.Or(checkLimit(l.count, maxListed, "labels on hosts"), checkLimit(len(l.labels), maxLabelKeys, "different labels"))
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
		return None, fmt.Errorf("no host has the label %q%s", key, suggest.Hint(key, append([]string{hostKey}, b.labels.keys.names...)))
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
// any other value may well be one that no host has at present.
func (b *Builder) domains(key, value string) (span, error) {
	if key == hostKey {
		return b.hosts.all(value, "host")
	}
	if domain := b.labels.labels[b.labels.keys.find(key)].values.find(value); domain != None {
		return span{domain, domain + 1}, nil
	}
	return span{}, nil
}
