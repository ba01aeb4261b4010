// Package external makes an algorithm or a policy of any program. The two talk in lines of JSON over the
// program's standard input and output, as docs/exec.md describes. Nothing that it says is trusted.
package external

import (
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/kballard/go-shellquote"
)

// DefaultTimeout is that of a Command that states none.
const DefaultTimeout = time.Minute

// Command says how to start a program.
type Command struct {
	// Line is split into words as a shell would, but not run by one.
	Line string
	// Dir is where it runs; the default is the working directory.
	Dir string
	// Timeout is how long it may go without making progress, in a run that has no time limit.
	Timeout time.Duration
	// Stderr, if set, gets its standard error.
	Stderr io.Writer
}

// Validate returns an error if the line does not name a program that can be started here.
func (c Command) Validate() error {
	_, err := c.prepare()
	return err
}

func (c Command) prepare() (*exec.Cmd, error) {
	words, err := shellquote.Split(c.Line)
	if err != nil {
		return nil, fmt.Errorf("command %.200q: %w", c.Line, err)
	}
	if len(words) == 0 {
		return nil, errors.New("the command is empty")
	}
	name := words[0]
	if filepath.Base(name) != name && !filepath.IsAbs(name) {
		name, err = filepath.Abs(filepath.Join(c.Dir, name))
	}
	if err == nil {
		name, err = exec.LookPath(name)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot start %.200q: %w", words[0], errors.Unwrap(err))
	}
	cmd := exec.Command(name, words[1:]...)
	cmd.Dir = c.Dir
	return cmd, nil
}
