package slim

import (
	"fmt"
	"slices"
	"strings"

	"rulekeeper/internal/checks/headers"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/pattern"
)

// spellPatterns writes the globs that were asked for so that the host reads them as meant.
// It has the rule model repair them in a trial rule at each destination.
func (s *Source) spellPatterns(all []*Destination) error {
	texts := map[string]string{}
	for _, to := range all {
		if len(to.asked) > 0 {
			texts[to.Path] = frontmatter(to.asked, "\n") + "text"
		}
	}
	if len(texts) == 0 {
		return nil
	}
	trial, err := s.With(texts)
	if err != nil {
		return err
	}
	for _, to := range all {
		if len(to.asked) == 0 {
			continue
		}
		rule := trial.Find(to.name)
		if rule == nil || rule.Kind != rules.Rule {
			return s.notARule(to, rule)
		}
		for _, fault := range headers.Faults(trial, rule) {
			if !fault.Fixable {
				return fmt.Errorf("the paths for %s would not work: %s. %s", s.Show(to.name), fault.Cause, fault.Remedy)
			}
		}
		repaired := headers.Repair(trial, rule, texts[to.Path], func(headers.Effect) bool { return true })
		scope, files := rules.Parse(repaired, s.Tokenizer).Scope, s.filesIn(rule.Base)
		if len(scope.Patterns) == 0 {
			return fmt.Errorf("the paths %q are no scope: with them a rule loads at every start; name a folder or a file type, or leave them out", to.asked)
		}
		for _, pattern := range scope.Written {
			to.Patterns = append(to.Patterns, Anchor(escapeRoutes(pattern, files), files))
		}
	}
	return nil
}

func (s *Source) notARule(to *Destination, file *rules.File) error {
	if file != nil && file.ImportedBy != nil {
		return fmt.Errorf("%s imports %s, so paths would have no effect there; remove that import, or choose a new file in .claude/rules/", s.Show(file.ImportedBy.Name), s.Show(to.name))
	}
	return fmt.Errorf("paths only work in a rule that Claude Code loads, and %s is none; choose a file in .claude/rules/", s.Show(to.name))
}

// escapeRoutes makes a name of [id] where the repair could not see one: behind a wildcard, or yet to be created.
func escapeRoutes(glob string, files []string) string {
	names := strings.Split(glob, "/")
	for i, name := range names {
		if !strings.HasPrefix(name, "[") {
			continue
		}
		brackets := name[:strings.LastIndex(name, "]")+1]
		isFolder := brackets == name && i < len(names)-1 && len(name) > len("[a]") && !strings.Contains(name, "-")
		if isFolder || brackets != "" && slices.ContainsFunc(files, func(file string) bool { return strings.Contains("/"+file, "/"+brackets) }) {
			names[i] = headers.EscapeBrackets(brackets) + name[len(brackets):]
		}
	}
	return strings.Join(names, "/")
}

// Anchor ties NAME/** to the top if there is another folder of that name, which the host would match as well.
func Anchor(glob string, files []string) string {
	folder, ok := strings.CutSuffix(glob, "/**")
	if !ok || strings.ContainsAny(folder, "/*") || strings.HasPrefix(folder, "!") {
		return glob
	}
	loose, anchored := pattern.NewScope(glob), pattern.NewScope("/"+glob)
	if exact := Matching(anchored, files); len(exact) > 0 && len(Matching(loose, files)) > len(exact) {
		return "/" + glob
	}
	return glob
}

// Matching gives the files that a scope covers.
func Matching(scope pattern.Scope, files []string) []string {
	var matching []string
	for _, file := range files {
		if _, ok := scope.Match(file); ok {
			matching = append(matching, file)
		}
	}
	return matching
}

// Literal gives a pattern for a path. The host cannot escape a comma, a brace or a wildcard, so those become ?.
func Literal(path string) string {
	pattern := headers.EscapeBrackets(strings.NewReplacer(",", "?", "{", "?", "}", "?", "*", "?", `\`, "?").Replace(path))
	if strings.HasPrefix(pattern, "#") || strings.HasPrefix(pattern, "!") {
		return `\` + pattern
	}
	return pattern
}

func frontmatter(patterns []string, ending string) string {
	if len(patterns) == 0 {
		return ""
	}
	return "---" + ending + pathsKey(patterns, ending) + "---" + ending + ending
}

func pathsKey(patterns []string, ending string) string {
	key := "paths:" + ending
	for _, pattern := range patterns {
		key += "  - " + headers.Quote(pattern) + ending
	}
	return key
}
