package checks

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/tidwall/gjson"

	"rulekeeper/internal/checks/mentions"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/makefile"
)

var staleCommand = &lint.Check{
	ID:    "stale-command",
	Level: diag.Warning,
	Summary: "A command in backticks or in a shell code block runs a script that no `package.json` in the repository " +
		"has, or a target that no makefile has. It knows npm, pnpm, yarn, bun and make. Examples, and commands for a " +
		"folder that the repository lacks, are left alone. It is only advice in a text that may be written for any " +
		"project: a skill, an agent, or a file with mostly unknown commands and no `package.json` or makefile beside it.",
	Help: "The model runs the command, sees it fail, and then guesses or skips the step. Write the name that it has " +
		"now.",
	Needs: lint.Text | lint.Listing,
	Run:   runStaleCommand,
}

func runStaleCommand(p *lint.Pass) {
	scripts := sync.OnceValue(func() []string { return packageScripts(p) })
	targets := sync.OnceValue(func() []string { return makeTargets(p) })
	for _, s := range ownSubjects(p) {
		d := s.Markdown()
		var gone []diag.Finding
		seen := map[string]bool{}
		for _, command := range mentions.Commands(d) {
			known := scripts
			what := "a script that no package.json"
			if command.IsMake {
				known = targets
				what = "a target that no makefile"
			}
			if seen[command.Written] || known() == nil {
				continue
			}
			seen[command.Written] = true
			isIt := func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, command.Name) }
			if !slices.ContainsFunc(known(), isIt) && !mentions.IsHypothetical(d, command.Range) &&
				!mentions.IsAboutThePast(d, command.Start) && mayBeHere(p, command.Folder) {
				gone = append(gone, diag.Finding{
					Path: s.Path, Line: d.Line(command.Start), Key: command.Written,
					Message: "`" + command.Written + "` runs " + what + " in this repository has, so it will fail. " +
						"Write the name that it has now.",
				})
			}
		}
		for _, finding := range gone {
			if s.Skill != nil || len(gone) > 1 && len(gone)*2 >= len(seen) && !hasManifest(p, s.File.Base) {
				finding.Level = diag.Advice
			}
			p.Report(finding)
		}
	}
}

// mayBeHere reports whether the repository has a folder of the name that a command changes to.
func mayBeHere(p *lint.Pass, folder string) bool {
	name := path.Base(folder)
	return name == "." || name == ".." || name == filepath.Base(p.Root) ||
		slices.ContainsFunc(p.Listed(), func(file string) bool { return strings.Contains("/"+file, "/"+name+"/") })
}

func hasManifest(p *lint.Pass, dir string) bool {
	return exists(p, filepath.Join(dir, "package.json")) || exists(p, filepath.Join(dir, "Makefile"))
}

// packageScripts returns the scripts of all packages, since a text seldom says in which folder a command runs.
// It returns nil if no package has a list of scripts.
func packageScripts(p *lint.Pass) []string {
	var scripts []string
	for _, name := range p.Listed() {
		if name != "package.json" && !strings.HasSuffix(name, "/package.json") {
			continue
		}
		if list := gjson.Get(p.TextAt(filepath.Join(p.Root, name)), "scripts"); list.IsObject() {
			scripts = slices.AppendSeq(append(scripts, "env"), maps.Keys(list.Map())) // npm brings that one itself.
		}
	}
	return scripts
}

// makeTargets returns a glob for each target of all makefiles, or nil if they may have targets that cannot be read.
func makeTargets(p *lint.Pass) []string {
	isUnknown := func(included string) bool {
		return !strings.Contains(included, ".env") && !slices.ContainsFunc(p.Listed(), func(name string) bool {
			return isMakefile(name) && doublestar.MatchUnvalidated(path.Base(included), path.Base(name))
		})
	}
	var targets []string
	for _, name := range p.Listed() {
		if !isMakefile(name) {
			continue
		}
		file := makefile.Parse(p.TextAt(filepath.Join(p.Root, name)))
		if slices.ContainsFunc(file.Includes, isUnknown) {
			return nil
		}
		for _, rule := range file.Rules {
			for _, target := range rule.Targets {
				// What a variable or a pattern stands for is left open.
				if at := strings.IndexAny(target, "$%"); at >= 0 {
					target = target[:at] + "*" + target[strings.LastIndexAny(target, "$%)}")+1:]
				}
				targets = append(targets, target)
			}
		}
	}
	return targets
}

func isMakefile(name string) bool {
	base := path.Base(name)
	return strings.Contains(base, "Makefile") || strings.Contains(base, "makefile") ||
		strings.HasSuffix(base, ".mk") || strings.HasSuffix(base, ".make")
}
