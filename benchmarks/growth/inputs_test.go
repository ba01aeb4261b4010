package growth_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/vmpack/vmpack/algorithms/rsbp"
	"github.com/vmpack/vmpack/benchmarks/compare"
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/instance/formats"
	"github.com/vmpack/vmpack/instance/inventory"
	"github.com/vmpack/vmpack/instance/workload"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve/mps"
)

// input is a kind of file other than an instance, with the command that takes it and the same through the library.
type input struct {
	name  string
	files func(tb testing.TB, size int) []string // in the order of names
	names string
	line  string // without the names
	use   func(files []inventory.File) error
}

var inputs = []input{
	{"rvtools", rvtools, "vHost.csv vInfo.csv", "import rvtools", importRVTools},
	{"workbook", workbook, "export.xlsx", "import rvtools", importRVTools},
	{"csv", plainTables, "hosts.csv vms.csv",
		"import csv -capacity cpu=Cores,mem=Memory -demand cpu=CPUs", func(files []inventory.File) error {
			columns := inventory.Columns{Capacity: map[string]string{"cpu": "Cores", "mem": "Memory"},
				Demand: map[string]string{"cpu": "CPUs"}}
			return writeImport(inventory.CSV(files, columns, inventory.Options{}))
		}},
	{"proxmox", proxmox, "resources.json", "import proxmox", func(files []inventory.File) error {
		return writeImport(inventory.Proxmox(files[0], inventory.Options{}))
	}},
	{"traces", samples, "use.csv", "import traces", func(files []inventory.File) error {
		return writeSpec(workload.Traces(files[0].Reader, "",
			workload.TraceOptions{Fleet: workload.Fleet{Hosts: workload.StandardHosts}}))
	}},
	{"planetlab", planetLab, "day.tar", "import planetlab", func(files []inventory.File) error {
		spec, err := workload.PlanetLabArchive(files[0].Reader, "", workload.Fleet{Hosts: workload.StandardHosts})
		return writeSpec(spec, nil, err)
	}},
	{"tasks", tasks, "fleet.json tasks.csv", "import tasks", func(files []inventory.File) error {
		base, err := instance.ReadSpec(files[0].Reader, "")
		if err != nil {
			return err
		}
		return writeSpec(workload.Tasks(files[1].Reader, "", *base, 0))
	}},
	{"vbp", vbp, "in.vbp", "check", readInstance},
	{"vmp", vmp, "in.vmp", "check", readInstance},
	{"cloud-balancing", cloudBalancing, "in.json", "check", readInstance},
	{"export", pairs, "in.json", "export", func(files []inventory.File) error {
		in, err := instance.Read(files[0].Reader, "")
		if err != nil {
			return err
		}
		program, err := mps.New(in, nil)
		if err != nil {
			return err
		}
		return program.Write(io.Discard)
	}},
	{"predict", pastRuns, "runs.csv", "predict -node-attrs cores", func(files []inventory.File) error {
		runs, _, err := (&rsbp.Log{NodeAttributes: []string{"cores"}}).Read(files[0].Reader, "", true)
		if err == nil {
			_, err = rsbp.Evaluate(runs, len(runs)/5, nil, func() *rand.Rand { return rand.New(rand.NewPCG(1, 1)) })
		}
		return err
	}},
	{"compare", sweepRows, "runs.csv", "compare", func(files []inventory.File) error {
		runs := compare.NewRuns(compare.Options{})
		if err := runs.Read(files[0].Reader, ""); err != nil {
			return err
		}
		comparison, err := runs.Compare(nil)
		if err != nil {
			return err
		}
		return compare.WriteText(io.Discard, comparison.Report())
	}},
}

func eachInput(b *testing.B, run func(b *testing.B, in input, texts []string)) {
	for _, in := range inputs {
		for _, size := range sizes {
			b.Run(fmt.Sprint(in.name, "/", size), func(b *testing.B) { run(b, in, in.files(b, size)) })
		}
	}
}

func (in input) useTexts(texts []string) error {
	var files []inventory.File
	for i, name := range strings.Fields(in.names) {
		files = append(files, inventory.File{Reader: strings.NewReader(texts[i]), Name: name})
	}
	return in.use(files)
}

func TestEveryInputIsValid(t *testing.T) {
	for _, in := range inputs {
		if err := in.useTexts(in.files(t, sizes[0])); err != nil {
			t.Errorf("%s: %v", in.name, err)
		}
	}
}

// BenchmarkInputs takes the size for the VMs, samples, tasks, runs or variables that the file holds.
func BenchmarkInputs(b *testing.B) {
	eachInput(b, func(b *testing.B, in input, texts []string) {
		b.ReportAllocs()
		for b.Loop() {
			testkit.Check(b, in.useTexts(texts))
		}
	})
}

func importRVTools(files []inventory.File) error {
	return writeImport(inventory.RVTools(files, inventory.Options{}))
}

func writeImport(imported *inventory.Import, err error) error {
	if err != nil {
		return err
	}
	return imported.Spec.WriteJSON(io.Discard)
}

func writeSpec(spec *instance.Spec, _ []string, err error) error {
	return writeImport(&inventory.Import{Spec: spec}, err)
}

func readInstance(files []inventory.File) error {
	_, err := formats.Read(files[0].Reader, files[0].Name)
	return err
}
