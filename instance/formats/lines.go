package formats

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/vmpack/vmpack/internal/infile"
)

// lines reads a text file of whole numbers. The first error sticks, and all reads after it return 0.
type lines struct {
	name    string
	scanner *bufio.Scanner
	number  int      // of the current line
	fields  []string // what is left of it
	commas  bool     // whether commas part fields, as white space does
	err     error
}

func newLines(r io.Reader, name string) *lines {
	return &lines{name: name, scanner: bufio.NewScanner(infile.WithLF(r))}
}

// advance moves to the next line that is not blank, and reports whether there is one.
func (l *lines) advance() bool {
	for l.fields = nil; len(l.fields) == 0 && l.err == nil; {
		if !l.scanner.Scan() {
			l.check(l.scanner.Err())
			return false
		}
		l.number++
		l.fields = strings.FieldsFunc(l.scanner.Text(), func(c rune) bool {
			return unicode.IsSpace(c) || l.commas && c == ','
		})
	}
	return l.err == nil
}

// nextLine is advance where the file must go on with what is described.
func (l *lines) nextLine(what string) {
	if !l.advance() {
		l.check(fmt.Errorf("the file ends before %s; is it cut off?", what))
	}
}

// next reads a number from this line or a later one.
func (l *lines) next(what string, limit int) int {
	if len(l.fields) == 0 {
		l.nextLine(what)
	}
	return l.field(what, limit)
}

// field reads a number from this line.
func (l *lines) field(what string, limit int) int {
	if len(l.fields) == 0 {
		l.check(fmt.Errorf("the line ends before %s", what))
	}
	if l.err != nil {
		return 0
	}
	text := l.fields[0]
	l.fields = l.fields[1:]
	n, err := strconv.Atoi(text)
	switch {
	case err != nil && !errors.Is(err, strconv.ErrRange):
		l.check(fmt.Errorf("expected %s as a whole number, found %.40q", what, text))
	case n < 0:
		l.check(fmt.Errorf("%s is negative: %.40s", what, text))
	case n > limit || err != nil:
		l.check(fmt.Errorf("%s is %.40s, more than the limit of %d", what, text, limit))
	default:
		return n
	}
	return 0
}

// anySize is the limit of a capacity or a demand.
const anySize = math.MaxInt

// end checks that nothing follows what is described, and returns the first error.
func (l *lines) end(what string) error {
	if len(l.fields) > 0 || l.advance() {
		l.check(fmt.Errorf("more text follows %s", what))
	}
	return l.err
}

func (l *lines) check(err error) {
	if errors.Is(err, bufio.ErrTooLong) {
		err = fmt.Errorf("the next line is longer than the limit of %d KiB", bufio.MaxScanTokenSize>>10)
	}
	if err != nil && l.err == nil {
		l.err = fmt.Errorf("%s:%d: %w", l.name, max(l.number, 1), err)
	}
}
