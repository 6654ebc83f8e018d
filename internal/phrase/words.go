package phrase

import (
	"strings"
	"unicode"
)

// IsWordRune reports whether a character is a letter or a digit.
func IsWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// SpaceHumps puts a space between the words of a name in camel case.
func SpaceHumps(name string) string {
	var spaced strings.Builder
	var previous rune
	for _, r := range name {
		if unicode.IsLower(previous) && unicode.IsUpper(r) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		previous = r
	}
	return spaced.String()
}
