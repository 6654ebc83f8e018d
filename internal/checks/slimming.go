package checks

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/display"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/rules"
)

// slimming says how a file gets smaller.
func (p *pass) slimming(file *rules.File) (advice, command string) {
	switch {
	case file.ImportedBy != nil && !isMarkdownName(file.Path):
		return p.unimporting(file), ""
	case len(p.outline(file.Path, file.Document).Sections) == 0:
		return "Give it headings, then scope or move the sections that are not always needed.", ""
	}
	return "Scope or move the sections that are not always needed.", p.splitting(file)
}

func (p *pass) unimporting(file *rules.File) string {
	return "Name the file without the @ in " + p.Show(file.ImportedBy.Path) + ", so that it is read only when needed."
}

func (p *pass) splitting(file *rules.File) string { return "rulekeeper split " + p.argument(file.Path) }

func whenLoaded(file *rules.File) string {
	if file.AtStart {
		return "at every start"
	}
	return "whenever it applies"
}

// sentTokens gives the cost of a part of a file, without the comments that the host strips.
func (p *pass) sentTokens(outline *markdown.Document, part markdown.Range) int {
	if len(markdown.Within(outline.Comments, part)) == 0 {
		return p.Tokenizer.Count(outline.Slice(part))
	}
	return p.Tokenizer.Count(rules.Sent(outline.Slice(part)))
}

func isMarkdownName(path string) bool {
	return slices.Contains([]string{".md", ".mdc", ".mdx", ".markdown"}, strings.ToLower(filepath.Ext(path)))
}

// argument gives a path as one argument of a command that runs in the launch folder.
func (p *pass) argument(path string) string {
	shown := p.Show(path)
	if strings.HasPrefix(shown, "-") {
		shown = "./" + shown
	}
	return display.Word(shown)
}

// largestSections names the heaviest sections at the highest level where the file divides.
func (p *pass) largestSections(path string, document *rules.Document) string {
	outline := p.outline(path, document)
	var parts []int
	for parent, size := -1, len(outline.Text)-outline.Preamble.Start; ; {
		var children []int
		for i, section := range outline.Sections {
			if section.Parent == parent {
				children = append(children, i)
			}
		}
		if children == nil {
			break
		}
		parts = children
		slices.SortStableFunc(parts, func(a, b int) int { return cmp.Compare(outline.Sections[b].Len(), outline.Sections[a].Len()) })
		// A title that spans the file tells nothing.
		if parent = parts[0]; outline.Sections[parent].Level > 1 && len(parts) > 1 || outline.Sections[parent].Len()*10 < size*8 {
			break
		}
	}
	parts = parts[:min(len(parts), namedLargest)]
	costs := map[int]int{}
	for _, i := range parts {
		costs[i] = p.sentTokens(outline, outline.Sections[i].Range)
	}
	slices.SortStableFunc(parts, func(a, b int) int { return cmp.Compare(costs[b], costs[a]) })
	var named []string
	for _, i := range parts {
		named = append(named, fmt.Sprintf(`"%s" (%s)`, display.Shorten(outline.Sections[i].Title, 50), display.Number(costs[i])))
	}
	if named == nil {
		return ""
	}
	return " Largest sections, in tokens: " + strings.Join(named, ", ") + "."
}
