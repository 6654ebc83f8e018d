package mentions

import (
	"slices"
	"strings"
	"unicode"

	"rulekeeper/internal/markdown"
)

// Anchors are the places in a text that a link can lead to. Sites spell the anchors of headings in different ways, and
// the model reads none of them, so only letters and digits count.
type Anchors struct {
	ofSections []string
	letters    map[string]bool
	text       string
}

// AnchorsOf finds the anchors of a text.
func AnchorsOf(d *markdown.Document) *Anchors {
	a := &Anchors{ofSections: d.Anchors(), letters: map[string]bool{"": true, "top": true, "readme": true}, text: d.Text}
	for _, anchor := range a.ofSections {
		a.letters[lettersOf(anchor)] = true
	}
	// A title in a quote, in a tag or in bold starts no section.
	for _, passage := range d.Passages {
		title := d.Slice(passage)
		if _, inside, isTag := strings.Cut(title, ">"); isTag && strings.HasPrefix(title, "<") {
			title, _, _ = strings.Cut(inside, "<")
		}
		if len(title) < maxPath {
			a.letters[lettersOf(title)] = true
		}
	}
	return a
}

// Lacks reports whether the text has headings, and a link's fragment leads to no place in it.
func (a *Anchors) Lacks(fragment string) bool {
	wanted := lettersOf(strings.TrimPrefix(fragment, "user-content-"))
	isLine := strings.HasPrefix(fragment, "L") && strings.Trim(wanted, "lc0123456789") == ""
	isNamed := func(written string) bool { return strings.Contains(a.text, written) }
	return len(a.ofSections) > 0 && !a.letters[wanted] && !isLine && !isNamed(`"`+fragment+`"`) &&
		!isNamed("'"+fragment+"'") && !isNamed("="+fragment+">") && !isNamed("{#"+fragment)
}

// RenamedTo returns the one anchor that holds a fragment's letters, or is held by them, less any numbering.
func (a *Anchors) RenamedTo(fragment string) string {
	const digits = "0123456789"
	wanted := strings.TrimLeft(lettersOf(fragment), digits)
	anchors := slices.DeleteFunc(slices.Clone(a.ofSections), func(anchor string) bool {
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
