package mentions

import (
	"slices"
	"strings"

	"rulekeeper/internal/markdown"
)

// Among more sections than this, a guess at one is worth less than its time.
const maxSections = 500

// Anchors are the places in a text that a link can lead to.
type Anchors struct {
	ofSections []string
	letters    map[string]bool
}

// AnchorsOf finds the anchors of a text.
func AnchorsOf(d *markdown.Document) *Anchors {
	a := &Anchors{ofSections: d.Anchors(), letters: map[string]bool{"": true, "top": true, "readme": true}}
	for _, anchor := range a.ofSections {
		a.letters[markdown.AnchorKey(anchor)] = true
	}
	// A title in a quote, in a tag or in bold starts no section.
	for _, passage := range d.Passages {
		title := d.Slice(passage)
		if _, inside, isTag := strings.Cut(title, ">"); isTag && strings.HasPrefix(title, "<") {
			title, _, _ = strings.Cut(inside, "<")
		}
		if len(title) < maxPath {
			a.letters[markdown.AnchorKey(title)] = true
		}
	}
	for _, anchor := range d.WrittenAnchors() {
		a.letters[markdown.AnchorKey(anchor.Name)] = true
	}
	return a
}

// Lacks reports whether the text has headings, and a link's fragment leads to no place in it.
func (a *Anchors) Lacks(fragment string) bool {
	wanted := markdown.AnchorKey(fragment)
	isLine := strings.HasPrefix(fragment, "L") && strings.Trim(wanted, "lc0123456789") == ""
	return len(a.ofSections) > 0 && !a.letters[wanted] && !isLine
}

// RenamedTo returns the one anchor that holds a fragment's letters, or is held by them, less any numbering.
func (a *Anchors) RenamedTo(fragment string) string {
	const digits = "0123456789"
	if len(a.ofSections) > maxSections {
		return ""
	}
	wanted := strings.TrimLeft(markdown.AnchorKey(fragment), digits)
	anchors := slices.DeleteFunc(slices.Clone(a.ofSections), func(anchor string) bool {
		letters := strings.TrimLeft(markdown.AnchorKey(anchor), digits)
		return !strings.Contains(letters, wanted) && (len(letters)*2 < len(wanted) || !strings.Contains(wanted, letters))
	})
	if len(anchors) != 1 {
		return ""
	}
	return anchors[0]
}
