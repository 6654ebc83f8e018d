package slim

import (
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/edit"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/git"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/rules/pattern"
)

// share keeps personal text where git does not pick it up, and shared text where teammates get it.
// A plan for the whole project adds the lines of .gitignore that this takes. Any other is refused.
func (p *placement) share(ctx context.Context) error {
	var names []string
	for _, source := range p.files {
		for _, name := range pathPrefixes(source.inRepository()) {
			names = AppendNew(names, p.asGitSees(name))
		}
	}
	ignored, err := git.IgnoredSet(ctx, p.Repo(), names)
	for _, to := range p.destinations {
		name := to.inRepository()
		isLocal := strings.HasSuffix(name, ".local.md")
		for _, from := range to.From {
			switch personal := ignored[from.inRepository()]; {
			case personal == ignored[name] || isLocal && !personal:
				if !ignored[name] {
					p.shared = append(p.shared, name)
				}
			case personal && p.whole && isLocal:
				p.addIgnoreLine(".gitignore", "*.local.md")
			case personal:
				return fmt.Errorf("git ignores %s but not %s, so your own text could be committed; "+
					"first add the line /%[2]s to .gitignore or .git/info/exclude", from.inRepository(), name)
			case p.whole && !to.exists:
				p.unignore(name, ignored)
			default:
				return fmt.Errorf("git ignores %s, so teammates would lose the text; choose another file, "+
					"take it out of .gitignore, or end its name in .local.md if you mean that", name)
			}
		}
	}
	return err
}

// unignore lets git see one file. git never looks into an ignored folder, so each on the way is let in and its content
// ignored again. The lines go into the nearest .gitignore, which wins over the others.
func (p *placement) unignore(name string, ignored map[string]bool) {
	p.shared = append(p.shared, name)
	home := ""
	hidden := false
	for _, step := range pathPrefixes(name) {
		hidden = hidden || ignored[p.asGitSees(step)]
		if _, entry := p.Resolve(filepath.Join(p.Root, step, ".gitignore")); !hidden && entry.Type == fsys.Regular {
			home = step + "/"
		}
		line := "/" + pattern.Literal(strings.TrimPrefix(step, home))
		if step == name {
			p.addIgnoreLine(home+".gitignore", "!"+line)
		} else if hidden {
			p.addIgnoreLine(home+".gitignore", "!"+line+"/")
			p.addIgnoreLine(home+".gitignore", line+"/*")
		}
	}
}

// pathPrefixes lists the folders from the top down to a file, and then the file.
func pathPrefixes(name string) []string {
	if dir := path.Dir(name); dir != "." {
		return append(pathPrefixes(dir), name)
	}
	return []string{name}
}

// asGitSees marks a folder that does not exist yet, which git would take for a file.
func (e *Editor) asGitSees(name string) string {
	if _, entry := e.Resolve(filepath.Join(e.Root, name)); entry.Type == fsys.Missing && path.Ext(name) != ".md" {
		return name + "/"
	}
	return name
}

func (p *placement) addIgnoreLine(file, line string) {
	p.ignoreLines[file] = AppendNew(p.ignoreLines[file], line)
}

// ignoreChanges returns the changes that append the lines.
func (p *placement) ignoreChanges() ([]edit.Change, error) {
	var changes []edit.Change
	for _, name := range slices.Sorted(maps.Keys(p.ignoreLines)) {
		file := filepath.Join(p.Root, name)
		before, err := p.readUnlinked(file)
		if err != nil {
			return nil, err
		}
		ending := edit.LineEnding(string(before))
		text := string(before)
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += ending
		}
		text += strings.Join(p.ignoreLines[name], ending) + ending
		changes = append(changes, edit.Change{Path: file, Before: before, After: []byte(text)})
	}
	return changes, nil
}

// IsIgnored reports whether git keeps the file out of the repository that it lies in.
func (s *Source) IsIgnored() bool {
	name := s.inRepository()
	isKnown := lint.IsListed(s.repoFiles, name) || lint.IsBeneathEntry(s.repoFiles, name)
	return s.GitDir != "" && !s.ForEveryProject() && !isKnown
}

// inRepository returns the file's name for git. For a link into dotfiles, that is the name of the link.
func (s *Source) inRepository() string {
	name, _ := fsys.Within(s.Root, s.inProject())
	return name
}
