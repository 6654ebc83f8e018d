package rules

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/git"
	"rulekeeper/internal/order"
)

// The hook never walks the repository. It learns from git's index which folders have instructions of their own.

const (
	nestedHomesKey = "nested homes"
	skillHomesKey  = "skill homes"
	gitTimeout     = 2 * time.Second // for the hook, if no start has left an answer
)

// tracked lists the files in git's index that are named like instructions or local settings, and those in a
// subfolder's .claude. Each pattern with a second * costs git a third more time.
func (p *Project) tracked(ctx context.Context) ([]string, error) {
	names := p.store.index.get(func() (names result[[]string]) {
		names.value, names.err = git.TrackedLike(ctx, p.Repo(), "*CLAUDE.md", "*CLAUDE.local.md", "*AGENTS.md",
			"*settings.local.json", "*/.claude", "*/.claude/*")
		return names
	})
	return names.value, names.err
}

// homesAmong lists the folders beneath the launch folder that have rules or skills among some sorted files, which are
// relative to Root.
func (p *Project) homesAmong(names []string) []string {
	var homes []string
	last := ""
	for _, name := range names {
		dir, rest, found := strings.Cut(name+"/", "/.claude/")
		// Git has only the link itself, where one of these folders is one.
		found = found && (rest == "" || strings.HasPrefix(rest, "rules/") || strings.HasPrefix(rest, "skills/"))
		if found && dir != last {
			last = dir
			if home, ok := p.nestedHome(filepath.Join(p.Root, dir, ".claude", "rules")); ok {
				homes = append(homes, home)
			}
		}
	}
	return homes
}

// noteNestedHomes returns the homesAmong the tracked files, and keeps them for lastNestedHomes. Without git's answer,
// the rules known at start still work.
func (p *Project) noteNestedHomes(ctx context.Context) []string {
	tracked, err := p.tracked(ctx)
	homes := p.homesAmong(tracked)
	if err == nil {
		p.noteFolders(nestedHomesKey, homes)
	}
	return homes
}

func (p *Project) noteFolders(key string, folders []string) {
	p.Memo().Put(key, fsys.VersionOfText(""), strings.Join(folders, "\x00"))
}

// notedFolders returns what noteFolders was last given, but only in the hook.
func (p *Project) notedFolders(key string) ([]string, bool) {
	folders, ok := p.Memo().Get(key, fsys.VersionOfText(""))
	return strings.FieldsFunc(folders, func(r rune) bool { return r == 0 }), ok && p.inHook
}

// lastSkillHomes returns the subfolders whose skills may have triggers. The hook goes by those that had some at the
// last start, since many projects hold the skills of others as templates.
func (p *Project) lastSkillHomes() []string {
	if homes, ok := p.notedFolders(skillHomesKey); ok {
		return homes
	}
	return p.lastNestedHomes()
}

// lastNestedHomes is noteNestedHomes, but the hook goes by the answer of the last start. The index changes with every
// commit, and starting git would cost a prompt or a call several times what all the rest does.
func (p *Project) lastNestedHomes() []string {
	if homes, ok := p.notedFolders(nestedHomesKey); ok {
		return homes
	}
	ctx := context.Background() // A command waits for git, since it must not pass over a rule.
	if p.inHook {
		ctx = git.Until(time.Now().Add(gitTimeout))
	}
	return p.noteNestedHomes(ctx)
}

// NestedNames lists the tracked CLAUDE.md and AGENTS.md files that load on demand, and the nested rule folders with a
// final slash. They are written as Show does, shallowest first.
func (p *Project) NestedNames(ctx context.Context) ([]string, error) {
	tracked, err := p.tracked(ctx)
	if err != nil || p.Settings.OnDemandOff {
		return nil, err
	}
	var names []string
	for _, name := range tracked {
		if base := path.Base(name); base != "CLAUDE.md" && base != "AGENTS.md" || strings.Contains(name, ".claude/rules/") {
			continue
		}
		if file := filepath.Join(p.Root, name); p.loadsNested(file) {
			names = append(names, p.Show(file))
		}
	}
	for _, dir := range p.homesAmong(tracked) {
		folder, _ := fsys.Within(p.Root, filepath.Join(dir, ".claude", "rules"))
		if slices.ContainsFunc(tracked, func(name string) bool {
			isRule := strings.HasPrefix(name, folder) && strings.HasSuffix(name, ".md")
			return isRule && p.mayLoad(filepath.Join(p.Root, name), Rule.of(Team, dir))
		}) {
			names = append(names, p.Show(dir)+"/.claude/rules/")
		}
	}
	depth := func(name string) int { return strings.Count(strings.TrimSuffix(name, ".claude/rules/"), "/") }
	order.Sort(names, func(a, b string) int { return cmp.Or(depth(a)-depth(b), cmp.Compare(a, b)) })
	return names, nil
}

// loadsNested reports whether a CLAUDE.md or an AGENTS.md loads with its folder. Only the second needs a parse.
func (p *Project) loadsNested(name string) bool {
	dir, ok := p.nestedHome(name)
	if !ok || filepath.Base(name) == "CLAUDE.md" {
		return ok && p.mayLoad(name, ClaudeMD.of(Team, dir))
	}
	return slices.ContainsFunc(p.scanWithoutRules(dir).files, func(file *File) bool {
		return file.Name == name && file.ImportedBy == nil && indexOf(p.Start, file.Path) < 0
	})
}

// mayLoad reports whether a file has some text, is not turned off and is no start file.
func (p *Project) mayLoad(name string, from origin) bool {
	s := p.newScan(false)
	c := s.candidate(name, from)
	return c.Type == fsys.Regular && c.Size > 0 && s.excludedBy(c) == "" && indexOf(p.Start, c.Real) < 0
}
