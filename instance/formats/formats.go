// Package formats reads instances from files: vmpack's own JSON, and the benchmark formats
// .vbp, .vmp and cloud balancing, each plain or compressed.
package formats

import (
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/infile"
	"github.com/vmpack/vmpack/internal/jsonstream"
)

// Load reads the instance in a file, as Read does.
func Load(path string) (*instance.Instance, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(file, path)
}

// Read reads an instance from the content of the file with the given name. The ending .vbp or
// .vmp selects that format, also before .gz or .zst; all else is JSON, vmpack's or cloud
// balancing. An instance that has no name of its own is called after the file.
func Read(r io.Reader, name string) (*instance.Instance, error) {
	stem, ending := infile.SplitName(name)
	read := readJSON
	switch ending {
	case ".vbp":
		read = readVBP
	case ".vmp":
		read = readVMP
	}
	in, err := infile.Read(r, name, read)
	if err == nil && in.Name == "" {
		in.Name = stem
	}
	return in, err
}

// readJSON goes by a field that only one kind of file has.
func readJSON(r io.Reader, name string) (*instance.Instance, error) {
	text := jsonstream.Peekable(r)
	switch field, _ := jsonstream.Peek(text, "vms", "computerList", "processList", "instance", "assignment"); field {
	case "instance", "assignment":
		return nil, fmt.Errorf("%s: this is a result, where an instance is expected", name)
	case "computerList", "processList":
		return readCloudBalancing(text, name)
	}
	return instance.Read(text, name)
}

// build finishes the instance of a benchmark file.
func build(b *instance.Builder, name string) (*instance.Instance, error) {
	in, err := b.Build()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return in, nil
}

// numbered hands out the ids prefix-1, prefix-2, and so on.
func numbered(prefix string) func() string {
	n := 0
	return func() string {
		n++
		return prefix + "-" + strconv.Itoa(n)
	}
}
