package checks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rulekeeper/internal/lint"

	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
)

// slimming says how a file gets smaller.
func slimming(p *lint.Pass, file *rules.File) (advice string, command []string) {
	switch {
	case file.ImportedBy != nil && !lint.IsMarkdown(file.Path):
		return unimporting(p, file), nil
	case len(headingsOf(p, file.Path, file.Document)) == 0:
		return "Give it headings, then scope or move the sections that are not always needed.", nil
	}
	return "Scope or move the sections that are not always needed.", splitting(p, file)
}

func unimporting(p *lint.Pass, file *rules.File) string {
	return "Name the file without the @ in " + p.Show(file.ImportedBy.Path) + ", so that it is read only when needed."
}

// splitting gives no command for a file that is not the team's, as the plan would put its text where git picks it up.
func splitting(p *lint.Pass, file *rules.File) []string {
	if name, inside := fsys.Within(p.Root, file.Path); !inside || p.Ignored([]string{name})[name] {
		return nil
	}
	return []string{"split", p.Argument(file.Path)}
}

func whenLoaded(file *rules.File) string {
	if file.AtStart {
		return "at every start"
	}
	return "whenever it applies"
}

// sentTokens gives the cost of a part of a file, without the comments that the host strips.
func sentTokens(p *lint.Pass, part string) int {
	if strings.Contains(part, "<!--") {
		part = rules.Sent(part)
	}
	return p.Tokenizer.Count(part)
}

// largestSections names the heaviest sections at the highest level where the file divides.
func largestSections(p *lint.Pass, path string, document *rules.Document) string {
	text, _ := p.Read(path) // headingsOf reports a failure
	headings := headingsOf(p, path, document)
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
		costs[part] = sentTokens(p, text[part.Start:part.End])
	}
	slices.SortStableFunc(parts, func(a, b heading) int { return cmp.Compare(costs[b], costs[a]) })
	var named []string
	for _, part := range parts {
		named = append(named, fmt.Sprintf(`"%s" (%s)`, display.Shorten(part.plainTitle(), 50), display.Number(costs[part])))
	}
	return " Largest sections, in tokens: " + strings.Join(named, ", ") + "."
}

func headingsOf(p *lint.Pass, path string, document *rules.Document) []heading {
	text, err := p.Read(path)
	p.Fail(err)
	return scanHeadings(text, min(document.BodyOffset, len(text)))
}
