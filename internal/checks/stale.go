package checks

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/lint"

	"github.com/bmatcuk/doublestar/v4"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/rules"
)

const (
	// Instructions beneath these folders are about another project than the one they lie in.
	sampleFolders = "template templates fixture fixtures __fixtures__ testdata golden scaffold scaffolds"
	sourceFolders = "src lib app apps packages internal pkg cmd crates"
	// A skill's paths to such files mostly name what it will write.
	documentEndings = ".md .mdx .txt .json .yaml .yml .toml .csv .html"
	templateEndings = ".tmpl .tpl .template .example .sample .dist .in .j2"
)

// suspect is a mention of something that is not there.
type suspect struct {
	mention
	in    subject
	meant string // where it would be, relative to Root
}

// pathFinder looks for the paths that texts name, and asks the disk about each once.
type pathFinder struct {
	*lint.Pass
	types map[string]fsys.EntryType
}

var stalePath = lint.Check{
	ID:    "stale-path",
	Level: diag.Warning,
	Trigger: "A relative link, or a path or script in backticks that starts with one of the repository's folders, " +
		"names nothing. Examples, placeholders, files that the text says to create and whatever git ignores are " +
		"left alone, and so is what `import-broken`, `map-drift` or `inventory` reports on that line.",
	Advice:   "The model looks for the file, fails, and then searches or guesses. Write the path that the file has now.",
	Needs:    lint.Text,
	Fallback: true,
	Run:      runStalePath,
}

func runStalePath(p *lint.Pass) {
	finder := pathFinder{p, map[string]fsys.EntryType{}}
	var suspects []suspect
	for _, s := range markdownSubjects(p) {
		name, inside := fsys.Within(p.Root, s.path)
		if inside && (s.file == nil || s.file.Owner == rules.Team) && !isSample(p, s) {
			suspects = append(suspects, finder.suspectsIn(s, path.Dir(name))...)
		}
	}
	for _, stale := range unexcused(p, suspects) {
		what := "The path %s names nothing in this repository"
		if stale.isLink {
			what = "The link to %s leads nowhere"
		}
		p.Report(diag.Finding{Path: stale.in.path, Line: lineNumber(stale.in.text, stale.Start), Key: stale.target,
			Message: fmt.Sprintf(what+", so the model will look for it in vain. Write the path that it has now.", stale.target)})
	}
}

func isSample(p *lint.Pass, s subject) bool {
	if s.file == nil {
		return false
	}
	name, _ := fsys.Within(p.Launch, s.file.Base)
	folders := strings.Split(name, "/")
	// src/templates/CLAUDE.md is about the templates; tests/fixtures/shop/CLAUDE.md is one of the fixtures.
	return slices.ContainsFunc(folders[:len(folders)-1], func(folder string) bool { return isAnyOf(folder, sampleFolders) })
}

func (f pathFinder) suspectsIn(s subject, dir string) []suspect {
	mentions := mentionsIn(s)
	if len(mentions) == 0 {
		return nil
	}
	var suspects []suspect
	var sections *sectionParser
	bases, settled := f.basesOf(s, dir), map[string]bool{}
	for _, m := range mentions {
		if settled[m.target] {
			continue
		}
		meant, missing := f.missing(m, bases)
		if !missing || isPlaceholder(m.target) || isGenerated(m.target) {
			continue
		}
		if !m.isLink && (!f.isDefinite(s, m, meant, dir) || f.isOfAnotherLayout(meant)) || f.hasStandIn(meant) {
			continue
		}
		// Once a text has said to create a file, it may go on to use it.
		if !m.isLink && isHypothetical(s.text, m) {
			settled[m.target] = true
			continue
		}
		if sections == nil {
			sections = &sectionParser{subject: s, headings: scanHeadings(s.text, s.BodyOffset)}
		}
		if section, at := sections.around(m.Range); isMarkedUp(section, mention{at, m.target, m.isLink}) && (m.isLink || !isAboutThePast(section)) {
			settled[m.target], suspects = true, append(suspects, suspect{m, s, meant})
		}
	}
	return suspects
}

// basesOf lists the folders that a text's paths may be relative to: its own first, then those around it and its scope.
func (f pathFinder) basesOf(s subject, dir string) []string {
	var bases []string
	add := func(dir string) {
		for ; !slices.Contains(bases, dir); dir = path.Dir(dir) {
			bases = append(bases, dir)
		}
	}
	add(dir)
	launch, _ := fsys.Within(f.Root, f.Launch)
	add(path.Clean(launch))
	if s.file == nil {
		return bases
	}
	if name, inside := fsys.Within(f.Root, s.file.Name); inside {
		add(path.Dir(name))
	}
	if base, inside := fsys.Within(f.Root, s.file.Base); inside {
		for _, pattern := range s.Patterns {
			folder, _ := doublestar.SplitPattern(strings.TrimPrefix(pattern.Line, "/") + "/*")
			if folder = path.Join(base, folder); filepath.IsLocal(folder) {
				add(folder)
			}
		}
	}
	return bases
}

func (f pathFinder) typeOf(name string) fsys.EntryType {
	kind, known := f.types[name]
	if !known {
		if parent := path.Dir(name); parent == "." || f.typeOf(parent) == fsys.Folder {
			_, entry := f.Resolve(filepath.Join(f.Root, name))
			kind = entry.Type
		}
		f.types[name] = kind
	}
	return kind
}

// missing reports whether a mention points into the repository and is found from none of the bases.
func (f pathFinder) missing(m mention, bases []string) (meant string, missing bool) {
	target, rooted := strings.CutPrefix(m.target, "/")
	if m.isLink && !rooted {
		if meant = path.Join(bases[0], target); !filepath.IsLocal(meant) {
			return "", false
		}
	}
	first, _, _ := strings.Cut(target, "/")
	for _, base := range bases {
		if first != ".." && f.typeOf(path.Join(base, first)) == fsys.Missing {
			continue
		}
		name := path.Join(base, target)
		if !filepath.IsLocal(name) {
			continue
		}
		if f.typeOf(name) != fsys.Missing {
			return "", false
		}
		if meant == "" && f.typeOf(path.Join(base, first)) == fsys.Folder {
			meant = name
		}
	}
	// A link from the root without an extension is a page of a site.
	return meant, meant != "" && (!rooted || path.Ext(target) != "")
}

// hasStandIn reports whether a file beside it is what a name stands for: the name with an extension, the numbered
// document in full, the TypeScript that an import spells .js, or the template from which it is made.
func (f pathFinder) hasStandIn(name string) bool {
	dir, start := path.Split(name)
	if f.typeOf(path.Clean(dir)) != fsys.Folder {
		return false
	}
	real, _ := f.Resolve(filepath.Join(f.Root, dir))
	if !f.InRepository(real) {
		return true
	}
	ending := path.Ext(start)
	names, _ := fsys.Disk{}.List(real)
	return slices.ContainsFunc(names, func(other string) bool {
		rest, ok := strings.CutPrefix(other, strings.TrimSuffix(start, ending))
		if !ok || ending == "" {
			return ok && rest != "" && strings.IndexByte("._-", rest[0]) >= 0
		}
		return ending == ".js" && isAnyOf(rest, ".ts .tsx") || strings.Contains(rest, ending) && isAnyOf(strings.Replace(rest, ending, "", 1), templateEndings)
	})
}

// isOfAnotherLayout reports whether so many of a path's folders are missing that it was written for another project.
func (f pathFinder) isOfAnotherLayout(name string) bool {
	return f.typeOf(path.Dir(path.Dir(path.Dir(name)))) == fsys.Missing && strings.Count(name, "/") > 3
}

// isDefinite reports whether a code span can only mean something that this repository ought to have.
func (f pathFinder) isDefinite(s subject, m mention, meant, dir string) bool {
	first, _, _ := strings.Cut(m.target, "/")
	ending := path.Ext(m.target)
	// Neither pkg/store.Open, nor a hidden folder, nor api/v1.2.
	isFile := len(ending) > 1 && ending == strings.ToLower(ending) && ending != path.Base(m.target) && ending[1] > '9'
	besideOthers := f.typeOf(path.Dir(meant)) == fsys.Folder
	switch {
	case s.skill != nil && s.skill.Kind == rules.SkillFolder && strings.HasPrefix(meant, dir+"/"):
		return isFile
	case s.skill != nil:
		return isFile && besideOthers && first[0] != '.' && (!isAnyOf(ending, documentEndings) || path.Dir(m.target) == "docs" && isPointedTo(s.text, m))
	case first == "..":
		return besideOthers
	case first[0] == '.':
		// Tools keep their state in hidden folders, and Claude Code's own files are often named in general.
		isShared := first == ".github" || first == ".claude" && strings.Count(m.target, "/") > 1 && ending != ".json"
		return isFile && besideOthers && (isShared || isAnyOf(ending, ".sh .py .js .ts"))
	case isFile:
		// A document in a folder that is missing too is mostly one that the team has yet to write.
		return besideOthers || ending != ".md" || isAnyOf(first, sourceFolders+" docs doc")
	}
	// Git keeps no empty folder, and without an extension it may as well be a branch or a route: docs/typo, api/users.
	isKept := isAnyOf(first, sourceFolders) || strings.HasSuffix(m.target, "/") && isAnyOf(first, "docs test tests scripts")
	return besideOthers && isKept && !strings.Contains(path.Base(m.target), ".")
}

// isMarkedUp confirms that the parser, too, takes a mention for a link or a code span.
func isMarkedUp(outline *markdown.Document, m mention) bool {
	if m.isLink {
		return len(markdown.Within(outline.Links, m.Range)) > 0
	}
	// As the text of a link, it is judged by where the link leads.
	return len(markdown.Within(outline.CodeSpans, markdown.Range{Start: m.Start - 1, End: m.Start})) > 0 && !strings.HasPrefix(outline.Text[m.End:], "`](")
}
