package checks

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/lint"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rulemap"
	"rulekeeper/internal/rules"
)

// drift is one difference between a map in a start file and the scoped rules.
type drift struct {
	holder  string // the start file's path
	line    int
	name    string // of a rule that is gone, or the path of one that is left out
	gone    bool
	written bool
}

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

func runMapDrift(p *lint.Pass) {
	maps := newMapFinder(p)
	if !slices.ContainsFunc(p.Selected.Files, func(file *rules.File) bool { return file.Scoped || len(maps.tablesIn(file)) > 0 }) {
		return
	}
	for _, found := range maps.drifts() {
		holder := p.Find(found.holder)
		finding := diag.Finding{Path: found.holder, Line: found.line, Key: found.name}
		if found.gone {
			if !p.Selected.Has(holder) || namesSomething(p, holder, found.name) {
				continue
			}
			finding.Message = fmt.Sprintf("The map names %s, which is gone, so it sends the model to read nothing.", display.Shorten(found.name, 200))
		} else {
			rule := p.Find(found.name)
			if !p.Selected.Has(rule) && (p.Selected.Whole() || !p.Selected.Has(holder)) || len(p.SharedAmong([]*rules.File{holder, rule})) < 2 {
				continue
			}
			finding.Key, _ = fsys.Within(p.Root, rule.Path)
			finding.Message = fmt.Sprintf("The map leaves out %s, so a model that goes by it creates that rule's files without it.", p.Show(rule.Name))
		}
		if !found.written {
			finding.Message += " Bring the rows up to date."
		} else if change, err := rulemap.Write(p.Context, p.Project, p.Config.Budget.Map); err == nil && change.Idle() {
			continue // budget.map leaves no room for the rule
		} else {
			finding.Command = []string{"map", "--write"}
		}
		p.Report(finding)
	}
}

// mapFinder finds the maps of start files. It remembers which have none, so that an edit of one does not read all.
type mapFinder struct {
	*lint.Pass
	scopes fsys.Version // of the scoped rules' names and patterns
	tables map[*rules.File][]rulemap.Table
}

func newMapFinder(p *lint.Pass) mapFinder {
	scopes := fsys.VersionOfText(p.Launch)
	for _, rule := range p.Scoped {
		scopes = scopes.With(uint64(fsys.VersionOfText(rule.Name)), uint64(fsys.VersionOfText(rule.Path)))
		for _, pattern := range rule.Written {
			scopes = scopes.With(uint64(fsys.VersionOfText(pattern)))
		}
	}
	return mapFinder{p, scopes, map[*rules.File][]rulemap.Table{}}
}

func (f mapFinder) tablesIn(file *rules.File) []rulemap.Table {
	if tables, known := f.tables[file]; known || !file.AtStart || file.Foreign {
		return tables
	}
	key, version := "no map:"+file.Path, f.scopes.With(file.Hash)
	if _, none := f.Memo().Get(key, version); none {
		return nil
	}
	alone := *f.Project
	alone.Start = []*rules.File{file}
	if f.tables[file] = rulemap.Tables(&alone); len(f.tables[file]) == 0 {
		f.Memo().Put(key, version, "")
	}
	return f.tables[file]
}

// drifts is remembered for as long as the start files and the scopes stay the same.
func (f mapFinder) drifts() []drift {
	version := f.scopes.With(uint64(rules.VersionOf(f.Start)))
	var found []drift
	fields := func(c *cache.Codec) {
		cache.Slice(c, &found, func(c *cache.Codec, d *drift) {
			cache.String(c, &d.holder)
			cache.Number(c, &d.line)
			cache.String(c, &d.name)
			cache.Bool(c, &d.gone)
			cache.Bool(c, &d.written)
		})
	}
	if data, ok := f.Memo().Get(f.Check.ID, version); !ok || !cache.Decode(data, fields) {
		found = f.compareMaps()
		f.Memo().Put(f.Check.ID, version, cache.Encode(fields))
	}
	return found
}

func (f mapFinder) compareMaps() []drift {
	var tables []rulemap.Table
	for _, file := range f.Start {
		tables = append(tables, f.tablesIn(file)...)
	}
	var found []drift
	listed := map[*rules.File]bool{}
	var main *rulemap.Table
	for i, table := range tables {
		if main == nil || table.Written || !main.Written && len(table.Rows) > len(main.Rows) {
			main = &tables[i]
		}
		for _, row := range table.Rows {
			if row.Rule != nil {
				listed[row.Rule] = true
			} else if table.Written || isSpeltLikeRules(row, table) {
				found = append(found, drift{table.File.Path, row.Line, row.Name, true, table.Written})
			}
		}
	}
	if main == nil {
		return found
	}
	var left []drift
	for _, rule := range f.Scoped {
		if !listed[rule] && rule.Owner == rules.Team && rule.Base == main.File.Base && !rule.Foreign && (main.Written || rule.ImportedBy == nil) {
			left = append(left, drift{main.File.Path, main.Line, rule.Path, false, main.Written})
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
	return strings.Contains(row.Name, ".claude/rules/") ||
		!slices.ContainsFunc(table.Rows, func(other rulemap.Row) bool { return other.Line == row.Line && other.Rule != nil }) &&
			slices.ContainsFunc(table.Rows, func(other rulemap.Row) bool {
				return other.Rule != nil && filepath.Dir(other.Name) == filepath.Dir(row.Name)
			})
}

// namesSomething reports whether a name in a map stands for any file, such as a rule without a scope.
func namesSomething(p *lint.Pass, holder *rules.File, name string) bool {
	name = strings.TrimPrefix(name, "@")
	dotClaude := filepath.Join(holder.Base, ".claude")
	paths := []string{p.ImportPath(holder, rules.Import{Target: name})}
	for _, dir := range []string{holder.Base, dotClaude, filepath.Join(dotClaude, "rules")} {
		paths = append(paths, filepath.Join(dir, name))
	}
	return strings.ContainsAny(name, "{}$") || slices.ContainsFunc(paths, func(path string) bool {
		_, entry := p.Resolve(path)
		return entry.Type != fsys.Missing
	}) || slices.ContainsFunc(p.Files(), func(file *rules.File) bool { return strings.HasSuffix(filepath.ToSlash(file.Name), "/"+name) })
}
