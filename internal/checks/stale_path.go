package checks

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/checks/mentions"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/phrase"
)

var stalePath = &lint.Check{
	ID:    "stale-path",
	Level: diag.Warning,
	Summary: "A relative link, or a path in backticks that starts with one of the repository's folders, names a file " +
		"or a heading that is not there. Examples, placeholders, files that the text says to create and whatever git " +
		"ignores are left alone. Two kinds of path in backticks are often harmless, and so are only advice. One stands in " +
		"a skill or an agent, and is neither the skill's own file nor introduced by a word such as \"see\". The other " +
		"stands in the middle of a sentence that has a condition or an aside, is not English, or mentions a document in " +
		"passing.",
	Help: "The model looks for the file, fails, and then searches or guesses. Write the path that the file has now. " +
		"The finding names the likely one, where a file of that name stands out.",
	Needs:    lint.Text,
	Fallback: true,
	Run:      runStalePath,
	Excuse: func(found lint.Moved) string {
		if found.Gained && found.IsNew() {
			return "only this rule's scope makes one of its names look like a path"
		}
		return ""
	},
}

const (
	sourceFolders phrase.List = "src,lib,app,apps,packages,internal,pkg,cmd,crates"
	// A skill's paths to such files mostly name what it will write.
	documentEndings phrase.List = ".md,.mdx,.txt,.json,.yaml,.yml,.toml,.csv,.html"
	templateEndings phrase.List = ".tmpl,.tpl,.template,.example,.sample,.dist,.in,.j2"
)

// suspect is a mention of something that is not there.
type suspect struct {
	mentions.Path
	in    lint.Subject
	meant string // This is where it would be, relative to Root.
	moved string // This is where it most likely is now, if anywhere.
}

func runStalePath(p *lint.Pass) {
	finder := pathFinder{Pass: p, types: map[string]fsys.EntryType{}, anchors: map[string]*mentions.Anchors{}}
	var suspects []suspect
	for _, s := range ownSubjects(p) {
		suspects = append(suspects, finder.suspectsIn(s)...)
	}
	if len(suspects) == 0 {
		return
	}
	namesakes := p.Ask("namesakes:", meantBy(suspects), findNamesakes)
	var stale []suspect
	for _, s := range suspects {
		others := strings.Split(namesakes[s.meant], "\n")
		// A path may be short for a longer one, as src/index.ts is in a package of a monorepo.
		isShort := !s.IsLink && slices.ContainsFunc(others, func(other string) bool {
			return strings.HasSuffix(other, "/"+strings.Trim(s.Target, "/"))
		})
		s.moved = mentions.MovedTo(path.Clean(s.meant), others)
		if others[0] != inSubmodule && !isShort && levelOf(p, s) >= p.Lowest {
			stale = append(stale, s)
		}
	}
	ignored := p.IgnoredInEveryClone(meantBy(stale)) // This may start git, so it comes last.
	for _, s := range stale {
		if !p.Failed() && !ignored[s.meant] {
			reportStale(p, s)
		}
	}
}

func meantBy(suspects []suspect) (names []string) {
	for _, s := range suspects {
		names = append(names, s.meant)
	}
	return names
}

const inSubmodule = "/"

// findNamesakes answers for each name with its namesakes, one to a line, or with inSubmodule.
func findNamesakes(files, names []string) map[string]string {
	answers := map[string]string{}
	byStem := mentions.Namesakes(files, names)
	for _, name := range names {
		answers[name] = strings.Join(byStem[mentions.Stem(name)], "\n")
		if lint.IsBeneathEntry(files, name) {
			answers[name] = inSubmodule
		}
	}
	return answers
}

func reportStale(p *lint.Pass, s suspect) {
	what := "The path " + s.Target + " names nothing in this repository"
	if s.IsLink {
		what = "The link to " + s.Target + " leads nowhere"
	}
	way := "Write the path that it has now"
	if now := filepath.Join(p.Root, s.moved); s.moved != "" && now != s.in.Path {
		if s.IsLink {
			s.moved = fsys.Relative(filepath.Dir(s.in.Path), now)
		}
		way += ", which may be " + s.moved
	}
	p.Report(diag.Finding{
		Path: s.in.Path, Line: s.in.Markdown().Line(s.Start), Key: s.Target, Subject: s.meant, Level: levelOf(p, s),
		Message: what + ", so the model will look for it in vain. " + way + ".",
	})
}

// levelOf returns advice for a path in backticks of a kind that is too often harmless for a warning.
func levelOf(p *lint.Pass, s suspect) diag.Level {
	d := s.in.Markdown()
	switch {
	case s.IsLink || mentions.IsPointedTo(d, s.Range):
	case s.in.Skill != nil:
		// Skills and agents are often written for any project, and full of sample output.
		if !fsys.Holds(filepath.Dir(s.in.Path), filepath.Join(p.Root, s.meant)) {
			return diag.Advice
		}
	case mentions.OpensEntry(d, s.Range) || path.Base(s.moved) == path.Base(s.meant):
	case mentions.IsInPassing(d, s.Range, documentEndings.Has(path.Ext(s.Target))):
		return diag.Advice
	}
	return p.Check.Level
}

// checkHeading reports a link whose fragment names no heading of a Markdown file, which is given relative to Root.
func (f pathFinder) checkHeading(s lint.Subject, m mentions.Path, name string) {
	if !lint.IsMarkdown(name) {
		return
	}
	if f.anchors[name] == nil {
		f.anchors[name] = mentions.AnchorsOf(f.DocumentAt(filepath.Join(f.Root, name)).Markdown())
	}
	target := f.anchors[name]
	if !target.Lacks(m.Fragment) || mentions.IsPlaceholder(m.Fragment) ||
		!m.IsLink && (!mentions.IsLiteral(m.Fragment, "") || mentions.IsHypothetical(s.Markdown(), m.Range)) {
		return
	}
	way := "Write the heading that the text has now"
	if anchor := target.RenamedTo(m.Fragment); anchor != "" {
		way += ", which may be #" + anchor
	}
	written := m.Target + "#" + m.Fragment
	f.Report(diag.Finding{
		Path: s.Path, Line: s.Markdown().Line(m.Start), Key: written, Subject: name + "#" + m.Fragment,
		Message: "The link to " + written + " names a heading that is not there, so the model will search for it " +
			"in vain. " + way + ".",
	})
}
