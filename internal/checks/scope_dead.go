package checks

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/lint"

	"rulekeeper/internal/checks/headers"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
)

var scopeDead = lint.Check{
	ID:    "scope-dead",
	Level: diag.Warning,
	Trigger: "None of a rule's patterns matches a file in the repository. One idle pattern among live ones is advice. " +
		"Not a pattern for files that git ignores, or for a submodule.",
	Advice: "Most often a folder was moved or renamed, and the rule has not loaded since. The finding suggests the " +
		"nearest folder.",
	Needs: lint.Text | lint.Listing,
	Run:   runScopeDead,
}

func runScopeDead(p *lint.Pass) {
	scoped := soundlyScoped(p)
	if len(scoped) == 0 {
		return
	}
	list := p.FileList()
	var dead []*rules.File
	var samples []string
	for _, rule := range scoped {
		idle := list.Idle(rule)
		if len(idle) == len(including(rule)) {
			dead, samples = append(dead, rule), append(samples, rule.Samples()...)
			continue
		}
		for _, pattern := range idle {
			// Mere advice is not worth a run of git: what is on the disk and not in the list is ignored.
			if !isOffList(p, rule.WithScope(pattern)) {
				finding := idlePattern(p, rule, pattern, list)
				finding.Message = display.Shorten(pattern, 100) + " matches no file in the repository, so it adds nothing to this rule's scope. " + finding.Message
				p.Report(finding)
			}
		}
	}
	unseen := p.Hidden(samples)
	for _, rule := range dead {
		if !slices.ContainsFunc(rule.Samples(), func(sample string) bool { return unseen[sample] }) {
			reportDead(p, rule, list)
		}
	}
}

func including(rule *rules.File) []string {
	return slices.DeleteFunc(slices.Clone(rule.Written), func(pattern string) bool { return pattern[0] == '!' })
}

// isOffList reports whether a rule's one pattern starts with something that exists, but that git does not look into.
func isOffList(p *lint.Pass, rule *rules.File) bool {
	base, _ := fsys.Within(p.Root, rule.Base)
	name, _, _ := strings.Cut(strings.TrimPrefix(rule.Written[0], "/"), "/")
	if !filepath.IsLocal(name) || strings.ContainsAny(name, "*{") {
		return false
	}
	name = path.Join(base, name)
	if at, _ := slices.BinarySearch(p.Listed(), name+"/"); at < len(p.Listed()) && strings.HasPrefix(p.Listed()[at], name+"/") {
		return false
	}
	_, entry := p.Resolve(filepath.Join(p.Root, name))
	return entry.Type != fsys.Missing
}

// soundlyScoped lists the repository's scoped rules, without samples and those that scope-never speaks about.
func soundlyScoped(p *lint.Pass) []*rules.File {
	return slices.DeleteFunc(slices.Clone(p.Selected.Files), func(file *rules.File) bool {
		return !file.Scoped || file.Foreign || file.Owner != rules.Team || !p.InRepository(file.Base) || isSample(p, subject{file: file}) ||
			slices.ContainsFunc(headers.Faults(p.Project, file), func(fault headers.Fault) bool { return fault.Effect == headers.Never })
	})
}

// idlePattern gives a finding whose message is, so far, the way out.
func idlePattern(p *lint.Pass, rule *rules.File, pattern string, list *rules.FileList) diag.Finding {
	base, _ := fsys.Within(p.Root, rule.Base)
	works := func(better string) bool { return len(list.Idle(rule.WithScope(better))) == 0 }
	finding := diag.Finding{Path: rule.Path, Line: patternLine(p, rule, pattern), Key: pattern, Level: diag.Advice, Message: "Correct it, unless the files are yet to come."}
	if escaped := headers.EscapeBrackets(pattern); escaped != pattern && works(escaped) {
		finding.Level, finding.Message = diag.Warning, "Its brackets make a character class. Write "+headers.Quote(escaped)+"."
	} else if better := nearestFolder(list, base, pattern, works); better != "" {
		finding.Message = "The nearest folder with such files gives " + headers.Quote(better) + "."
	}
	return finding
}

func reportDead(p *lint.Pass, rule *rules.File, list *rules.FileList) {
	patterns := including(rule)
	if len(patterns) == 0 {
		return
	}
	finding := idlePattern(p, rule, patterns[0], list)
	subject := display.Shorten(patterns[0], 100) + " matches no file in the repository"
	if len(patterns) > 1 {
		subject += ", nor does any other pattern here"
	}
	finding.Key, finding.Level = "", p.Check.Level
	finding.Message = fmt.Sprintf("%s, so Claude Code does not load this rule (%s). %s", subject, display.Count(rule.Tokens, "token"), finding.Message)
	p.Report(finding)
}

func patternLine(p *lint.Pass, rule *rules.File, pattern string) int {
	text, err := p.Read(rule.Path)
	p.Fail(err)
	return headers.PatternLine(text, pattern)
}
