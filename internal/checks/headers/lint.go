// Package headers finds where a rule's header does not do what its author meant, and repairs it.
//
// It reads a header twice: as the host does, and as a person would. Where the two differ, it tries the likely
// corrections, and names the one after which they agree.
package headers

import (
	"fmt"
	"slices"
	"strings"
	"sync"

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

func newLinter(project *rules.Project, file *rules.File, text string) *linter {
	l := &linter{project: project, file: file, host: file.Header(), scope: file.Scope}
	if text != file.Text() {
		l.host = frontmatter.Read(text)
		l.scope = l.host.Scope()
	}
	l.rawHeader = readRaw(text, len(l.scope.Patterns) > 0)
	return l
}

// Lint returns the faults of a rule's header. Those that can be repaired all carry the one edit that repairs them.
func Lint(project *rules.Project, file *rules.File) []diag.Finding { return Faults(project, file, "") }

// Faults returns those of Lint that belong to one check.
func Faults(project *rules.Project, file *rules.File, check string) []diag.Finding {
	if !file.IsRule() {
		return nil
	}
	key, version := memoKey(file)
	faulty, known := project.Memo().Get(key, version)
	if known && !strings.Contains(faulty, check) && !slices.ContainsFunc(file.Written, dependsOnPlace) {
		return nil
	}
	l := newLinter(project, file, file.Text())
	all := l.findings()
	repair := sync.OnceValue(func() []diag.Edit { return l.repair(all) })
	var findings []diag.Finding
	faulty = ""
	for _, finding := range all {
		faulty += finding.Check + " "
		if check != "" && finding.Check != check {
			continue
		}
		if finding.Edits != nil {
			finding.Edits = repair()
		}
		findings = append(findings, finding)
	}
	project.Memo().Put(key, version, faulty)
	return findings
}

// IgnoresScope reports whether the host ignores the patterns in a rule's header.
func IgnoresScope(project *rules.Project, file *rules.File) bool {
	if len(file.Patterns) > 0 {
		return false
	}
	if faulty, known := project.Memo().Get(memoKey(file)); known {
		return file.IsRule() && strings.Contains(faulty, ScopeIgnored)
	}
	return Faults(project, file, ScopeIgnored) != nil
}

// memoKey leads to the ids of the checks that find a fault in a header.
func memoKey(file *rules.File) (string, fsys.Version) {
	return "faulty header:" + file.Path, fsys.VersionOfText("").With(file.Hash)
}

// findings returns the faults, each with the edits that remove it alone. One fault can hide another.
func (l *linter) findings() []diag.Finding {
	switch {
	case len(l.scope.Patterns) == 0:
		return l.whyIgnored()
	case l.misread():
		return []diag.Finding{l.syntaxFault()}
	}
	if misspelt := l.misspeltPatterns(); misspelt != nil {
		return misspelt
	}
	return slices.Concat(l.unexpandedBraces(), l.idleNegations(), l.replacedPaths(), l.unquoted())
}

// repair returns the edit that removes the faults that have one right repair. There is none unless the host will
// read the result as it is meant, and still send all of its text.
func (l *linter) repair(findings []diag.Finding) []diag.Edit {
	now := l
	for range maxFaults {
		if next := slices.IndexFunc(findings, func(f diag.Finding) bool { return f.Edits != nil }); next >= 0 {
			now = newLinter(l.project, l.file, diag.Apply(now.text, findings[next].Edits))
			findings = now.findings()
			continue
		}
		// A rule that loads always is better than one that misses its files.
		misses := slices.ContainsFunc(findings, func(f diag.Finding) bool { return f.Level == diag.Error })
		if len(now.scope.Patterns) == 0 || now.misread() || misses && len(l.scope.Patterns) == 0 || !l.keepsText(now) {
			break
		}
		return []diag.Edit{replace(0, len(l.text), now.text)}
	}
	return nil
}

func replace(start, end int, text string) diag.Edit {
	return diag.Edit{Start: start, End: end, Text: text}
}

// fault returns an error: the host does not load the rule as it is meant to.
func (l *linter) fault(offset int, cause, remedy string, edits ...diag.Edit) diag.Finding {
	effect := ", so Claude Code ignores the scope and loads this rule at every start (+%s)."
	if len(l.scope.Patterns) > 0 {
		effect = ", so Claude Code never loads this rule (%s) for the files it names."
	} else if !l.file.AtStart {
		effect = ", so Claude Code ignores the scope and loads this rule for every file in its folder (+%s)."
	}
	return l.finding(offset, cause, effect, remedy, edits...)
}

// asWarning makes a warning of a fault that may be meant, or that leaves the scope working.
func asWarning(finding diag.Finding) []diag.Finding {
	finding.Level = diag.Warning
	return []diag.Finding{finding}
}

// finding puts an error together. effect has a place for the rule's cost.
func (l *linter) finding(offset int, cause, effect, remedy string, edits ...diag.Edit) diag.Finding {
	check := ScopeNever
	if len(l.scope.Patterns) == 0 {
		check = ScopeIgnored
	}
	return diag.Finding{
		Check: check, Level: diag.Error, Path: l.file.Path, Line: l.lineOf(offset), Cause: cause, Edits: edits,
		Message: cause + fmt.Sprintf(effect, display.Count(l.file.Tokens, "token")) + " " + remedy,
	}
}

// shorten shortens an author's text for a message.
func shorten(text string) string { return display.Shorten(strings.TrimSpace(text), 100) }
