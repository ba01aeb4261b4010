package prose_test

import (
	"fmt"
	"testing"

	"github.com/vmpack/vmpack/internal/prose"
)

func TestHarmless(t *testing.T) {
	if got, want := prose.Harmless("büro 主机\x1b[2J\r\n\u009b\u202e"), `büro 主机\x1b[2J\r\n\u009b\u202e`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAlignCountsWideLetters(t *testing.T) {
	got := prose.Align([][]string{{"主机", "1"}, {"a", "100"}}, 1)
	if want := `[["主机" "  1"] ["a   " "100"]]`; fmt.Sprintf("%q", got) != want {
		t.Errorf("got %q, want %s", got, want)
	}
}
