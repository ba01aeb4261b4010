// Package infile gives the text of a file, however it is compressed or encoded.
package infile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxBytes      = 2 << 30   // after decompression
	maxZstdWindow = 128 << 20 // what the zstd command itself accepts unasked
)

// Read gives use the text of the file that errors call name, as Decode returns it.
func Read[T any](r io.Reader, name string, use func(text io.Reader, name string) (T, error)) (none T, _ error) {
	text, err := Decode(r)
	if err != nil {
		return none, fmt.Errorf("%s: %w", name, err)
	}
	defer text.Close()
	return use(text, name)
}

// Decode returns the text in r as UTF-8. It undoes gzip or zstd compression, follows a byte-order
// mark, and fails beyond 2 GiB. Closing the result releases the decompressor and leaves r open.
func Decode(r io.Reader) (io.ReadCloser, error) {
	source, err := decompress(bufio.NewReader(r))
	if err != nil {
		return nil, err
	}
	return struct {
		io.Reader
		io.Closer
	}{transform.NewReader(source, unicode.BOMOverride(transform.Nop)), source}, nil
}

func decompress(r *bufio.Reader) (*source, error) {
	var header zstd.Header
	magic, err := r.Peek(zstd.HeaderMaxSize)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case bytes.HasPrefix(magic, []byte{0x1f, 0x8b}):
		archive, err := gzip.NewReader(r)
		if err != nil {
			return nil, archiveError("gzip", err)
		}
		return &source{ReadCloser: archive, compression: "gzip"}, nil
	case header.Decode(magic) == nil:
		archive, err := zstd.NewReader(r, zstd.WithDecoderMaxWindow(maxZstdWindow))
		if err != nil {
			return nil, archiveError("zstd", err)
		}
		return &source{ReadCloser: archive.IOReadCloser(), compression: "zstd"}, nil
	}
	return &source{ReadCloser: io.NopCloser(r)}, nil
}

// source counts the decompressed bytes, and says of an error that it is the archive's.
type source struct {
	io.ReadCloser
	compression string
	size        int64
}

func (s *source) Read(p []byte) (int, error) {
	n, err := s.ReadCloser.Read(p)
	s.size += int64(n)
	if s.size > maxBytes {
		return 0, fmt.Errorf("the input is longer than the limit of %d GiB", maxBytes>>30)
	}
	if err != nil && !errors.Is(err, io.EOF) && s.compression != "" {
		err = archiveError(s.compression, err)
	}
	return n, err
}

func archiveError(compression string, err error) error {
	return fmt.Errorf("the %s archive is broken or cut off: %w", compression, err)
}
