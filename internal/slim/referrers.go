package slim

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/edit"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/parallel"
	"rulekeeper/internal/phrase"
)

// Referrer is a line that names a section in its old place.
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
		var mentions []mention
		for i, anchor := range source.Markdown.Anchors() {
			section := source.Markdown.Sections[i]
			if to := p.targets[source.id(source.pieceAt(section.Start))]; to != nil && section.Title != "" {
				mentions = append(mentions, mention{
					file:     strings.ToLower(filepath.Base(source.name)),
					title:    strings.ToLower(section.Title),
					anchor:   "#" + anchor,
					from:     source,
					Referrer: Referrer{Section: section.Title, MovedTo: p.Show(to.name)},
				})
			}
		}
		if len(mentions) > 0 {
			p.mentions = append(p.mentions, mentions)
			for _, name := range []string{filepath.Base(source.name), filepath.Base(source.Path)} {
				names = AppendNew(names, name, spellForLink(name), url.PathEscape(name))
			}
		}
	}
	if len(names) == 0 {
		return nil
	}
	var err error
	p.referrers, err = p.filesNaming(ctx, names)
	for _, file := range p.Everything(p.repoFiles).Files {
		p.referrers = append(p.referrers, file.Path)
	}
	for _, skill := range p.Skills() {
		p.referrers = append(p.referrers, skill.Path)
	}
	p.referrers = slices.Compact(slices.Sorted(slices.Values(p.referrers)))
	links := make([]bool, len(p.referrers))
	parallel.Times(len(links), func(i int) {
		if lint.IsMarkdown(p.referrers[i]) {
			text, _ := p.Read(p.referrers[i])
			links[i] = holdsName(text, names, "", "#")
		}
	})
	for i, path := range p.referrers {
		// What cannot be repaired is listed.
		if links[i] && edit.Writable(path) == nil {
			if source, err := p.Open(path); err == nil {
				p.include(source)
			}
		}
	}
	return err
}

// Referrers returns the lines that still name a moved section in its old place.
func (o *Outcome) Referrers() []Referrer {
	paths := o.placement.referrers
	found := make([][]Referrer, len(paths))
	parallel.Times(len(paths), func(i int) { found[i] = o.referrersIn(paths[i]) })
	return slices.Concat(found...)
}

// readingTests returns the project's tests or checks that may read a file which loses a section.
func (o *Outcome) readingTests() (names []string) {
	isTest := func(name string) bool { return strings.Contains(name, "test") || strings.Contains(name, "check") }
	for _, path := range o.placement.referrers {
		if name := o.After.Show(path); !lint.IsMarkdown(path) && isTest(strings.ToLower(name)) && o.mayRead(path) {
			names = append(names, name)
		}
	}
	return names
}

// mayRead reports whether a program has the name of such a file outside its comments and messages: at the end of a
// string, or after a command that reads.
func (o *Outcome) mayRead(path string) bool {
	text, _ := o.After.Read(path) // What cannot be read does not run either.
	for line := range strings.Lines(strings.ToLower(text)) {
		line = strings.TrimSpace(line)
		isRead := func(mentions []mention) bool {
			before, after, found := strings.Cut(line, mentions[0].file)
			endsString := strings.IndexAny(after, `"'`) == 0 && !strings.HasSuffix(before, " ")
			return found && (endsString || phrase.List("grep,cat,wc,awk,sed,rg").InLower(before))
		}
		if strings.IndexAny(line, "#/*") != 0 && slices.ContainsFunc(o.placement.mentions, isRead) {
			return true
		}
	}
	return false
}

func (o *Outcome) referrersIn(path string) []Referrer {
	var found []Referrer
	text, _ := o.After.Read(path) // Nobody can follow a reference in an unreadable file either.
	if !lint.IsMarkdown(path) && strings.Contains(text, "\nmoves:") {
		return nil // It is the plan.
	}
	number := 0
	for line := range strings.Lines(strings.ToLower(text)) {
		number++
		if !strings.Contains(line, ".md") && !namesSection(line) {
			continue
		}
		if m := firstIn(strings.ReplaceAll(line, "`", ""), path, o.placement.mentions); m != nil {
			referrer := m.Referrer
			referrer.Path = o.After.Show(path)
			referrer.Line = number
			found = append(found, referrer)
		}
	}
	return found
}

func namesSection(line string) bool {
	return strings.Contains(line, "section") || strings.Contains(line, "§")
}

// firstIn returns the first mention in a line of the file at path, or nil. One whose file the line names goes first.
func firstIn(line, path string, byFile [][]mention) *mention {
	var first *mention
	saysSection := line[0] != '#' && namesSection(line)
	for _, mentions := range byFile {
		namesFile := strings.Contains(line, mentions[0].file)
		if mentions[0].from.Path == path { // Within its own file, a section goes by its title alone.
			namesFile = saysSection
		}
		if !namesFile && (!saysSection || first != nil) {
			continue
		}
		for i := range mentions {
			if !mentions[i].isIn(line, namesFile) {
				continue
			}
			if namesFile {
				return &mentions[i]
			}
			first = cmp.Or(first, &mentions[i])
		}
	}
	return first
}

// isIn reports whether a line that speaks of a file or a section names this one.
// A title of one word must be marked as one, beside the file's name.
func (m *mention) isIn(line string, namesFile bool) bool {
	switch {
	case namesFile && strings.Contains(line, m.file+m.anchor):
		return true
	case !strings.Contains(line, m.title):
		return false
	case strings.Contains(line, m.anchor+")"):
		return false // This link has been repaired.
	case !strings.Contains(m.title, " "):
		return namesFile && slices.ContainsFunc([]string{`"%s"`, "“%s”", "§ %s", "§%s", "%s section", "→ %s"},
			func(form string) bool { return strings.Contains(line, fmt.Sprintf(form, m.title)) })
	}
	return true
}
