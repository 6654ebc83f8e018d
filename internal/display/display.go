// Package display turns numbers and users' text into something safe and pleasant to read.
package display

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line makes users' text safe on one line: what a terminal would obey is spelled out instead.
func Line(text string) string { return escape(text, "") }

// Lines is Line for text that keeps its line breaks and tabs.
func Lines(text string) string { return escape(strings.ReplaceAll(text, "\r\n", "\n"), "\n\t") }

func escape(text, kept string) string {
	text = strings.ToValidUTF8(text, "\ufffd")
	var safe strings.Builder
	written := 0
	for at, r := range text {
		isPlainASCII := ' ' <= r && r <= '~'
		if !isPlainASCII && isControl(r) && !strings.ContainsRune(kept, r) {
			safe.WriteString(text[written:at] + strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
			written = at + utf8.RuneLen(r)
		}
	}
	return safe.String() + text[written:]
}

func isControl(r rune) bool {
	return unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Number writes n with thousands separators: 4,210.
func Number(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Signed writes a change with its sign: +1,234.
func Signed(n int) string {
	if n > 0 {
		return "+" + Number(n)
	}
	return Number(n)
}

// Percent writes part as a share of whole: "84%", or "<1%" for a part that would round to nothing.
func Percent(part, whole int) string {
	if part <= 0 || whole <= 0 {
		return "0%"
	}
	if share := (part*100 + whole/2) / whole; share > 0 {
		return Number(share) + "%"
	}
	return "<1%"
}

// Count writes a number with its noun: "1 rule", "4,210 tokens".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// AndMore returns the words that follow a shortened list, or "" if nothing was left out.
func AndMore(count int) string {
	if count <= 0 {
		return ""
	}
	return " (and " + strconv.Itoa(count) + " more)"
}

// FirstOf lists some of the names for a message, and counts the rest.
func FirstOf(names []string, most int) string {
	return strings.Join(names[:min(len(names), most)], ", ") + AndMore(len(names)-most)
}

// Shorten cuts text to at most limit characters and marks the cut.
func Shorten(text string, limit int) string {
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	return strings.TrimRight(string([]rune(text)[:max(limit-1, 0)]), " ") + "…"
}

// Word quotes text as one argument of a POSIX shell command, if it needs that.
func Word(text string) string {
	if text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./:=+,@%", r)
	}) {
		return text
	}
	if !strings.ContainsAny(text, "\"\\$`!") {
		return `"` + text + `"`
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// PathWord is Word for a path, which a command must not take for a flag.
func PathWord(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	return Word(path)
}
