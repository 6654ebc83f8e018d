package checks

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"rulekeeper/internal/checks/headers"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/order"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules"
)

var scopeDead = &lint.Check{
	ID:    "scope-dead",
	Level: diag.Warning,
	Summary: "None of a rule's patterns matches a file in the repository. If only some match none, that is advice, " +
		"except for a usual kind of file in any folder, such as `**/*.jsx`. A pattern for a submodule, or for files " +
		"that git ignores, is left alone.",
	Help: "Most often a folder was moved or renamed, and the rule has not loaded since. The finding suggests the " +
		"nearest folder.",
	Needs: lint.Text | lint.Listing,
	Run:   runScopeDead,
	Excuse: func(found lint.Moved) string {
		if found.Gained && found.Proposed {
			return "the repository has no such file yet"
		}
		return ""
	},
}

func runScopeDead(p *lint.Pass) {
	var suspects []diag.Finding
	var samples [][]string
	for _, rule := range soundlyScoped(p) {
		idle := p.FileList().Idle(rule)
		isLive := func(pattern string) bool { return pattern[0] != '!' && !slices.Contains(idle, pattern) }
		if len(idle) > 0 && !slices.ContainsFunc(rule.Written, isLive) {
			suspects = append(suspects, deadRule(p, rule, idle))
			samples = append(samples, rule.Samples())
			continue
		}
		for _, pattern := range idle {
			if p.Lowest == diag.Advice && !isKindOfFile(pattern) || needsEscapes(p, rule, pattern) {
				suspects = append(suspects, idlePattern(p, rule, pattern))
				samples = append(samples, rule.WithScope(pattern).Samples())
			}
		}
	}
	hidden := p.Hidden(slices.Concat(samples...))
	for i, finding := range suspects {
		if !slices.ContainsFunc(samples[i], func(sample string) bool { return hidden[sample] }) {
			p.Report(finding)
		}
	}
}

// isKindOfFile reports whether a pattern is for a usual kind of file in any folder. No move can have outdated it.
func isKindOfFile(pattern string) bool {
	name, isAnywhere := strings.CutPrefix(pattern, "**/")
	return isAnywhere && !strings.Contains(name, "/") && strings.Contains(name, "*") && rules.IsText(name)
}

// soundlyScoped lists the repository's scoped rules, without samples and those that scope-never speaks about.
func soundlyScoped(p *lint.Pass) []*rules.File {
	isError := func(finding diag.Finding) bool { return finding.Level == diag.Error }
	return slices.DeleteFunc(slices.Clone(p.Selected.Files), func(file *rules.File) bool {
		return !file.Scoped || file.NamesOnlyItself() || file.Owner != rules.Team || !p.InRepository(file.Base) ||
			isSample(p, file) ||
			slices.ContainsFunc(headers.Faults(p.Project, file, headers.ScopeNever), isError)
	})
}

func idlePattern(p *lint.Pass, rule *rules.File, pattern string) diag.Finding {
	line := headers.PatternLine(rule, pattern)
	finding := diag.Finding{Path: rule.Path, Line: line, Key: pattern, Level: diag.Advice}
	if needsEscapes(p, rule, pattern) {
		finding.Level = diag.Warning
	}
	finding.Message = fmt.Sprintf("%s matches no file in the repository, so it adds nothing to this rule's scope. %s",
		display.Shorten(pattern, 100), adviceOnPattern(p, rule, pattern))
	return finding
}

func deadRule(p *lint.Pass, rule *rules.File, patterns []string) diag.Finding {
	cause := display.Shorten(patterns[0], 100) + " matches no file in the repository"
	if len(patterns) > 1 {
		cause += ", nor does any other pattern here"
	}
	return diag.Finding{Path: rule.Path, Line: headers.PatternLine(rule, patterns[0]), Message: fmt.Sprintf(
		"%s, so Claude Code does not load this rule (%s). %s",
		cause, display.Count(rule.Tokens, "token"), adviceOnPattern(p, rule, patterns[0]))}
}

func wouldMatch(p *lint.Pass, rule *rules.File, pattern string) bool {
	return len(p.FileList().Idle(rule.WithScope(pattern))) == 0
}

func needsEscapes(p *lint.Pass, rule *rules.File, pattern string) bool {
	escaped := headers.EscapeBrackets(pattern)
	return escaped != pattern && wouldMatch(p, rule, escaped)
}

// adviceOnPattern suggests the pattern with its folder replaced by one that was moved, renamed or mistyped.
func adviceOnPattern(p *lint.Pass, rule *rules.File, pattern string) string {
	const tries = 5
	if needsEscapes(p, rule, pattern) {
		return "Its brackets make a character class. Write " + headers.Quote(headers.EscapeBrackets(pattern)) + "."
	}
	pattern = strings.TrimPrefix(pattern, "/")
	own, _ := fsys.Within(rule.Base, rule.Name)
	if strings.HasPrefix(pattern, ".claude/rules/") && !strings.Contains(pattern, "*") && len(rule.Written) == 1 {
		return "If the rule was renamed and is to name itself, write " + headers.Quote(own) + "."
	}
	if end := strings.LastIndexByte(pattern[:strings.IndexAny(pattern+"*", `*?[{\`)], '/'); end >= 0 {
		near := nearFolders(p, rule, pattern[:end])
		for _, folder := range near[:min(len(near), tries)] {
			if better := headers.EscapeBrackets(folder) + pattern[end:]; wouldMatch(p, rule, better) {
				return "The nearest folder with such files gives " + headers.Quote(better) + "."
			}
		}
	}
	return "Correct it, unless the files are yet to come."
}

// nearFolders lists the folders beneath a rule's base that a name may have meant, the nearest first.
func nearFolders(p *lint.Pass, rule *rules.File, named string) []string {
	base, _ := fsys.Within(p.Root, rule.Base)
	parent, name := path.Split(named)
	var near, namesakes []string
	for folder := range p.FileList().Folders() {
		folder, inside := strings.CutPrefix(folder, strings.TrimPrefix(base+"/", "/"))
		switch dir, other := path.Split(folder); {
		case !inside:
		case other == name:
			namesakes = append(namesakes, folder)
		case dir == parent && (strings.HasPrefix(other, name) || strings.HasPrefix(name, other) || isTypo(other, name)):
			near = append(near, folder)
		}
	}
	// A name that many folders have, such as src, says nothing by itself.
	for _, folder := range namesakes {
		moved := strings.HasSuffix("/"+folder, "/"+named) ||
			strings.HasSuffix(named, "/"+folder) && strings.Contains(folder, "/")
		if len(namesakes) <= 2 || moved || isTypo(folder, named) {
			near = append(near, folder)
		}
	}
	order.Sort(near, func(a, b string) int { return phrase.Distance(a, named) - phrase.Distance(b, named) })
	return near
}

func isTypo(a, b string) bool {
	const edits = 2
	return max(len(a)-len(b), len(b)-len(a)) <= edits && phrase.Distance(a, b) <= min(edits, len(b)-1)
}
