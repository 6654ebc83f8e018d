// Package headers finds where a rule's header does not do what its author meant, and repairs it.
//
// It reads a header twice: as the host does, and as a person would. Where the two differ, it tries the likely
// corrections, and names the one after which they agree.
package headers

import (
	"fmt"
	"slices"
	"strings"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/frontmatter"
	"rulekeeper/internal/rules/pattern"
)

// The checks whose findings Lint returns.
const (
	ScopeIgnored = "scope-ignored" // the host finds no patterns, and loads the rule at start
	ScopeNever   = "scope-never"   // a pattern misses the files that it names
	GlobUnquoted = "glob-unquoted" // it works today
)

// maxFaults bounds the faults that are reported for one header, and the rounds of its repair.
const maxFaults = 16

// linter holds one text of a rule, in both readings.
type linter struct {
	rawHeader
	project *rules.Project
	file    *rules.File
	host    frontmatter.Header
	scope   pattern.Scope
}

func newLinter(project *rules.Project, file *rules.File, text string, host frontmatter.Header) *linter {
	l := &linter{project: project, file: file, host: host}
	l.scope = l.host.Scope()
	l.rawHeader = readRaw(text, len(l.scope.Patterns) > 0)
	return l
}

// Lint returns the faults of a rule's header. Those that can be repaired all carry the one edit that repairs them.
func Lint(project *rules.Project, file *rules.File) []diag.Finding {
	if !file.IsRule() {
		return nil
	}
	key := "sound header:" + file.Path
	version := fsys.VersionOfText("").With(file.Hash)
	if _, sound := project.Memo().Get(key, version); sound && !slices.ContainsFunc(file.Written, dependsOnPlace) {
		return nil
	}
	text := file.Text()
	l := newLinter(project, file, text, file.Header())
	findings := l.findings()
	if len(findings) == 0 {
		project.Memo().Put(key, version, "")
		return nil
	}
	var repair []diag.Edit
	if repaired := l.repaired(); repaired != text {
		repair = []diag.Edit{replace(0, len(text), repaired)}
	}
	for i := range findings {
		if findings[i].Edits != nil {
			findings[i].Edits = repair
		}
	}
	return findings
}

// IgnoredScope returns the fault for which the host ignores the patterns in a rule's header, if it does.
func IgnoredScope(project *rules.Project, file *rules.File) (diag.Finding, bool) {
	findings := Lint(project, file)
	if len(findings) == 0 || findings[0].Check != ScopeIgnored {
		return diag.Finding{}, false
	}
	return findings[0], true
}

// findings returns the faults, each with the edits that remove it alone. One fault can hide another.
func (l *linter) findings() []diag.Finding {
	if len(l.scope.Patterns) == 0 {
		return l.whyIgnored()
	}
	if l.misread() {
		return []diag.Finding{l.syntaxFault(l.scopeField())}
	}
	return l.patternFaults()
}

// repaired returns the text without the faults that have one right repair. It changes nothing unless the host will
// read the result as it is meant.
func (l *linter) repaired() string {
	now := l
	for range maxFaults {
		findings := now.findings()
		next := slices.IndexFunc(findings, func(f diag.Finding) bool { return f.Edits != nil })
		if next >= 0 {
			text := diag.Apply(now.text, findings[next].Edits)
			now = newLinter(l.project, l.file, text, frontmatter.Read(text))
			continue
		}
		// A rule that loads always is better than one that misses its files.
		misses := slices.ContainsFunc(findings, func(f diag.Finding) bool { return f.Level == diag.Error })
		if len(now.scope.Patterns) == 0 || now.misread() || misses && len(l.scope.Patterns) == 0 {
			break
		}
		return now.text
	}
	return l.text
}

func replace(start, end int, text string) diag.Edit {
	return diag.Edit{Range: diag.Range{Start: start, End: end}, Text: text}
}

// fault returns an error: the host does not load the rule as it is meant to.
func (l *linter) fault(offset int, cause, remedy string, edits ...diag.Edit) diag.Finding {
	if len(l.scope.Patterns) > 0 {
		effect := ", so Claude Code never loads this rule (%s) for the files it names."
		return l.finding(ScopeNever, diag.Error, offset, cause, effect, remedy, edits)
	}
	effect := ", so Claude Code ignores the scope and loads this rule at every start (+%s)."
	if !l.file.AtStart {
		effect = ", so Claude Code ignores the scope and loads this rule for every file in its folder (+%s)."
	}
	return l.finding(ScopeIgnored, diag.Error, offset, cause, effect, remedy, edits)
}

// finding puts a message together. effect has a place for the rule's cost.
func (l *linter) finding(
	check string, level diag.Level, offset int, cause, effect, remedy string, edits []diag.Edit,
) diag.Finding {
	return diag.Finding{
		Check:   check,
		Level:   level,
		Path:    l.file.Path,
		Line:    l.lineOf(offset),
		Cause:   cause,
		Message: cause + fmt.Sprintf(effect, display.Count(l.file.Tokens, "token")) + " " + remedy,
		Edits:   edits,
	}
}

// cite shortens an author's text for a message.
func cite(text string) string { return display.Shorten(strings.TrimSpace(text), 100) }
