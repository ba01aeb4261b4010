package prose

import (
	"strconv"
	"strings"
	"unicode"
)

// Harmless spells out the characters with which a user's text could steer a terminal or fake a line.
func Harmless(text string) string {
	var out strings.Builder
	for _, c := range text {
		if unicode.IsGraphic(c) || unicode.Is(unicode.Join_Control, c) {
			out.WriteRune(c)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(c), "'"))
		}
	}
	return out.String()
}
