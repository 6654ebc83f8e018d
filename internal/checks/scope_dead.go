package checks

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/checks/headers"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
)

func scopeDead(p *pass) {
	scoped := p.soundlyScoped()
	if len(scoped) == 0 {
		return
	}
	list := p.fileList()
	var dead []*rules.File
	var samples []string
	for _, rule := range scoped {
		// Beside a live pattern, only unescaped brackets are more than advice.
		if !p.advice && !slices.ContainsFunc(rule.Written, hasBracket) && coversAnything(list, rule) {
			continue
		}
		idle := list.Idle(rule)
		if len(idle) == len(including(rule)) {
			dead, samples = append(dead, rule), append(samples, rule.Samples()...)
			continue
		}
		for _, pattern := range idle {
			// Mere advice is not worth a run of git: what is on the disk and not in the list is ignored.
			if (p.advice || hasBracket(pattern)) && !p.isOffList(rule.WithScope(pattern)) {
				finding := p.idlePattern(rule, pattern, list)
				finding.Message = display.Shorten(pattern, 100) + " matches no file in the repository, so it adds nothing to this rule's scope. " + finding.Message
				p.report(finding)
			}
		}
	}
	unseen := p.unlisted(samples)
	for _, rule := range dead {
		if !slices.ContainsFunc(rule.Samples(), func(sample string) bool { return unseen[sample] }) {
			p.reportDead(rule, list)
		}
	}
}

func hasBracket(pattern string) bool { return strings.Contains(pattern, "[") }

func coversAnything(list *rules.FileList, rule *rules.File) bool {
	for range list.Covered(rule) {
		return true
	}
	return false
}

func including(rule *rules.File) []string {
	return slices.DeleteFunc(slices.Clone(rule.Written), func(pattern string) bool { return pattern[0] == '!' })
}

// isOffList reports whether a rule's one pattern starts with something that exists, but that git does not look into.
func (p *pass) isOffList(rule *rules.File) bool {
	base, _ := fsys.Within(p.Root, rule.Base)
	name, _, _ := strings.Cut(strings.TrimPrefix(rule.Written[0], "/"), "/")
	if !filepath.IsLocal(name) || strings.ContainsAny(name, "*{") {
		return false
	}
	name = path.Join(base, name)
	if at, _ := slices.BinarySearch(p.repository(), name+"/"); at < len(p.repository()) && strings.HasPrefix(p.repository()[at], name+"/") {
		return false
	}
	_, entry := p.Resolve(filepath.Join(p.Root, name))
	return entry.Type != fsys.Missing
}

// soundlyScoped lists the repository's scoped rules, without samples and those that scope-never speaks about.
func (p *pass) soundlyScoped() []*rules.File {
	return slices.DeleteFunc(slices.Clone(p.files), func(file *rules.File) bool {
		return !file.Scoped || file.Foreign || file.Owner != rules.Team || !p.InRepository(file.Base) || p.isSample(subject{file: file}) ||
			slices.ContainsFunc(headers.Faults(p.Project, file), func(fault headers.Fault) bool { return fault.Effect == headers.Never })
	})
}

// idlePattern gives a finding whose message is, so far, the way out.
func (p *pass) idlePattern(rule *rules.File, pattern string, list *rules.FileList) diag.Finding {
	base, _ := fsys.Within(p.Root, rule.Base)
	works := func(better string) bool { return len(list.Idle(rule.WithScope(better))) == 0 }
	finding := diag.Finding{Path: rule.Path, Line: p.patternLine(rule, pattern), Key: pattern, Level: diag.Advice, Message: "Correct it, unless the files are yet to come."}
	if escaped := headers.EscapeBrackets(pattern); escaped != pattern && works(escaped) {
		finding.Level, finding.Message = diag.Warning, "Its brackets make a character class. Write "+headers.Quote(escaped)+"."
	} else if better := nearestFolder(list, base, pattern, works); better != "" {
		finding.Message = "The nearest folder with such files gives " + headers.Quote(better) + "."
	}
	return finding
}

func (p *pass) reportDead(rule *rules.File, list *rules.FileList) {
	patterns := including(rule)
	if len(patterns) == 0 {
		return
	}
	finding := p.idlePattern(rule, patterns[0], list)
	subject := display.Shorten(patterns[0], 100) + " matches no file in the repository"
	if len(patterns) > 1 {
		subject += ", nor does any other pattern here"
	}
	finding.Key, finding.Level = "", p.check.Level
	finding.Message = fmt.Sprintf("%s, so Claude Code does not load this rule (%s). %s", subject, display.Count(rule.Tokens, "token"), finding.Message)
	p.report(finding)
}

func (p *pass) patternLine(rule *rules.File, pattern string) int {
	text, err := p.Read(rule.Path)
	p.fail(err)
	return headers.PatternLine(text, pattern)
}
