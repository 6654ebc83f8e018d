package checks

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/lint"

	"rulekeeper/internal/config"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
)

const namedLargest = 3

// BudgetStart is the id of the check on the start files as a whole.
const BudgetStart = "budget-start"

var budgetStart = lint.Check{
	ID:      BudgetStart,
	Level:   diag.Error,
	Trigger: "The files that load at start cost more than `budget.start`. Only files that every clone has are counted.",
	Advice: "Every conversation and almost every subagent pays for these files before its first prompt. Give `paths:` " +
		"to the rules that concern some files only, and move records to documents that are searched when needed. " +
		"`rulekeeper report` ranks the steps. A suppression may stand in any start file.",
	Needs:      lint.Neighbours,
	AboutStart: true,
	Run:        runBudgetStart,
}

func runBudgetStart(p *lint.Pass) {
	budget := p.Config.Budget.Start
	total, at := startOver(p, budget)
	if at == nil {
		return
	}
	message := fmt.Sprintf("Claude Code loads %s at every start, %s over the budget of %s.",
		display.Count(total, "token"), display.Number(total-budget), display.Number(budget))
	if total+rules.HostPrompt+rules.CompactionReserve > rules.Window200k {
		message += " That no longer fits a 200k window, where subagents fail to start."
	}
	reportStart(p, at, total, message)
}

var budgetNear = lint.Check{
	ID:      "budget-near",
	Level:   diag.Advice,
	Trigger: "The start total is within 10% of `budget.start`.",
	Advice: "The next rule may fail the build of someone who has no time to make room. `rulekeeper report` ranks what " +
		"to scope or move now.",
	Needs:      lint.Neighbours,
	AboutStart: true,
	Run:        runBudgetNear,
}

func runBudgetNear(p *lint.Pass) {
	budget := p.Config.Budget.Start
	if total, at := startOver(p, budget-budget/10-1); at != nil && total <= budget {
		reportStart(p, at, total, fmt.Sprintf("Claude Code loads %s at every start, which leaves %s of the budget of %s.",
			display.Count(total, "token"), display.Number(budget-total), display.Number(budget)))
	}
}

func reportStart(p *lint.Pass, at *rules.File, total int, message string) {
	var named []string
	start := sharedStart(p)
	for _, file := range start[:min(len(start), namedLargest)] {
		named = append(named, fmt.Sprintf("%s (%s)", p.Show(file.Path), display.Number(file.Tokens)))
	}
	p.Report(diag.Finding{
		Path: at.Path, Size: total, Command: []string{"report"},
		Message: message + " Largest: " + strings.Join(named, ", ") + ". Scope rules to paths, or move records out.",
	})
}

// startOver gives the total of the shared start files and the file to report it on. That file is nil unless the
// total is above the limit and the run covers a file that adds to it.
func startOver(p *lint.Pass, limit int) (total int, at *rules.File) {
	atMost, covered := 0, false
	for _, file := range p.Start {
		if file.Owner == rules.Team && p.InRepository(file.Path) {
			atMost += file.Tokens
			covered = covered || coveredSource(p, file) != nil
		}
	}
	// Only git knows the exact total, and starting it costs more than all the rest of the hook.
	if !covered || atMost <= limit || p.Listed() == nil && p.Accepts(diag.Finding{Size: atMost}) { // SHIM
		return 0, nil
	}
	for _, file := range sharedStart(p) {
		total += file.Tokens
		at = cmp.Or(at, coveredSource(p, file))
	}
	if total <= limit {
		return 0, nil
	}
	return total, at
}

// coveredSource gives a start file if the run covers it, or else the nearest covered file that imports it.
// That may be a scoped rule, as the host loads a scoped rule's imports at start.
func coveredSource(p *lint.Pass, file *rules.File) *rules.File {
	for file != nil && !p.Selected.Whole() && !p.Selected.Names(file.Path) {
		file = file.ImportedBy
	}
	return file
}

var budgetFile = lint.Check{
	ID:    "budget-file",
	Level: diag.Error,
	Trigger: "An instruction file costs more than `budget.file`, or is over the tokens or lines that " +
		"`budget.overrides` gives it.",
	Advice: "The whole file is paid for each time it loads. `rulekeeper split FILE` proposes a place for each " +
		"section, and `rulekeeper move` takes out one. Neither loses a byte.",
	Run: runBudgetFile,
}

func runBudgetFile(p *lint.Pass) {
	for _, file := range p.Selected.Files {
		if file.Kind == rules.Memory {
			continue // the host caps it, and truncated says so
		}
		tokens, lines := budgetOf(p, file.Path, p.Config.Budget)
		if file.Tokens > tokens {
			reportOversized(p, file, "token", file.Tokens, tokens)
		}
		if lines > 0 && file.Lines > lines {
			reportOversized(p, file, "line", file.Lines, lines)
		}
	}
}

var budgetSkill = lint.Check{
	ID:    "budget-skill",
	Level: diag.Warning,
	Trigger: "The body of a skill, command or agent costs more than `budget.skill`, or than the tokens that " +
		"`budget.overrides` gives it.",
	Advice: "The whole body loads each time it is used. Keep the steps in it, and move reference text and long " +
		"examples to files that it names, so that they are read only when a step needs them.",
	Needs: lint.Text,
	Run:   runBudgetSkill,
}

func runBudgetSkill(p *lint.Pass) {
	for _, skill := range p.Selected.Skills {
		budget, _ := budgetOf(p, skill.Path, config.Budget{File: p.Config.Budget.Skill, Overrides: p.Config.Budget.Overrides})
		if skill.Tokens <= budget {
			continue
		}
		noun := [...]string{rules.SkillFolder: "skill", rules.Command: "command", rules.Agent: "agent"}[skill.Kind]
		p.ReportLazily(diag.Finding{Path: skill.Path, Size: skill.Tokens}, func(finding *diag.Finding) {
			finding.Message = fmt.Sprintf(
				"Claude Code loads this %s's %s each time it is used, %s over its budget of %s.%s Move reference text to files that it names, to be read when needed.",
				noun, display.Count(skill.Tokens, "token"), display.Number(skill.Tokens-budget), display.Number(budget),
				largestSections(p, skill.Path, skill.Document))
		})
	}
}

// budgetOf matches the overrides against the whole path, and in the repository against the path from its root too.
func budgetOf(p *lint.Pass, path string, budget config.Budget) (tokens, lines int) {
	if name, inside := fsys.Within(p.Root, path); inside {
		return budget.ForFile(name, filepath.ToSlash(path))
	}
	return budget.ForFile(filepath.ToSlash(path))
}

func reportOversized(p *lint.Pass, file *rules.File, unit string, size, budget int) {
	finding := diag.Finding{
		Path: file.Path, Key: unit + "s", Size: size,
		Message: fmt.Sprintf("Claude Code loads this file's %s %s, %s over its budget of %s.",
			display.Count(size, unit), whenLoaded(file), display.Number(size-budget), display.Number(budget)),
	}
	p.ReportLazily(finding, func(finding *diag.Finding) {
		finding.Message += largestSections(p, file.Path, file.Document)
		wayOut, command := slimming(p, file)
		finding.Message, finding.Command = finding.Message+" "+wayOut, command
	})
}

func sharedStart(p *lint.Pass) []*rules.File {
	start := p.SharedAmong(p.Start)
	slices.SortStableFunc(start, func(a, b *rules.File) int { return cmp.Compare(b.Tokens, a.Tokens) })
	return start
}
