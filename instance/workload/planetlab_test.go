package workload_test

import (
	"archive/tar"
	"bytes"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/instance/workload"
)

func file(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }

func day() fstest.MapFS {
	return fstest.MapFS{
		"monday/b": file(strings.Repeat("7\n", 288)), "monday/Z": file("\ufeff" + strings.Repeat("100\r\n", 288) + "\r\n"),
		"monday/a": file(strings.Repeat("0\r", 287) + "55"), "monday/c": file(strings.Repeat(" 1\n\n", 288)),
		"monday/d": file(strings.Repeat("2\n", 288)), "monday/.DS_Store": file("\x00"),
	}
}

// both imports a day from its folder and from an archive.
func both(t *testing.T, files fstest.MapFS, fleet workload.Fleet) (specs [2]*instance.Spec, errs [2]error) {
	t.Helper()
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	folder, err := fs.Sub(files, "monday")
	if err != nil || w.AddFS(files) != nil || w.Close() != nil {
		t.Fatal("cannot pack the day", err)
	}
	specs[0], errs[0] = workload.PlanetLabFolder(folder, "monday", fleet)
	specs[1], errs[1] = workload.PlanetLabArchive(&archive, "monday.tar", fleet)
	return specs, errs
}

func TestADayBecomesTheStandardInstance(t *testing.T) {
	specs, errs := both(t, day(), workload.Fleet{})
	for i, spec := range specs {
		if errs[i] != nil {
			t.Fatal(errs[i])
		}
		in, _ := spec.Build()
		var got [][]any
		for v := range int32(len(in.VMs)) {
			got = append(got, []any{in.VMs[v].ID, in.Amount(v, 0), in.Amount(v, 1),
				in.Timeline.MigrationSeconds(v), in.Timeline.Usage(v, 287)})
		}
		want := [][]any{
			{"Z", 2500.0, 870.0, 13.92, 1.0}, {"a", 2500.0, 870.0, 13.92, 0.55}, {"b", 2000.0, 1740.0, 27.84, 0.07},
			{"c", 2000.0, 1740.0, 27.84, 0.01}, {"d", 1000.0, 1740.0, 27.84, 0.02},
		}
		if diff := cmp.Diff(want, got); diff != "" || in.Name != "planetlab-monday" ||
			len(in.Hosts) != 800 || in.TypeOf(1).Capacity[0] != 5320 {
			t.Errorf("%s with %d hosts: %s", in.Name, len(in.Hosts), diff)
		}
	}
}

func TestBadTracesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		strings.Repeat("1\n", 287):   "b: the trace is short: it has 287 samples",
		strings.Repeat("1\n", 289):   "b: line 289: a day has only 288 samples",
		"1\nidle\n":                  `b: line 2: "idle" is not a percentage`,
		"101":                        `b: line 1: "101" is not a percentage`,
		"NaN":                        `b: line 1: "NaN" is not a percentage`,
		strings.Repeat("1", 100_000): "b: line 1 is too long",
	} {
		files := day()
		files["monday/b"] = file(text)
		_, errs := both(t, files, workload.Fleet{})
		for _, err := range errs {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	}
}
