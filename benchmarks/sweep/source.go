package sweep

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/instance/formats"
	"github.com/vmpack/vmpack/instance/generate"
	"github.com/vmpack/vmpack/internal/infile"
	"github.com/vmpack/vmpack/internal/param"
)

// source is an instance that is read or generated only when a run needs it.
type source struct {
	name, group string
	path        string // empty if it is generated
	load        func() (*instance.Instance, error)
	hash        func() string // empty if it cannot be read
}

// hashOf returns a function for the first 64 bits of a text's SHA-256, which it computes once.
func hashOf(write func(io.Writer) error) func() string {
	return sync.OnceValue(func() string {
		sum := sha256.New()
		if write(sum) != nil {
			return "" // loading the instance reports why
		}
		return hex.EncodeToString(sum.Sum(nil)[:8])
	})
}

// sourcesAt returns the file at a path, or the instances in and below the folder there.
func sourcesAt(path string) ([]*source, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.Mode().IsRegular():
		return []*source{fileSource(path)}, nil
	case !info.IsDir():
		return nil, fmt.Errorf("%s is no file or folder, and a sweep reads its instances more than once", path)
	}
	var sources []*source
	// The separator makes the walk follow a root that is a link.
	err = filepath.WalkDir(path+string(filepath.Separator), func(file string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && isInstanceName(entry.Name()) {
			sources = append(sources, fileSource(file))
		}
		return err
	})
	if err == nil && len(sources) == 0 {
		err = fmt.Errorf("the folder %s holds no .json, .vbp or .vmp file", path)
	}
	return sources, err
}

func isInstanceName(name string) bool {
	_, ending := infile.SplitName(name)
	return !strings.HasPrefix(name, ".") && slices.Contains([]string{".json", ".vbp", ".vmp"}, ending)
}

func fileSource(path string) *source {
	stem, _ := infile.SplitName(path)
	folder, _ := filepath.Abs(filepath.Dir(path)) // if that fails, the group is "."
	return &source{
		name: oneLine(stem), group: filepath.Base(folder), path: filepath.Clean(path),
		load: func() (*instance.Instance, error) { return formats.Load(path) },
		hash: hashOf(func(w io.Writer) error { return copyText(w, path) }),
	}
}

// copyText copies a file without its compression and its byte-order mark.
func copyText(w io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := infile.Decode(file)
	if err != nil {
		return err
	}
	defer text.Close()
	_, err = io.Copy(w, text)
	return err
}

// nameApart calls files by their paths where they would share a name. Where those are the same
// on one line, it quotes them, which spells out their line ends.
func nameApart(sources []*source) {
	for _, spell := range []func(string) string{oneLine, strconv.Quote} {
		uses := map[string]int{}
		for _, s := range sources {
			uses[s.name]++
		}
		for _, s := range sources {
			if uses[s.name] > 1 && s.path != "" {
				s.name = spell(filepath.ToSlash(s.path))
			}
		}
	}
}

func generatedSources(grid string) ([]*source, error) {
	name, points, err := parseGrid(grid)
	if err != nil {
		return nil, err
	}
	family, err := generate.Lookup(name)
	if err != nil {
		return nil, err
	}
	sources := make([]*source, len(points))
	for i, settings := range points {
		sources[i], err = generatedSource(family, settings)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return sources, nil
}

func generatedSource(family generate.Family, settings map[string]string) (*source, error) {
	values, err := param.Parse(append([]param.Spec{
		{Name: "vms", Default: float64(family.DefaultVMs), Min: 1, Max: instance.MaxVMs, Integer: true},
		{Name: "seed", Default: 1, Max: math.MaxInt32, Integer: true},
	}, family.Params...), settings)
	if err != nil {
		return nil, err
	}
	delete(settings, "vms")
	delete(settings, "seed")
	spec, err := family.Spec(values.Int("vms"), values.Int("seed"), settings)
	if err != nil {
		return nil, err
	}
	return &source{name: label(spec.Name, settings, values), group: family.Name,
		load: spec.Build, hash: hashOf(spec.WriteJSON)}, nil
}
