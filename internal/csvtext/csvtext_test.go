package csvtext_test

import (
	"testing"

	"github.com/vmpack/vmpack/internal/csvtext"
)

func TestEscapeAndBack(t *testing.T) {
	for text, cell := range map[string]string{
		"":       "",
		"web-1":  "web-1",
		"'tis":   "'tis",
		"=1+1":   "'=1+1",
		"+1":     "'+1",
		"-x":     "'-x",
		"@SUM()": "'@SUM()",
		"\t=1":   "'\t=1",
		"'=1+1":  "''=1+1",
	} {
		if got := csvtext.Escape(text); got != cell {
			t.Errorf("Escape(%q) = %q, want %q", text, got, cell)
		}
		if got := csvtext.Unescape(cell); got != text {
			t.Errorf("Unescape(%q) = %q, want %q", cell, got, text)
		}
	}
}
