package external

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve"
)

const protocolVersion = 1

// opening is what the first line holds for algorithms and policies alike.
type opening struct {
	Protocol   int              `json:"protocol"`
	Seed       int              `json:"seed"`
	Parameters solve.Parameters `json:"parameters"`
	Instance   document         `json:"instance"`
}

// document is an instance in vmpack's format.
type document struct{ in *instance.Instance }

func (d document) MarshalJSON() ([]byte, error) {
	var text bytes.Buffer
	err := d.in.Spec().WriteJSON(&text)
	return text.Bytes(), err
}

// move is a VM and a host, by their indices.
type move [2]int32

func checkMoves(in *instance.Instance, moves []move) error {
	for _, m := range moves {
		if m[0] < 0 || int(m[0]) >= len(in.VMs) || m[1] < 0 || int(m[1]) >= len(in.Hosts) {
			return fmt.Errorf("the move %v is out of range for %d VMs and %d hosts", m, len(in.VMs), len(in.Hosts))
		}
	}
	return nil
}

// assignments reads them in either form: a list of host indices, or an object of VM id → host id.
type assignments struct {
	in         *instance.Instance
	vms, hosts map[string]int32
}

// read takes valid JSON.
func (a *assignments) read(text jsontext.Value) ([]int32, error) {
	switch text.Kind() {
	case '[':
		return a.byIndex(text)
	case '{':
		return a.byID(text)
	}
	return nil, errors.New("an assignment is a list of host indices, or an object of VM id → host id")
}

// byIndex splits the list itself, since decoding it would take longer than pricing it.
func (a *assignments) byIndex(list jsontext.Value) ([]int32, error) {
	assignment, items := make([]int32, 0, len(a.in.VMs)), bytes.TrimSpace(list[1:len(list)-1])
	for item := range bytes.SplitSeq(items, []byte(",")) {
		item = bytes.TrimSpace(item)
		h, err := strconv.Atoi(string(item))
		switch {
		case len(items) == 0:
		case string(item) == "null":
			assignment = append(assignment, instance.None)
		case err != nil || h < instance.None || h >= len(a.in.Hosts):
			return nil, fmt.Errorf("%.40q is no host index from -1 to %d", item, len(a.in.Hosts)-1)
		default:
			assignment = append(assignment, int32(h))
		}
	}
	if len(assignment) != len(a.in.VMs) {
		return nil, fmt.Errorf("the assignment has %d VMs, the instance %d", len(assignment), len(a.in.VMs))
	}
	return assignment, nil
}

func (a *assignments) byID(object jsontext.Value) ([]int32, error) {
	if a.vms == nil {
		a.vms, a.hosts = map[string]int32{}, map[string]int32{}
		for v, vm := range a.in.VMs {
			a.vms[vm.ID] = int32(v)
		}
		for h, host := range a.in.Hosts {
			a.hosts[host.ID] = int32(h)
		}
	}
	var named map[string]*string
	if err := json.Unmarshal(object, &named); err != nil {
		return nil, err
	}
	assignment := slices.Repeat([]int32{instance.None}, len(a.in.VMs))
	var faults []string
	for vm, host := range named {
		v, knownVM := a.vms[vm]
		if !knownVM {
			faults = append(faults, fmt.Sprintf("there is no VM %.80q", vm))
		} else if host != nil {
			h, knownHost := a.hosts[*host]
			if !knownHost {
				faults = append(faults, fmt.Sprintf("there is no host %.80q", *host))
			}
			assignment[v] = h
		}
	}
	if len(faults) > 0 {
		return nil, errors.New(slices.Min(faults)) // the same one in every run
	}
	return assignment, nil
}
