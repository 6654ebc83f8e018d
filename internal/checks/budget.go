package checks

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/config"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
)

const namedLargest = 3

func concernsStart(check string) bool { return check == BudgetStart || check == budgetNearID }

func budgetStart(p *pass) {
	budget := p.config.Budget.Start
	total, at := p.startOver(budget)
	if at == nil {
		return
	}
	message := fmt.Sprintf("Claude Code loads %s at every start, %s over the budget of %s.",
		display.Count(total, "token"), display.Number(total-budget), display.Number(budget))
	if total+rules.HostPrompt+rules.CompactionReserve > rules.Window200k {
		message += " That no longer fits a 200k window, where subagents fail to start."
	}
	p.reportStart(at, total, message)
}

func budgetNear(p *pass) {
	budget := p.config.Budget.Start
	if total, at := p.startOver(budget - budget/10 - 1); at != nil && total <= budget {
		p.reportStart(at, total, fmt.Sprintf("Claude Code loads %s at every start, which leaves %s of the budget of %s.",
			display.Count(total, "token"), display.Number(budget-total), display.Number(budget)))
	}
}

func (p *pass) reportStart(at *rules.File, total int, message string) {
	var named []string
	for _, file := range p.sharedStart[:min(len(p.sharedStart), namedLargest)] {
		named = append(named, fmt.Sprintf("%s (%s)", p.Show(file.Path), display.Number(file.Tokens)))
	}
	p.report(diag.Finding{
		Path: at.Path, Size: total, Command: "rulekeeper report",
		Message: message + " Largest: " + strings.Join(named, ", ") + ". Scope rules to paths, or move records out.",
	})
}

// startOver gives the total of the shared start files and the file to report it on. That file is nil unless the
// total is above the limit and the run covers a file that adds to it.
func (p *pass) startOver(limit int) (total int, at *rules.File) {
	atMost, covered := 0, false
	for _, file := range p.Start {
		if file.Owner == rules.Team && p.InRepository(file.Path) {
			atMost += file.Tokens
			covered = covered || p.coveredSource(file) != nil
		}
	}
	// Only git knows the exact total, and starting it costs more than all the rest of the hook.
	if !covered || atMost <= limit || p.settled(diag.Finding{Size: atMost}) {
		return 0, nil
	}
	p.sharedStart = p.shared(p.Start)
	slices.SortStableFunc(p.sharedStart, func(a, b *rules.File) int { return cmp.Compare(b.Tokens, a.Tokens) })
	for _, file := range p.sharedStart {
		total += file.Tokens
		at = cmp.Or(at, p.coveredSource(file))
	}
	if total <= limit {
		return 0, nil
	}
	return total, at
}

// coveredSource gives a start file if the run covers it, or else the nearest covered file that imports it.
// That may be a scoped rule, as the host loads a scoped rule's imports at start.
func (p *pass) coveredSource(file *rules.File) *rules.File {
	for file != nil && p.only != nil && !slices.Contains(p.only, file.Path) {
		file = file.ImportedBy
	}
	return file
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

func budgetSkill(p *pass) {
	for _, skill := range p.skills {
		budget, _ := p.budgetOf(skill.Path, config.Budget{File: p.config.Budget.Skill, Overrides: p.config.Budget.Overrides})
		if skill.Tokens <= budget {
			continue
		}
		noun := [...]string{rules.SkillFolder: "skill", rules.Command: "command", rules.Agent: "agent"}[skill.Kind]
		finding := diag.Finding{Path: skill.Path, Size: skill.Tokens}
		if !p.settled(finding) {
			finding.Message = fmt.Sprintf(
				"Claude Code loads this %s's %s each time it is used, %s over its budget of %s.%s Move reference text to files that it names, to be read when needed.",
				noun, display.Count(skill.Tokens, "token"), display.Number(skill.Tokens-budget), display.Number(budget),
				p.largestSections(skill.Path, skill.Document))
		}
		p.report(finding)
	}
}

// budgetOf matches the overrides against the whole path, and in the repository against the path from its root too.
func (p *pass) budgetOf(path string, budget config.Budget) (tokens, lines int) {
	if name, inside := fsys.Within(p.Root, path); inside {
		return budget.ForFile(name, filepath.ToSlash(path))
	}
	return budget.ForFile(filepath.ToSlash(path))
}

func (p *pass) reportOversized(file *rules.File, unit string, size, budget int) {
	finding := diag.Finding{
		Path: file.Path, Key: unit + "s", Size: size,
		Message: fmt.Sprintf("Claude Code loads this file's %s %s, %s over its budget of %s.",
			display.Count(size, unit), whenLoaded(file), display.Number(size-budget), display.Number(budget)),
	}
	if !p.brief && !p.settled(finding) {
		finding.Message += p.largestSections(file.Path, file.Document)
		wayOut, command := p.slimming(file)
		finding.Message, finding.Command = finding.Message+" "+wayOut, command
	}
	p.report(finding)
}
