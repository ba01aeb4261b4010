package bound

import (
	"os"
	"strconv"
)

func Tune(name string, d float64) float64 {
	if s := os.Getenv(name); s != "" {
		d, _ = strconv.ParseFloat(s, 64)
	}
	return d
}
