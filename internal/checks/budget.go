package checks

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/config"
	"rulekeeper/internal/display"
	"rulekeeper/internal/rules"
)

const (
	smallWindow  = 200_000
	namedLargest = 3
)

func budgetStart(p *pass) {
	budget := p.config.Budget.Start
	start, total, at := p.sharedStart(budget)
	if at == nil {
		return
	}
	message := fmt.Sprintf("Claude Code loads %s at every start, %s over the budget of %s.",
		display.Count(total, "token"), display.Number(total-budget), display.Number(budget))
	if total+rules.HostPrompt+rules.CompactionReserve > smallWindow {
		message += " That no longer fits a 200k window, where subagents fail to start."
	}
	p.report(Finding{
		Path: at.Path, Size: total, Command: "rulekeeper report",
		Message: message + p.largestFiles(start) + " Scope rules with paths: or move records out.",
	})
}

// sharedStart gives the shared start files, largest first, their total, and the file to report on.
// That file is nil unless the total is above the limit and the run covers a file that adds to it.
func (p *pass) sharedStart(limit int) (start []*rules.File, total int, at *rules.File) {
	if p.StartTokens() <= limit || !slices.ContainsFunc(p.Start, func(file *rules.File) bool { return p.coveredSource(file) != nil }) {
		return nil, 0, nil
	}
	start = p.shared(p.Start)
	slices.SortStableFunc(start, func(a, b *rules.File) int { return cmp.Compare(b.Tokens, a.Tokens) })
	for _, file := range start {
		total += file.Tokens
		if at == nil {
			at = p.coveredSource(file)
		}
	}
	if total <= limit {
		return nil, 0, nil
	}
	return start, total, at
}

// coveredSource gives a start file if the run covers it, or else the nearest covered file that imports it.
// That may be a scoped rule, as the host loads a scoped rule's imports at start.
func (p *pass) coveredSource(file *rules.File) *rules.File {
	for file != nil && p.only != nil && !slices.Contains(p.only, file.Path) {
		file = file.ImportedBy
	}
	return file
}

func (p *pass) largestFiles(sorted []*rules.File) string {
	var named []string
	for _, file := range sorted[:min(len(sorted), namedLargest)] {
		named = append(named, fmt.Sprintf("%s (%s)", p.Show(file.Path), display.Number(file.Tokens)))
	}
	return " Largest: " + strings.Join(named, ", ") + "."
}

func budgetFile(p *pass) {
	for _, file := range p.files {
		if file.Kind == rules.Memory {
			continue // the host caps it, and truncated says so
		}
		tokens, lines := p.budgetOf(file.Path, p.config.Budget)
		if file.Tokens > tokens {
			p.reportOversized(file, "token", file.Tokens, tokens)
		}
		if lines > 0 && file.Lines > lines {
			p.reportOversized(file, "line", file.Lines, lines)
		}
	}
}

func (p *pass) budgetOf(path string, budget config.Budget) (tokens, lines int) {
	if relative, inside := rules.Within(p.Root, path); inside {
		return budget.ForFile(relative)
	}
	return budget.File, 0
}

func (p *pass) reportOversized(file *rules.File, unit string, size, budget int) {
	when := "whenever it applies"
	if file.AtStart {
		when = "at every start"
	}
	finding := Finding{
		Path: file.Path, Key: unit + "s", Size: size,
		Message: fmt.Sprintf("Claude Code loads this file's %s %s, %s over its budget of %s.",
			display.Count(size, unit), when, display.Number(size-budget), display.Number(budget)),
	}
	if !p.brief {
		finding.Message += p.largestSections(file.Path, file.Document)
		wayOut, command := p.slimming(file)
		finding.Message, finding.Command = finding.Message+" "+wayOut, command
	}
	p.report(finding)
}

// slimming says how a file gets smaller.
func (p *pass) slimming(file *rules.File) (advice, command string) {
	switch {
	case file.ImportedBy != nil && !isMarkdownName(file.Path):
		return "Name it without the @ in " + p.Show(file.ImportedBy.Path) + ", so that it is read when needed.", ""
	case len(p.outline(file.Path, file.Document).Sections) == 0:
		return "Give it headings, then scope or move the sections that are not always needed.", ""
	}
	return "Scope or move the sections that are not always needed.", "rulekeeper split " + p.argument(file.Path)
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
	for parent := -1; ; parent = parts[0] {
		var children []int
		for i, section := range outline.Sections {
			if section.Parent == parent {
				children = append(children, i)
			}
		}
		if parts = children; len(parts) != 1 {
			break
		}
	}
	slices.SortStableFunc(parts, func(a, b int) int { return cmp.Compare(outline.Sections[b].Len(), outline.Sections[a].Len()) })
	parts = parts[:min(len(parts), namedLargest)]
	costs := map[int]int{}
	for _, i := range parts {
		costs[i] = p.Tokenizer.Count(rules.Sent(outline.Slice(outline.Sections[i].Range)))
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
