package checks

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/display"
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

func mapDrift(p *pass) {
	if !slices.ContainsFunc(p.files, p.bearsOnMaps) {
		return
	}
	for _, found := range p.drifts() {
		holder := p.Find(found.holder)
		finding := Finding{Path: found.holder, Line: found.line, Key: found.name}
		if found.gone {
			if !p.reportsOn(holder) || p.namesSomething(holder, found.name) {
				continue
			}
			finding.Message = fmt.Sprintf("The map names %s, which is gone, so it sends the model to read nothing.", display.Shorten(found.name, 200))
		} else {
			rule := p.Find(found.name)
			if !p.reportsOn(rule) && (p.only == nil || !p.reportsOn(holder)) || len(p.shared([]*rules.File{holder, rule})) < 2 {
				continue
			}
			finding.Key, _ = rules.Within(p.Root, rule.Path)
			finding.Message = fmt.Sprintf("The map leaves out %s, so a model that goes by it creates that rule's files without it.", p.Show(rule.Name))
		}
		if !found.written {
			finding.Message += " Bring the rows up to date."
		} else if change, err := rulemap.Write(p.ctx, p.Project, p.config.Budget.Map); err == nil && change.Idle() {
			continue // budget.map leaves no room for the rule
		} else {
			finding.Command = "rulekeeper map --write"
		}
		p.report(finding)
	}
}

// bearsOnMaps reports whether a file can be in a map, or may hold one.
func (p *pass) bearsOnMaps(file *rules.File) bool {
	if !file.AtStart || file.Foreign {
		return file.Scoped
	}
	text, _ := p.Read(file.Path)
	return strings.Contains(text, "rulekeeper: map") ||
		slices.ContainsFunc(p.Scoped, func(rule *rules.File) bool { return strings.Contains(text, filepath.Base(rule.Name)) })
}

// drifts is remembered for as long as the start files and the scopes stay the same, because it reads every start file.
func (p *pass) drifts() []drift {
	version := cache.VersionOfText(p.Launch)
	for _, file := range p.Files() {
		version = version.With(uint64(cache.VersionOfText(file.Name)), uint64(cache.VersionOfText(file.Path)))
		if file.AtStart {
			version = version.With(file.Hash)
		} else {
			version = version.With(uint64(cache.VersionOfText(strings.Join(file.Written, "\n"))))
		}
	}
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
	if data, ok := p.Memo().Get(p.check.ID, version); !ok || !cache.Decode(data, fields) {
		found = p.compareMaps()
		p.Memo().Put(p.check.ID, version, cache.Encode(fields))
	}
	return found
}

func (p *pass) compareMaps() []drift {
	tables := slices.DeleteFunc(rulemap.Tables(p.Project), func(table rulemap.Table) bool { return table.File.Foreign })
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
	for _, rule := range p.Scoped {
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
func (p *pass) namesSomething(holder *rules.File, name string) bool {
	name = strings.TrimPrefix(name, "@")
	dotClaude := filepath.Join(holder.Base, ".claude")
	paths := []string{p.ImportPath(holder, rules.Import{Target: name})}
	for _, dir := range []string{holder.Base, dotClaude, filepath.Join(dotClaude, "rules")} {
		paths = append(paths, filepath.Join(dir, name))
	}
	return strings.ContainsAny(name, "{}$") || slices.ContainsFunc(paths, func(path string) bool {
		_, entry := p.Resolve(path)
		return entry.Type != rules.Missing
	}) || slices.ContainsFunc(p.Files(), func(file *rules.File) bool { return strings.HasSuffix(filepath.ToSlash(file.Name), "/"+name) })
}
