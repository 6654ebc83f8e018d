package checks

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/rulemap"
	"rulekeeper/internal/rules"
)

var mapDrift = lint.Check{
	ID:    "map-drift",
	Level: diag.Warning,
	Trigger: "A map or read-first table in a start file misses a scoped rule, or names one that is gone. A list of " +
		"fewer than half the scoped rules is not held to be complete.",
	Advice: "A model that trusts the map does not look further. `rulekeeper map --write` keeps one that `fix`, `move` " +
		"and `split` update.",
	Needs: lint.Text | lint.Neighbours,
	Run:   runMapDrift,
}

// drift is one difference between a map in a start file and the scoped rules.
type drift struct {
	holder  string // The start file's path.
	line    int
	name    string // The name of a rule that is gone, or the path of one that is left out.
	gone    bool
	written bool
}

func (d *drift) fields(c *cache.Codec) {
	cache.String(c, &d.holder)
	cache.Number(c, &d.line)
	cache.String(c, &d.name)
	cache.Bool(c, &d.gone)
	cache.Bool(c, &d.written)
}

func runMapDrift(p *lint.Pass) {
	if !slices.ContainsFunc(p.Selected.Files, func(file *rules.File) bool {
		return file.Scoped || file.AtStart && len(rulemap.TablesIn(p.Project, p.Scoped, file)) > 0
	}) {
		return
	}
	for _, found := range rememberedDrifts(p) {
		holder := p.Find(found.holder)
		finding := diag.Finding{Path: found.holder, Line: found.line, Key: found.name}
		if found.gone {
			if !p.Selected.Has(holder) || namesSomething(p, holder, found.name) {
				continue
			}
			finding.Message = fmt.Sprintf("The map names %s, which is gone, so it sends the model to read nothing.",
				display.Shorten(found.name, 200))
		} else {
			rule := p.Find(found.name)
			if !p.Selected.Has(rule) && !p.Selected.Has(holder) || len(p.SharedAmong([]*rules.File{holder, rule})) < 2 {
				continue
			}
			finding.Key, _ = fsys.Within(p.Root, rule.Path)
			finding.Message = fmt.Sprintf(
				"The map leaves out %s, so a model that goes by it creates that rule's files without it.", p.Show(rule.Name))
		}
		if !found.written {
			finding.Message += " Bring the rows up to date."
		} else if change, err := rulemap.Write(p.Context, p.Project, p.Config.Budget.Map); err == nil && change.Idle() {
			continue // budget.map leaves no room for the rule.
		} else {
			finding.Command = []string{"map", "--write"}
		}
		p.Report(finding)
	}
}

// rememberedDrifts spares the edit of a rule's body a parse of all the start files.
func rememberedDrifts(p *lint.Pass) []drift {
	version := rules.VersionOf(p.Start)
	for _, rule := range p.Scoped {
		version = version.With(uint64(fsys.VersionOfText(rule.Name + rule.Path + strings.Join(rule.Written, "\n"))))
	}
	var found []drift
	fields := func(c *cache.Codec) { cache.Slice(c, &found, func(c *cache.Codec, d *drift) { d.fields(c) }) }
	if data, ok := p.Memo().Get(p.Check.ID, version); !ok || !cache.Decode(data, fields) {
		found = findDrifts(p)
		p.Memo().Put(p.Check.ID, version, cache.Encode(fields))
	}
	return found
}

func findDrifts(p *lint.Pass) []drift {
	trusted := slices.DeleteFunc(slices.Clone(p.Start), func(file *rules.File) bool { return !p.Trusted(file.Path) })
	var found []drift
	var main *rulemap.Table
	listed := map[*rules.File]bool{}
	for _, table := range rulemap.TablesIn(p.Project, p.Scoped, trusted...) {
		if main == nil || table.Written || !main.Written && len(table.Rows) > len(main.Rows) {
			main = &table
		}
		for _, row := range table.Rows {
			if row.Rule != nil {
				listed[row.Rule] = true
			} else if table.Written || isSpeltLikeRules(row, table) {
				gone := drift{holder: table.File.Path, line: row.Line, name: row.Name, gone: true, written: table.Written}
				found = append(found, gone)
			}
		}
	}
	if main == nil {
		return found
	}
	var left []drift
	for _, rule := range p.Scoped {
		belongs := rule.Owner == rules.Team && rule.Base == main.File.Base && (main.Written || rule.ImportedBy == nil)
		if belongs && !listed[rule] && p.Trusted(rule.Path) {
			left = append(left, drift{holder: main.File.Path, line: main.Line, name: rule.Path, written: main.Written})
		}
	}
	// A list of a few among many rules is a choice, not a map.
	if main.Written || len(left) <= len(listed) {
		found = append(found, left...)
	}
	return found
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
	exists := func(path string) bool {
		_, entry := p.Resolve(path)
		return entry.Type != fsys.Missing
	}
	endsInName := func(file *rules.File) bool { return strings.HasSuffix(filepath.ToSlash(file.Name), "/"+name) }
	return strings.ContainsAny(name, "{}$") || slices.ContainsFunc(paths, exists) ||
		slices.ContainsFunc(p.Files(), endsInName)
}
