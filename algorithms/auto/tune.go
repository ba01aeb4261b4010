package auto

import (
	"fmt"
	"os"
	"strconv"
	"time"
)

func tune(name string, d float64) float64 {
	if s := os.Getenv(name); s != "" {
		d, _ = strconv.ParseFloat(s, 64)
	}
	return d
}

var began, verbose = time.Now(), tune("V", 0) > 0

func trace(a ...any) {
	if verbose {
		fmt.Fprintln(os.Stderr, append([]any{time.Since(began).Round(time.Millisecond)}, a...)...)
	}
}
