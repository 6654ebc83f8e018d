package checks

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
)

// slimming says how a file gets smaller.
func (p *pass) slimming(file *rules.File) (advice, command string) {
	switch {
	case file.ImportedBy != nil && !isMarkdownName(file.Path):
		return p.unimporting(file), ""
	case len(p.headingsOf(file.Path, file.Document)) == 0:
		return "Give it headings, then scope or move the sections that are not always needed.", ""
	}
	return "Scope or move the sections that are not always needed.", p.splitting(file)
}

func (p *pass) unimporting(file *rules.File) string {
	return "Name the file without the @ in " + p.Show(file.ImportedBy.Path) + ", so that it is read only when needed."
}

// splitting gives no command for a file that is not the team's, as the plan would put its text where git picks it up.
func (p *pass) splitting(file *rules.File) string {
	if name, inside := fsys.Within(p.Root, file.Path); !inside || p.ignored([]string{name})[name] {
		return ""
	}
	return "rulekeeper split " + p.argument(file.Path)
}

func whenLoaded(file *rules.File) string {
	if file.AtStart {
		return "at every start"
	}
	return "whenever it applies"
}

// sentTokens gives the cost of a part of a file, without the comments that the host strips.
func (p *pass) sentTokens(part string) int {
	if strings.Contains(part, "<!--") {
		part = rules.Sent(part)
	}
	return p.Tokenizer.Count(part)
}

func isMarkdownName(path string) bool {
	return slices.Contains([]string{".md", ".mdc", ".mdx", ".markdown"}, strings.ToLower(filepath.Ext(path)))
}

// argument gives a path as one argument of a command that runs in the launch folder.
func (p *pass) argument(path string) string { return display.PathWord(p.Show(path)) }

// largestSections names the heaviest sections at the highest level where the file divides.
func (p *pass) largestSections(path string, document *rules.Document) string {
	text, _ := p.Read(path) // headingsOf reports a failure
	headings := p.headingsOf(path, document)
	var parts []heading
	for parent := -1; ; {
		children := slices.DeleteFunc(slices.Clone(headings), func(h heading) bool { return h.parent != parent })
		if len(children) == 0 {
			break
		}
		parts = children
		slices.SortStableFunc(parts, func(a, b heading) int { return cmp.Compare(b.Len(), a.Len()) })
		// A title that spans the file tells nothing.
		if parent = slices.Index(headings, parts[0]); parts[0].level > 1 && len(parts) > 1 || parts[0].Len()*10 < (len(text)-document.BodyOffset)*8 {
			break
		}
	}
	if parts == nil {
		return ""
	}
	parts = parts[:min(len(parts), namedLargest)]
	costs := map[heading]int{}
	for _, part := range parts {
		costs[part] = p.sentTokens(text[part.Start:part.End])
	}
	slices.SortStableFunc(parts, func(a, b heading) int { return cmp.Compare(costs[b], costs[a]) })
	var named []string
	for _, part := range parts {
		named = append(named, fmt.Sprintf(`"%s" (%s)`, display.Shorten(part.plainTitle(), 50), display.Number(costs[part])))
	}
	return " Largest sections, in tokens: " + strings.Join(named, ", ") + "."
}

func (p *pass) headingsOf(path string, document *rules.Document) []heading {
	text, err := p.Read(path)
	p.fail(err)
	return scanHeadings(text, min(document.BodyOffset, len(text)))
}
