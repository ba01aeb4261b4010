package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
	"golang.org/x/text/transform"
)

// tamed returns content that cannot steer a terminal. Files and pipes get it as it is, since programs need exact names.
func tamed(content func(io.Writer) error) func(io.Writer) error {
	return func(w io.Writer) error {
		file, isFile := w.(*os.File)
		if !isFile || !term.IsTerminal(int(file.Fd())) {
			return content(w)
		}
		screen := transform.NewWriter(w, controlSpeller{})
		return cmp.Or(content(screen), screen.Close())
	}
}

// controlSpeller spells out control characters other than line feeds and tabs, and bytes that are not UTF-8.
// It writes them as JSON does, so that JSON keeps its meaning.
type controlSpeller struct{ transform.NopResetter }

func (controlSpeller) Transform(dst, src []byte, atEOF bool) (written, read int, _ error) {
	for read < len(src) {
		if !atEOF && !utf8.FullRune(src[read:]) {
			return written, read, transform.ErrShortSrc
		}
		c, size := utf8.DecodeRune(src[read:])
		text := src[read : read+size]
		if c == utf8.RuneError || c != '\n' && c != '\t' && unicode.In(c, unicode.Cc, unicode.Bidi_Control) {
			text = fmt.Appendf(nil, `\u%04x`, c)
		}
		if len(text) > len(dst)-written {
			return written, read, transform.ErrShortDst
		}
		written += copy(dst[written:], text)
		read += size
	}
	return written, read, nil
}
