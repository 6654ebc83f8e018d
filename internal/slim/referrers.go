package slim

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/edit"
	"rulekeeper/internal/git"
	"rulekeeper/internal/lint"
)

// Referrer is a line of another file that names a section in its old place.
type Referrer struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Section string `json:"section"`
	MovedTo string `json:"moved_to"`
}

// mention is the ways to name one section that moved, in lower case.
type mention struct {
	file, title, anchor string
	from                *Source
	Referrer
}

// findReferrers notes the files that may name a moved section: all instructions, and whatever names its file.
// A Markdown file that links to a heading there joins the plan, so that the link is repaired.
func (p *placement) findReferrers(ctx context.Context) error {
	var names []string
	for _, source := range p.origins {
		for i, anchor := range source.Markdown.Anchors() {
			section := source.Markdown.Sections[i]
			if to := p.targets[source.id(source.pieceAt(section.Start))]; to != nil && section.Title != "" {
				p.mentions = append(p.mentions, mention{
					file:     strings.ToLower(filepath.Base(source.name)),
					title:    strings.ToLower(section.Title),
					anchor:   "#" + anchor,
					from:     source,
					Referrer: Referrer{Section: section.Title, MovedTo: p.Show(to.name)},
				})
				names = appendNew(names, filepath.Base(source.name), filepath.Base(source.Path))
			}
		}
	}
	if len(names) == 0 {
		return nil
	}
	naming, err := git.Holding(ctx, p.Checkout, p.repoFiles, names)
	for _, name := range naming {
		p.referrers = append(p.referrers, filepath.Join(p.Root, name))
	}
	for _, file := range p.Everything(p.repoFiles).Files {
		p.referrers = append(p.referrers, file.Path)
	}
	for _, skill := range p.Skills() {
		p.referrers = append(p.referrers, skill.Path)
	}
	p.referrers = slices.Compact(slices.Sorted(slices.Values(p.referrers)))
	for _, path := range p.referrers {
		if !lint.IsMarkdown(path) {
			continue
		}
		text, _ := p.Read(path)
		links := slices.ContainsFunc(names, func(name string) bool { return strings.Contains(text, name+"#") })
		// What cannot be repaired is listed.
		if links && edit.Writable(path) == nil {
			if source, err := p.Open(path); err == nil {
				p.include(source)
			}
		}
	}
	return err
}

// Referrers returns the lines that still name a moved section in its old place.
func (o *Outcome) Referrers() []Referrer {
	var found []Referrer
	for _, path := range o.placement.referrers {
		text, _ := o.After.Read(path) // Nobody can follow a reference in an unreadable file either.
		number := 0
		for line := range strings.Lines(strings.ToLower(text)) {
			number++
			if !strings.Contains(line, ".md") && !strings.Contains(line, "section") && !strings.Contains(line, "§") {
				continue
			}
			line = strings.ReplaceAll(line, "`", "")
			for _, m := range o.placement.mentions {
				if m.from.Path != path && m.isIn(line) {
					m.Path = o.After.Show(path)
					m.Line = number
					found = append(found, m.Referrer)
					break
				}
			}
		}
	}
	return found
}

// isIn reports whether a line names the section. A title of one word must be marked as one, beside the file's name.
func (m mention) isIn(line string) bool {
	namesFile := strings.Contains(line, m.file)
	switch {
	case namesFile && strings.Contains(line, m.file+m.anchor):
		return true
	case strings.Contains(line, m.anchor+")"):
		return false // This link has been repaired.
	case !strings.Contains(m.title, " "):
		return namesFile && slices.ContainsFunc([]string{`"%s"`, "“%s”", "§ %s", "§%s", "%s section", "→ %s"},
			func(form string) bool { return strings.Contains(line, fmt.Sprintf(form, m.title)) })
	}
	saysSection := line[0] != '#' && (strings.Contains(line, "section") || strings.Contains(line, "§"))
	return (namesFile || saysSection) && strings.Contains(line, m.title)
}
