package cli

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/instance/formats"
	"github.com/vmpack/vmpack/internal/infile"
	"github.com/vmpack/vmpack/internal/jsonstream"
	"github.com/vmpack/vmpack/internal/outfile"
)

// standardStream is the file name that stands for standard input, and after -o for standard output.
const standardStream = "-"

// read gives the content of the named file to use, with the name that messages call it.
func read[T any](p *Program, name string, use func(r io.Reader, name string) (T, error)) (T, error) {
	if name == standardStream {
		return use(p.stdin, "stdin")
	}
	file, err := os.Open(name)
	if err != nil {
		var none T
		return none, err
	}
	defer file.Close()
	return use(file, name)
}

// decoded lets a reader of plain UTF-8 take all that an instance may come in.
func decoded[T any](use func(io.Reader, string) (T, error)) func(io.Reader, string) (T, error) {
	return func(r io.Reader, name string) (T, error) { return infile.Read(r, name, use) }
}

// readResult is read for the result of a solve or of a simulation. If that fails, it
// tells of one that is for another instance.
func readResult[T any](p *Program, name string, in *instance.Instance,
	use func(r io.Reader, name string, simulated bool) (T, error)) (T, error) {
	return read(p, name, decoded(func(r io.Reader, name string) (T, error) {
		text := jsonstream.Peekable(r)
		_, solved := jsonstream.Peek(text, "instance")
		kind, _ := jsonstream.Peek(text, "assignment", "energy_kwh") // each kind of result has its own
		result, err := use(text, name, kind == "energy_kwh")
		if err != nil && solved != "" && solved != in.Name {
			err = fmt.Errorf("%w (the result is for the instance %.80q, and this is %.80q)", err, solved, in.Name)
		}
		return result, err
	}))
}

// inFile puts the name of an input before err, unless that is nil.
func inFile(name string, err error) error {
	if err == nil {
		return nil
	}
	if name == standardStream {
		name = "stdin"
	}
	return fmt.Errorf("%s: %w", name, err)
}

// instance reads the first argument, and applies -fresh.
func (p *Program) instance(c *cli.Context) (*instance.Instance, error) {
	in, err := read(p, c.Args().First(), formats.Read)
	if err == nil && c.Bool("fresh") {
		in = in.Fresh()
	}
	return in, err
}

// output returns the function that writes a command's data to the file of -o, or else to standard
// output. It fails now if that file is unwritable, or is one of the named inputs.
func (p *Program) output(c *cli.Context, inputs ...string) (write func(content func(io.Writer) error) error, err error) {
	return p.outputOf(c, "o", inputs...)
}

// sideOutput is output for the file of a flag that adds a second output to -o. Without the flag, nothing is written.
func (p *Program) sideOutput(c *cli.Context, flag string) (write func(func(io.Writer) error) error, err error) {
	if !c.IsSet(flag) {
		return func(func(io.Writer) error) error { return nil }, nil
	}
	if p.sameOutput(c.String(flag), cmp.Or(c.String("o"), standardStream)) {
		return nil, usagef("the %s and the result cannot go to one place; give -%[1]s and -o a file each", flag)
	}
	return p.outputOf(c, flag, c.Args().First())
}

// outputOf is output for the file of any flag.
func (p *Program) outputOf(c *cli.Context, flag string,
	inputs ...string) (write func(content func(io.Writer) error) error, err error) {
	name := c.String(flag)
	if !c.IsSet(flag) || isStandardOutput(name) {
		return func(content func(io.Writer) error) error { return tamed(content)(p.stdout) }, nil
	}
	if name == "" {
		return nil, usagef("-%s needs a file name", flag)
	}
	for _, input := range inputs {
		if source := p.stat(input); os.SameFile(source, p.stat(name)) && source.Mode().IsRegular() {
			return nil, usagef("-%s %s would overwrite the input; name another file", flag, name)
		}
	}
	file, err := outfile.Prepare(name)
	if err != nil {
		return nil, err
	}
	p.watchOutput(file)
	return func(content func(io.Writer) error) error { return file.Write(tamed(content)) }, nil
}

// isStandardOutput includes /dev/stdout: where that leads to a file, replacing it would undo a >>.
func isStandardOutput(name string) bool { return name == standardStream || name == "/dev/stdout" }

// sameOutput reports whether what is written under one name would replace, or mix with, what is written under the other.
func (p *Program) sameOutput(a, b string) bool {
	if isStandardOutput(a) || isStandardOutput(b) {
		return isStandardOutput(a) && isStandardOutput(b)
	}
	if file := p.stat(a); file != nil {
		return file.Mode().IsRegular() && os.SameFile(file, p.stat(b))
	}
	return filepath.Base(a) == filepath.Base(b) && os.SameFile(p.stat(filepath.Dir(a)), p.stat(filepath.Dir(b)))
}

// stat describes the named file. It returns nil where it cannot: whoever opens the file reports why.
func (p *Program) stat(name string) (info fs.FileInfo) {
	if name == standardStream {
		info, _ = p.stdin.Stat()
	} else {
		info, _ = os.Stat(name)
	}
	return info
}
