package checks

import (
	"fmt"
	"path/filepath"

	"rulekeeper/internal/config"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/rulemap"
	"rulekeeper/internal/rules"
)

var budgetFile = &lint.Check{
	ID:    "budget-file",
	Level: diag.Error,
	Summary: "An instruction file costs more than `budget.file`, or is over the tokens or lines that " +
		"`budget.overrides` gives it. One that is over its tokens only by the map that rulekeeper wrote passes.",
	Help: "The whole file is paid for each time it loads. `rulekeeper slim` finds better places for the text of " +
		"the start files, and `rulekeeper split FILE` for that of any other file. Neither loses a word.",
	Run: runBudgetFile,
}

func runBudgetFile(p *lint.Pass) {
	for _, file := range p.Selected.Files {
		if file.Kind == rules.Memory {
			continue // The host caps it, and truncated says so.
		}
		tokens, lines := budgetOf(p, file.Path, p.Config.Budget)
		if file.Tokens > tokens && file.Tokens-mapTokens(p, file) > tokens {
			reportOversized(p, file, "token", file.Tokens, tokens)
		}
		if lines > 0 && file.Lines > lines {
			reportOversized(p, file, "line", file.Lines, lines)
		}
	}
}

// mapTokens returns what a written map takes of a file, as far as the map's own budget answers for it.
func mapTokens(p *lint.Pass, file *rules.File) int {
	if len(file.Allows) == 0 {
		return 0 // It has no markers, and a start must not read the text to learn that.
	}
	span, _ := rulemap.WrittenSpan(file.Markdown())
	return min(p.Tokenizer.Count(file.SentOf(span)), p.Config.Budget.Map)
}

// budgetOf matches the overrides against the whole path, and in the repository against the path from its root too.
func budgetOf(p *lint.Pass, path string, budget config.Budget) (tokens, lines int) {
	if name, inside := fsys.Within(p.Root, path); inside {
		return budget.ForFile(name, filepath.ToSlash(path))
	}
	return budget.ForFile(filepath.ToSlash(path))
}

func reportOversized(p *lint.Pass, file *rules.File, unit string, size, budget int) {
	p.ReportLazily(diag.Finding{Path: file.Path, Key: unit + "s", Size: size}, func(finding *diag.Finding) {
		wayOut, command := slimming(p, file)
		finding.Command = command
		finding.Message = fmt.Sprintf("Claude Code loads this file's %s %s, %s over its budget of %s.%s %s",
			display.Count(size, unit), whenLoaded(file), display.Number(size-budget), display.Number(budget),
			largestSections(p, file.Document), wayOut)
	})
}
