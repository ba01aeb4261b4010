package workload

import (
	"archive/tar"
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/infile"
)

const (
	daySteps    = 288
	dayInterval = 300
	mostTraces  = 200_000
)

// day is the traces of one PlanetLab day.
type day struct {
	name   string
	traces []trace
}

type trace struct {
	vm       string
	percents []float64
}

// PlanetLabFolder returns the instance of a day whose traces are the files of a folder, which errors call name.
func PlanetLabFolder(folder fs.FS, name string, fleet Fleet) (*instance.Spec, error) {
	entries, err := fs.ReadDir(folder, ".")
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	d := day{name: filepath.Base(name)}
	for _, entry := range entries {
		if isLitter(entry.Name()) {
			continue
		}
		place := filepath.Join(name, entry.Name())
		if entry.IsDir() {
			return nil, fmt.Errorf("%s is a folder; name the folder of one day, which holds a file for each VM", place)
		}
		file, err := folder.Open(entry.Name())
		if err == nil {
			err = errors.Join(d.add(entry.Name(), file), file.Close())
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", place, err)
		}
	}
	return d.spec(name, fleet)
}

// PlanetLabArchive is PlanetLabFolder for a tar archive, plain or compressed.
func PlanetLabArchive(r io.Reader, name string, fleet Fleet) (*instance.Spec, error) {
	content, err := infile.Decode(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	defer content.Close()
	var d day
	for archive, folder := tar.NewReader(content), ""; ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			stem, _, _ := strings.Cut(filepath.Base(name), ".")
			d.name = cmp.Or(strings.Trim(path.Base(folder), "./"), stem)
			return d.spec(name, fleet)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: expected a folder or a whole tar archive of traces: %w", name, err)
		}
		if header.Typeflag != tar.TypeReg || isLitter(path.Base(header.Name)) {
			continue
		}
		folder = cmp.Or(folder, path.Dir(header.Name))
		if folder != path.Dir(header.Name) {
			return nil, fmt.Errorf("%s holds the folders %.80q and %.80q; unpack it and name one day",
				name, folder, path.Dir(header.Name))
		}
		if err := d.add(path.Base(header.Name), archive); err != nil {
			return nil, fmt.Errorf("%s: %.200s: %w", name, header.Name, err)
		}
	}
}

// isLitter knows the files that file managers leave in folders.
func isLitter(name string) bool {
	return strings.HasPrefix(name, ".") || strings.EqualFold(name, "Thumbs.db") || strings.EqualFold(name, "desktop.ini")
}

func (d *day) add(vm string, r io.Reader) error {
	if len(d.traces) == mostTraces {
		return fmt.Errorf("there are more than the limit of %d traces", mostTraces)
	}
	text, err := infile.Decode(r)
	if err != nil {
		return err
	}
	defer text.Close()
	percents := make([]float64, 0, daySteps)
	lines, line := bufio.NewScanner(infile.WithLF(text)), 1
	for ; lines.Scan(); line++ {
		field := strings.TrimSpace(lines.Text())
		if field == "" {
			continue
		}
		percent, err := strconv.ParseFloat(field, 64)
		if err != nil || !(percent >= 0 && percent <= 100) {
			return fmt.Errorf("line %d: %.40q is not a percentage from 0 to 100", line, field)
		}
		percents = append(percents, percent)
		if len(percents) > daySteps {
			return fmt.Errorf("line %d: a day has only %d samples; for other lengths, use import traces", line, daySteps)
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d is too long for a sample", line)
	}
	if lines.Err() == nil && len(percents) < daySteps {
		return fmt.Errorf("the trace is short: it has %d samples, and a day has %d", len(percents), daySteps)
	}
	d.traces = append(d.traces, trace{vm, percents})
	return lines.Err()
}

func (d *day) spec(place string, fleet Fleet) (*instance.Spec, error) {
	if len(d.traces) == 0 {
		return nil, fmt.Errorf("%s holds no traces", place)
	}
	slices.SortFunc(d.traces, func(a, b trace) int { return strings.Compare(a.vm, b.vm) })
	spec := fleet.withTraces(d.traces, dayInterval)
	spec.Name = "planetlab-" + d.name
	return validated(spec, place)
}

func (f Fleet) withTraces(traces []trace, interval float64) *instance.Spec {
	return f.Spec(instance.TimelineSpec{Interval: interval, Steps: len(traces[0].percents)}, len(traces),
		func(v int) instance.VMSpec { return instance.VMSpec{ID: traces[v].vm, Trace: traces[v].percents} })
}

func validated(spec *instance.Spec, place string) (*instance.Spec, error) {
	if _, err := spec.Build(); err != nil {
		return nil, fmt.Errorf("%s: %w", place, err)
	}
	return spec, nil
}
