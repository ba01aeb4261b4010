package infile_test

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/vmpack/vmpack/internal/infile"
)

func TestWithLFTakesAnyLineEnd(t *testing.T) {
	got, err := io.ReadAll(infile.WithLF(iotest.OneByteReader(strings.NewReader("a\r\n\r\nb\r\rc\n\nd\r"))))
	if want := "a\n\nb\n\nc\n\nd\n"; err != nil || string(got) != want {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}
