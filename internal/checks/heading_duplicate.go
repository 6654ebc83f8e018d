package checks

import (
	"cmp"
	"fmt"
	"strings"
	"sync"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/markdown"
)

var headingDuplicate = &lint.Check{
	ID:      "heading-duplicate",
	Level:   diag.Warning,
	Summary: "The same heading stands twice under one parent.",
	Help: "Usually a section was appended instead of updated, and the model gets both versions. Merge the two, or " +
		"give each a heading that tells them apart.",
	Needs: lint.Text,
	Run:   runHeadingDuplicate,
}

func runHeadingDuplicate(p *lint.Pass) {
	type sibling struct {
		parent, level int
		title         string
	}
	firstLine := map[sibling]int{} // It is -1 once the heading is reported.
	for _, s := range markdownSubjects(p) {
		d := s.Markdown()
		broken := sync.OnceValues(func() (markdown.Fence, string) { return brokenFence(d) })
		clear(firstLine)
		for _, section := range d.Sections {
			title := strings.ToLower(strings.TrimSuffix(section.Title, ":"))
			same := sibling{parent: section.Parent, level: section.Level, title: title}
			first := firstLine[same]
			if first <= 0 || title == "" {
				firstLine[same] = cmp.Or(first, section.Line)
				continue
			}
			firstLine[same] = -1
			// After a broken fence, the headings of examples count as the file's own.
			if fence, fault := broken(); fault != "" && section.Start > fence.Start {
				break
			}
			key := title
			for parent := section.Parent; parent >= 0; parent = d.Sections[parent].Parent {
				key = strings.ToLower(d.Sections[parent].Title) + " > " + key
			}
			p.Report(diag.Finding{
				Path: s.Path, Line: section.Line, Key: key,
				Message: fmt.Sprintf(`"%s" already stands on line %d under the same parent, so the model gets two `+
					"sections of one name. Merge them, or rename one.",
					display.Shorten(section.Title, maxHeading), first),
			})
		}
	}
}
