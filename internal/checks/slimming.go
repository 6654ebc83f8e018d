package checks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/order"
	"rulekeeper/internal/rules"
)

// slimming says how a file gets smaller.
func slimming(p *lint.Pass, file *rules.File) (advice string, command []string) {
	switch {
	case file.ImportedBy != nil && !lint.IsMarkdown(file.Path):
		return unimporting(p, file), nil
	case len(file.Markdown().Sections) == 0:
		return "Give it headings, then scope or move the sections that are not always needed.", nil
	}
	return "Scope or move the sections that are not always needed.", splitting(p, file)
}

func unimporting(p *lint.Pass, file *rules.File) string {
	return "Name the file without the @ in " + p.Show(file.ImportedBy.Path) + ", so that it is read only when needed."
}

// splitting returns no command for a file that is not the team's, as the plan would put its text where git picks it up.
// slim takes every start file, but may pass over one that loads on demand.
func splitting(p *lint.Pass, file *rules.File) []string {
	if name, inside := fsys.Within(p.Root, file.Path); !inside || p.Ignored([]string{name})[name] {
		return nil
	}
	if file.AtStart {
		return []string{"slim"}
	}
	return []string{"split", p.Argument(file.Path)}
}

func whenLoaded(file *rules.File) string {
	if file.AtStart {
		return "at every start"
	}
	return "whenever it applies"
}

// largestSections names the heaviest sections at the highest level where the file divides.
func largestSections(p *lint.Pass, document *rules.Document) string {
	d := document.Markdown()
	var parts []markdown.Section
	for parent := -1; ; {
		children := slices.DeleteFunc(slices.Clone(d.Sections), func(s markdown.Section) bool { return s.Parent != parent })
		if len(children) == 0 {
			break
		}
		parts = children
		order.Sort(parts, func(a, b markdown.Section) int { return cmp.Compare(b.Len(), a.Len()) })
		// A title that spans the file tells nothing.
		if parts[0].Level > 1 && len(parts) > 1 || parts[0].Len()*10 < len(document.Body())*8 {
			break
		}
		parent = d.SectionAt(parts[0].Start)
	}
	if parts == nil {
		return ""
	}
	parts = parts[:min(len(parts), namedLargest)]
	costs := map[markdown.Section]int{}
	for _, part := range parts {
		costs[part] = p.Tokenizer.Count(document.SentOf(part.Range))
	}
	order.Sort(parts, func(a, b markdown.Section) int { return cmp.Compare(costs[b], costs[a]) })
	var named []string
	for _, part := range parts {
		named = append(named, fmt.Sprintf(`"%s" (%s)`, display.Shorten(part.Title, 50), display.Number(costs[part])))
	}
	return " Largest sections, in tokens: " + strings.Join(named, ", ") + "."
}
