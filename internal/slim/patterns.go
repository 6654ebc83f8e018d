package slim

import (
	"fmt"
	"slices"
	"strings"

	"rulekeeper/internal/checks/headers"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/pattern"
)

// spellPatterns writes the globs that were asked for so that the host reads them as meant. It repairs them in a
// trial rule, as fix would.
func (to *Destination) spellPatterns(trial *rules.Project) error {
	name := to.Show(to.name)
	rule := trial.Find(to.name)
	switch {
	case len(to.Asked.Paths) == 0:
		return nil
	case rule != nil && rule.Kind == rules.Rule:
	case rule != nil && rule.ImportedBy != nil:
		return fmt.Errorf("%s imports %s, so paths would have no effect there; "+
			"remove that import, or choose a new file in .claude/rules/", to.Show(rule.ImportedBy.Name), name)
	default:
		return fmt.Errorf("paths only work in a rule that Claude Code loads, and %s is none; "+
			"choose a file in .claude/rules/", name)
	}
	// The scope that a rule's authors wrote for another tool may have a pattern that does nothing here.
	isNew := func(glob string) bool { return !strings.Contains(to.head()+to.first.head(), glob) }
	isHandedOn := !slices.ContainsFunc(to.Asked.Paths, isNew)
	var repairs []diag.Edit
	for _, fault := range headers.Lint(trial, rule) {
		if len(fault.Edits) == 0 && (fault.Level == diag.Error || !isHandedOn) {
			return fmt.Errorf("the paths for %s would not work: %s", name, fault.Message)
		}
		repairs = append(repairs, fault.Edits...)
	}
	scope := to.Parse(diag.Apply(rule.Text(), repairs)).Scope
	if len(scope.Patterns) == 0 {
		return fmt.Errorf("the paths %q are no scope: with them a rule loads at every start; "+
			"name a folder or a file type, or leave them out", to.Asked.Paths)
	}
	files := to.filesIn(rule.Base)
	for _, glob := range scope.Written {
		key := [2]string{rule.Base, glob}
		if to.spelled[key] == "" {
			to.spelled[key] = to.tieToTop(escapeRoutes(glob, files), rule)
		}
		to.Patterns = append(to.Patterns, to.spelled[key])
	}
	return nil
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
		isNamed := func(file string) bool { return strings.Contains("/"+file, "/"+brackets) }
		if isFolder || brackets != "" && slices.ContainsFunc(files, isNamed) {
			names[i] = headers.EscapeBrackets(brackets) + name[len(brackets):]
		}
	}
	return strings.Join(names, "/")
}

// tieToTop anchors NAME/** if there is another folder of that name, which the host would match as well.
func (to *Destination) tieToTop(glob string, rule *rules.File) string {
	folder, ok := strings.CutSuffix(glob, "/**")
	if !ok || strings.ContainsAny(folder, "/*") || strings.HasPrefix(folder, "!") {
		return glob
	}
	tied := pattern.NewScope("/" + glob)
	var isAtTop, isElsewhere bool
	for name := range to.fileList().Named(rule, pattern.NewScope(glob)) {
		isAtTop = isAtTop || tied.Has(name)
		isElsewhere = isElsewhere || !tied.Has(name)
	}
	if isAtTop && isElsewhere {
		return "/" + glob
	}
	return glob
}
