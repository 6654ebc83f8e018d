package markdown

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"rulekeeper/internal/phrase"
)

func titleKind(title string) RecordKind {
	title = strings.ToLower(title)
	switch {
	case phrase.ChangelogTitle.In(title):
		return Changelog
	case phrase.HistoryTitle.In(title):
		return History
	case phrase.LogTitle.In(title):
		return Log
	case phrase.InventoryTitle.In(title):
		return Inventory
	}
	return ""
}

// lead returns the first words of an entry, without list markers, cell borders and emphasis.
func lead(entry string, count int) []string {
	var words []string
	separates := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("|`*[](),:", r) }
	for word := range strings.FieldsFuncSeq(entry, separates) {
		if strings.ContainsFunc(word, unicode.IsLetter) && word != "x" || len(word) > len("100.") {
			words = append(words, word)
		}
		if len(words) == count {
			break
		}
	}
	return words
}

// hasShape looks for a pattern in which 9 stands for any digit.
func hasShape(text string, shapes ...string) bool {
	text = strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return '9'
		}
		return r
	}, text)
	return slices.ContainsFunc(shapes, func(shape string) bool { return strings.Contains(text, shape) })
}

func hasDate(text string) bool {
	return hasShape(text, "9999-99", "9999/9", "9/9999", "9.9999", "9999.99", "9999年") ||
		hasShape(text, "9999") && phrase.Month.In(text)
}

func hasVersion(text string) bool { return hasShape(text, "9.9") }

func leadsWithDate(entry string) bool { return hasDate(strings.Join(lead(entry, 3), " ")) }

func leadsWithDateOrVersion(entry string) bool {
	return leadsWithDate(entry) || hasVersion(strings.Join(lead(entry, 1), ""))
}

// tellsThePast looks for a date, a ticket or pull request, a tick, or an opening verb in the past tense.
func tellsThePast(entry string) bool {
	return hasDate(entry) || hasShape(entry, "#9", "✅", "[x]") || opensInThePast(entry)
}

func opensInThePast(entry string) bool {
	return strings.HasSuffix(strings.Join(lead(entry, 1), ""), "ed")
}

func speaksOfThePast(entry string) bool {
	return tellsThePast(entry) || phrase.PastTense.In(entry)
}

// isRuleTitle is false for a title such as "Lessons log", whose entries decide.
func isRuleTitle(title string) bool {
	return phrase.RuleTitle.In(title) && !phrase.KeptTitle.In(title)
}

func isBranch(line string) bool {
	return strings.Contains(line, "├─") || strings.Contains(line, "└─")
}

// endsWithFile reports whether a row's last cell is a file's name alone.
func endsWithFile(row string) bool {
	row = strings.TrimRight(row, "| \r\n")
	last := strings.TrimSpace(row[strings.LastIndexByte(row, '|')+1:])
	return !strings.Contains(last, " ") && namesFile(last)
}

func namesFile(entry string) bool {
	for _, word := range lead(entry, 2) {
		extension := path.Ext(word)
		isExtension := len(extension) > 1 && len(extension) <= len(".svelte") && unicode.IsLower(rune(extension[1]))
		if isExtension && len(word) > len(extension)+1 {
			return true
		}
	}
	return false
}
