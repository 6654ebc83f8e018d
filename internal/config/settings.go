package config

import (
	"gopkg.in/yaml.v3"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/tokens"
)

var (
	topKeys      = []string{"budget", "tokenizer", "gate", "checks", "decisions", "guards", "enforced-by"}
	budgetKeys   = []string{"start", "file", "skill", "map", "overrides"}
	overrideKeys = []string{"path", "tokens", "lines"}
	guardKeys    = []string{"inventory", "topic", "structure", "source-lines"}
)

func (d *decoder) config(root *yaml.Node, config *Config) {
	for _, f := range d.fields(field{name: "the file", key: root, value: root}, "key", topKeys) {
		switch f.name {
		case "budget":
			d.budget(f, &config.Budget)
		case "tokenizer":
			choose(d, f, []string{tokens.New.String(), tokens.Old.String()}, &config.Tokenizer)
		case "gate":
			choose(d, f, gateNames, &config.Gate)
		case "checks":
			d.checks(f, config)
		case "decisions":
			d.projectPath(f, &config.Decisions)
		case "guards":
			d.guards(f, &config.Guards)
		case "enforced-by":
			d.enforcedBy(f, config)
		}
	}
}

func (d *decoder) budget(section field, budget *Budget) {
	for _, f := range d.fields(section, "key", budgetKeys) {
		switch f.name {
		case "start":
			d.number(f, &budget.Start)
		case "file":
			d.number(f, &budget.File)
		case "skill":
			d.number(f, &budget.Skill)
		case "map":
			d.number(f, &budget.Map)
		case "overrides":
			budget.Overrides = list(f, d.override)
		}
	}
}

func (d *decoder) override(entry field) (override Override, ok bool) {
	before := len(d.findings)
	for _, f := range d.fields(entry, "key", overrideKeys) {
		switch f.name {
		case "path":
			d.glob(f, &override.Path)
		case "tokens":
			d.number(f, &override.Tokens)
		case "lines":
			d.number(f, &override.Lines)
		}
	}
	ok = override.Path != "" && override.Tokens+override.Lines > 0
	if !ok && len(d.findings) == before {
		d.report(entry.value, "each entry of overrides needs path, and tokens or lines.")
	}
	return override, ok
}

func (d *decoder) checks(section field, config *Config) {
	for _, f := range d.fields(section, "check", d.checkIDs) {
		var level diag.Level
		if choose(d, f, diag.LevelNames, &level) {
			put(&config.Checks, f.name, level)
		}
	}
}

func (d *decoder) guards(section field, guards *Guards) {
	for _, f := range d.fields(section, "guard", guardKeys) {
		switch f.name {
		case "inventory":
			guards.Inventory = list(f, func(entry field) (g Inventory, ok bool) {
				document, files, ok := d.guard(entry, "document", "files", &g.Origin)
				ok = ok && d.projectPath(document, &g.Document) && d.projectGlob(files, &g.Files)
				return g, ok
			})
		case "topic":
			guards.Topic = list(f, func(entry field) (g Topic, ok bool) {
				rule, keywords, ok := d.guard(entry, "rule", "keywords", &g.Origin)
				ok = ok && d.projectPath(rule, &g.Rule) && d.texts(keywords, &g.Keywords)
				return g, ok
			})
		case "structure":
			guards.Structure = list(f, func(entry field) (g Structure, ok bool) {
				files, headings, ok := d.guard(entry, "files", "headings", &g.Origin)
				ok = ok && d.projectGlob(files, &g.Files) && d.texts(headings, &g.Headings)
				return g, ok
			})
		case "source-lines":
			guards.SourceLines = list(f, func(entry field) (g SourceLines, ok bool) {
				files, limit, ok := d.guard(entry, "files", "limit", &g.Origin)
				ok = ok && d.projectGlob(files, &g.Files) && d.number(limit, &g.Limit)
				return g, ok
			})
		}
	}
}

// guard returns the two fields that each kind of guard requires.
func (d *decoder) guard(entry field, firstKey, secondKey string, origin *Origin) (first, second field, ok bool) {
	*origin = Origin{File: d.file, Line: entry.value.Line}
	before := len(d.findings)
	for _, f := range d.fields(entry, "key", []string{firstKey, secondKey}) {
		if f.name == firstKey {
			first = f
		} else {
			second = f
		}
	}
	ok = first.value != nil && second.value != nil
	if !ok && len(d.findings) == before {
		d.report(entry.value, "each entry of %s needs %s and %s.", entry.name, firstKey, secondKey)
	}
	return first, second, ok
}

func (d *decoder) enforcedBy(section field, config *Config) {
	rules := d.mapping(section, func(key *yaml.Node) (rule string, ok bool) {
		ok = d.path(field{name: "a rule of enforced-by", key: key, value: key}, &rule)
		return rule, ok
	})
	for _, f := range rules {
		var commands []string
		if d.texts(field{name: quote(f.name), key: f.key, value: f.value}, &commands) {
			put(&config.EnforcedBy, f.name, commands)
		}
	}
}

func put[V any](into *map[string]V, key string, value V) {
	if *into == nil {
		*into = map[string]V{}
	}
	(*into)[key] = value
}
