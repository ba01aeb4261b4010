package infile

import "io"

// WithLF returns the text with every CRLF and lone CR turned into LF. Neither bufio nor
// encoding/csv takes a lone CR for a line end.
func WithLF(text io.Reader) io.Reader { return &lfReader{text: text} }

type lfReader struct {
	text    io.Reader
	afterCR bool
}

func (r *lfReader) Read(p []byte) (int, error) {
	n, err := r.text.Read(p)
	kept := p[:0]
	for _, c := range p[:n] {
		if c == '\r' {
			kept = append(kept, '\n')
		} else if c != '\n' || !r.afterCR {
			kept = append(kept, c)
		}
		r.afterCR = c == '\r'
	}
	return len(kept), err
}
