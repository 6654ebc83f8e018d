package mentions

import (
	"slices"
	"strings"
	"unicode"

	"rulekeeper/internal/markdown"
)

// HasAnchor reports whether a link's fragment leads to a place in a text. Sites spell the anchors of headings in
// different ways, and the model reads none of them, so only letters and digits count.
func HasAnchor(d *markdown.Document, fragment string) bool {
	wanted := lettersOf(strings.TrimPrefix(fragment, "user-content-"))
	isLine := strings.HasPrefix(fragment, "L") && strings.Trim(wanted, "lc0123456789") == ""
	if wanted == "" || wanted == "top" || wanted == "readme" || isLine {
		return true
	}
	for _, named := range [...]string{`"` + fragment + `"`, "'" + fragment + "'", "{#" + fragment} {
		if strings.Contains(d.Text, named) {
			return true
		}
	}
	// A title in a quote, in a tag or in bold starts no section.
	return slices.ContainsFunc(d.Anchors(), func(anchor string) bool { return lettersOf(anchor) == wanted }) ||
		slices.ContainsFunc(d.Passages, func(passage markdown.Range) bool {
			title := d.Slice(passage)
			if _, inside, isTag := strings.Cut(title, ">"); isTag && strings.HasPrefix(title, "<") {
				title, _, _ = strings.Cut(inside, "<")
			}
			return lettersOf(title) == wanted
		})
}

// RenamedTo returns the one anchor that holds a fragment's letters, or is held by them, less any numbering.
func RenamedTo(d *markdown.Document, fragment string) string {
	const digits = "0123456789"
	wanted := strings.TrimLeft(lettersOf(fragment), digits)
	anchors := slices.DeleteFunc(d.Anchors(), func(anchor string) bool {
		letters := strings.TrimLeft(lettersOf(anchor), digits)
		return !strings.Contains(letters, wanted) && (len(letters)*2 < len(wanted) || !strings.Contains(wanted, letters))
	})
	if len(anchors) != 1 {
		return ""
	}
	return anchors[0]
}

func lettersOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}
