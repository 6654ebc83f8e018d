// Package jstext measures and trims text as the host, a JavaScript program, does.
package jstext

import (
	"strings"
	"unicode"
	"unicode/utf16"
)

// IsSpace is JavaScript's idea of white space.
func IsSpace(r rune) bool { return r == '\ufeff' || r != '\u0085' && unicode.IsSpace(r) }

// Trim removes white space from both ends.
func Trim(text string) string { return strings.TrimFunc(text, IsSpace) }

// TrimLeft removes white space from the start.
func TrimLeft(text string) string { return strings.TrimLeftFunc(text, IsSpace) }

// IsAlphanumeric reports whether b is an ASCII letter or digit.
func IsAlphanumeric(b byte) bool { return '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z' }

// Chars counts the characters of a text as the host does.
func Chars(text string) int {
	count := 0
	for _, r := range text {
		count += utf16.RuneLen(r)
	}
	return count
}
