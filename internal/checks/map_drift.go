package checks

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/rulemap"
	"rulekeeper/internal/rules"
)

var mapDrift = &lint.Check{
	ID:    "map-drift",
	Level: diag.Warning,
	Summary: "A start file lists the rules, but misses one that has `paths:` or names one that is gone. A list of " +
		"fewer than half of them, or of further reading, is left alone. If the list gives no patterns, a missing " +
		"rule is advice.",
	Help: "A model that trusts such a map does not look further. `rulekeeper map --write` writes one that " +
		"rulekeeper's own edits keep up to date.",
	Needs: lint.Text | lint.Neighbours,
	Run:   runMapDrift,
}

func runMapDrift(p *lint.Pass) {
	start := slices.DeleteFunc(slices.Clone(p.Selected.Files), func(file *rules.File) bool { return !file.AtStart })
	// Rules without a scope count too, so that a dead row is the same finding before and after they gain one.
	all := slices.Concat(p.Scoped, slices.DeleteFunc(slices.Clone(p.Start), func(file *rules.File) bool {
		return file.Scoped || !file.IsRule()
	}))
	// If writing it would change nothing, budget.map leaves no room for the rule.
	isOutdated := sync.OnceValue(func() bool {
		change, err := rulemap.Write(p.Context, p.Project, nil, p.Config.Budget.Map, "")
		return err != nil || !change.IsNoop()
	})
	for _, table := range rulemap.Tables(p.Project, all, start) {
		for _, row := range table.Rows {
			if row.Rule == nil && !row.IsLabel && (table.Written || isSpeltLikeRules(row, table)) &&
				!namesSomething(p, table.File, row.Name) {
				reportDrift(p, table, isOutdated, diag.Finding{Line: row.Line, Key: row.Name, Message: fmt.Sprintf(
					"The map names %s, which is gone, so it sends the model to read nothing.", display.Shorten(row.Name, 200))})
			}
		}
	}
	isScoped := func(file *rules.File) bool { return file.Scoped }
	if !slices.ContainsFunc(p.Selected.Files, isScoped) && len(rulemap.Tables(p.Project, p.Scoped, start)) == 0 {
		return
	}
	// Remembering that no rule is left out spares the edit of a rule's body a parse of all the start files.
	version := rules.VersionOf(p.Start)
	for _, rule := range p.Scoped {
		version = version.With(uint64(fsys.VersionOfText(rule.Name + rule.Path + strings.Join(rule.Written, "\n"))))
	}
	if _, complete := p.Memo().Get(p.Check.ID, version); !complete && reportLeftOut(p, isOutdated) == 0 {
		p.Memo().Put(p.Check.ID, version, "")
	}
}

// reportLeftOut returns how many rules the maps lack, whether or not they are reported.
func reportLeftOut(p *lint.Pass, isOutdated func() bool) int {
	trusted := slices.DeleteFunc(slices.Clone(p.Start), func(file *rules.File) bool { return !p.Trusted(file.Path) })
	var main rulemap.Table
	listed := map[*rules.File]bool{}
	for _, table := range rulemap.Tables(p.Project, p.Scoped, trusted) {
		if table.Written || !main.Written && len(table.Rows) > len(main.Rows) {
			main = table
		}
		for _, row := range table.Rows {
			listed[row.Rule] = true
		}
	}
	delete(listed, nil)
	left := slices.DeleteFunc(slices.Clone(p.Scoped), func(rule *rules.File) bool {
		return main.File == nil || listed[rule] || rule.Owner != rules.Team || rule.Base != main.File.Base ||
			!main.Written && (rule.ImportedBy != nil || rule.NamesOnlyItself()) || !p.Trusted(rule.Path)
	})
	// A list of a few among many rules is a choice, not a map.
	if !main.Written && len(left) > len(listed) {
		return 0
	}
	for _, rule := range left {
		if (p.Selected.Has(rule) || p.Selected.Has(main.File)) && p.IsShared(main.File) && p.IsShared(rule) {
			key, _ := fsys.Within(p.Root, rule.Path)
			finding := diag.Finding{Line: main.Line, Key: key, Message: fmt.Sprintf(
				"The map leaves out %s, so a model that goes by it creates that rule's files without it.",
				p.Show(rule.Name))}
			if main.Loose {
				finding.Level = diag.Advice
			}
			reportDrift(p, main, isOutdated, finding)
		}
	}
	return len(left)
}

func reportDrift(p *lint.Pass, table rulemap.Table, isOutdated func() bool, finding diag.Finding) {
	finding.Path = table.File.Path
	if !table.Written {
		finding.Message += " Bring the rows up to date."
		p.Report(finding)
		return
	}
	if isOutdated() {
		finding.Command = []string{"map", "--write"}
		p.Report(finding)
	}
}

// isSpeltLikeRules tells a rule's name from a document that a row mentions as well.
func isSpeltLikeRules(row rulemap.Row, table rulemap.Table) bool {
	live := slices.DeleteFunc(slices.Clone(table.Rows), func(other rulemap.Row) bool { return other.Rule == nil })
	sharesLine := func(other rulemap.Row) bool { return other.Line == row.Line }
	sharesFolder := func(other rulemap.Row) bool { return filepath.Dir(other.Name) == filepath.Dir(row.Name) }
	return strings.Contains(row.Name, ".claude/rules/") ||
		!slices.ContainsFunc(live, sharesLine) && slices.ContainsFunc(live, sharesFolder)
}

// namesSomething reports whether a name in a map stands for any file, such as a rule without a scope.
func namesSomething(p *lint.Pass, holder *rules.File, name string) bool {
	name = strings.TrimPrefix(name, "@")
	paths := []string{p.ImportPath(holder, rules.Import{Target: name})}
	for _, dir := range []string{".", ".claude", ".claude/rules"} {
		paths = append(paths, filepath.Join(holder.Base, dir, name))
	}
	endsInName := func(file *rules.File) bool { return strings.HasSuffix(filepath.ToSlash(file.Name), "/"+name) }
	// What lies outside the repository may be there on another machine.
	mayExist := func(path string) bool { return !p.InRepository(path) || exists(p, path) }
	return strings.ContainsAny(name, "{}$") || slices.ContainsFunc(paths, mayExist) ||
		slices.ContainsFunc(p.Files(), endsInName)
}
