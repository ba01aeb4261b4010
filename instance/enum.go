package instance

import (
	"slices"
	"strconv"

	"github.com/vmpack/vmpack/internal/suggest"
)

func enumName[E ~uint8](names []string, value E) string {
	if int(value) < len(names) {
		return names[value]
	}
	return strconv.Itoa(int(value))
}

func parseEnum[E ~uint8](names []string, name, noun string) (E, error) {
	i := slices.Index(names, name)
	if i < 0 {
		return 0, suggest.Unknown(noun, name, names)
	}
	return E(i), nil
}
