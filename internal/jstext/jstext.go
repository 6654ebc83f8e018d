// Package jstext measures and trims text as the host, a JavaScript program, does.
package jstext

import (
	"encoding/binary"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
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
	for text != "" {
		// Nearly all text is ASCII, which is counted eight bytes at a time.
		if len(text) >= 8 && binary.LittleEndian.Uint64([]byte(text[:8]))&0x8080808080808080 == 0 {
			count += 8
			text = text[8:]
			continue
		}
		r, size := utf8.DecodeRuneInString(text)
		count += utf16.RuneLen(r)
		text = text[size:]
	}
	return count
}

// Cut shortens a text to limit characters, as the host counts them, of which the mark is the end.
func Cut(text string, limit int, mark string) string {
	if Chars(text) <= limit {
		return text
	}
	return string(utf16.Decode(utf16.Encode([]rune(text))[:limit-Chars(mark)])) + mark
}
