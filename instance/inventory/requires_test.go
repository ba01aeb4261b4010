package inventory_test

import (
	"testing"

	"github.com/vmpack/vmpack/instance/inventory"
)

func TestRequiredValuesTakeTheLetterCaseOfHosts(t *testing.T) {
	const hosts = "id,mem,disk,cluster\na,8,hdd,Prod\nb,8,SSD,prod\nc,8,ssd,prod\n"
	for _, test := range []struct {
		label, cell string
		wants       []string
	}{
		{"disk", "HDD|nvme", []string{`"disk": ["hdd", "nvme"]`, "1 required value of the label disk", "HDD as hdd"}},
		{"disk", "ssd", []string{`"disk": ["ssd"]`}},
		{"disk", "Ssd", []string{`error: vms[0] ("x"): requires: no host has the value "Ssd"`}},
		{"cluster", "prod", []string{`"cluster": ["Prod"]`}}, // the import itself has respelled the hosts' value
		{"host", "A", []string{`"host": ["a"]`}},
	} {
		columns := inventory.Columns{
			Capacity: map[string]string{"mem": "mem"},
			Labels:   map[string]string{"disk": "disk", "cluster": "cluster"},
			Requires: map[string]string{test.label: "needs"},
		}
		export := files(hosts, "id,mem,needs\nx,1,"+test.cell+"\n")
		expect(t, outcome(inventory.CSV(export, columns, inventory.Options{})), test.wants...)
	}
}
