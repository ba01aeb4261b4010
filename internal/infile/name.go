package infile

import (
	"path/filepath"
	"slices"
	"strings"
)

// IsArchive reports whether a name ends in .gz or .zst.
func IsArchive(name string) bool {
	return slices.Contains([]string{".gz", ".zst"}, strings.ToLower(filepath.Ext(name)))
}

// SplitName returns "a" and ".vbp" for "data/a.VBP.gz".
func SplitName(path string) (stem, ending string) {
	name := filepath.Base(path)
	for IsArchive(name) {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	ending = filepath.Ext(name)
	return strings.TrimSuffix(name, ending), strings.ToLower(ending)
}
