package checks

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"rulekeeper/internal/checks/mentions"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules"
)

// pathFinder looks for the paths that texts name, and asks the disk about each once.
type pathFinder struct {
	*lint.Pass
	types   map[string]fsys.EntryType
	anchors map[string]*mentions.Anchors
}

// suspectsIn returns the mentions of what is not there, and reports the links to headings that are not.
func (f pathFinder) suspectsIn(s lint.Subject) []suspect {
	var suspects []suspect
	d := s.Markdown()
	name, _ := fsys.Within(f.Root, s.Path)
	dir := path.Dir(name)
	bases := f.basesOf(s, dir)
	settled := map[string]bool{}
	for _, m := range mentions.Paths(d) {
		if settled[m.Target] {
			continue
		}
		meant := name
		missing := false
		if m.Target != "" {
			meant, missing = f.find(m, bases)
		}
		switch {
		case !missing && meant != "" && m.Fragment != "" && !settled[m.Target+"#"+m.Fragment]:
			settled[m.Target+"#"+m.Fragment] = true
			f.checkHeading(s, m, meant)
		case !missing || mentions.IsPlaceholder(f.missingPart(meant)) || mentions.IsGenerated(m.Target):
		case !m.IsLink && (!f.isDefinite(s, m, meant, dir) || f.isOfAnotherLayout(meant)) || f.hasStandIn(meant):
		case !m.IsLink && mentions.IsHypothetical(d, m.Range):
			settled[m.Target] = true // Once a text has said to create a file, it may go on to use it.
		case m.IsLink || !mentions.IsAboutThePast(d, m.Start):
			settled[m.Target] = true
			real, _ := f.Resolve(filepath.Join(f.Root, meant))
			if resolved, inside := fsys.Within(f.Root, real); inside {
				if path.Ext(resolved) == "" {
					resolved += "/" // Otherwise git's patterns for folders would not match.
				}
				suspects = append(suspects, suspect{Path: m, in: s, meant: resolved})
			}
		}
	}
	return suspects
}

// basesOf lists the folders that a text's paths may be relative to: its own first, then those around it and its scope.
func (f pathFinder) basesOf(s lint.Subject, dir string) []string {
	var bases []string
	add := func(dir string) {
		for ; !slices.Contains(bases, dir); dir = path.Dir(dir) {
			bases = append(bases, dir)
		}
	}
	add(dir)
	launch, _ := fsys.Within(f.Root, f.Launch)
	add(path.Clean(launch))
	if s.File == nil {
		return bases
	}
	if name, inside := fsys.Within(f.Root, s.File.Name); inside {
		add(path.Dir(name))
	}
	if base, inside := fsys.Within(f.Root, s.File.Base); inside {
		for _, pattern := range s.Patterns {
			folder, _ := doublestar.SplitPattern(strings.TrimPrefix(pattern.Line, "/") + "/*")
			folder = path.Join(base, folder)
			if filepath.IsLocal(folder) {
				add(folder)
			}
		}
	}
	return bases
}

func (f pathFinder) typeOf(name string) fsys.EntryType {
	kind, known := f.types[name]
	if !known {
		if parent := path.Dir(name); (parent == "." || f.typeOf(parent) == fsys.Folder) && f.mayHave(name) {
			_, entry := f.Resolve(filepath.Join(f.Root, name))
			kind = entry.Type
		}
		f.types[name] = kind
	}
	return kind
}

// mayHave is false for what the repository's view lacks, so that a private file excuses nothing.
func (f pathFinder) mayHave(name string) bool {
	files := f.Listed()
	first, _ := slices.BinarySearch(files, name+"/")
	isFolder := name == "." || first < len(files) && strings.HasPrefix(files[first], name+"/")
	return f.View == rules.Machine || isFolder || lint.IsListed(files, name) || lint.IsBeneathEntry(files, name)
}

// find returns where a mention is, or else where it would be if it points into the repository.
func (f pathFinder) find(m mentions.Path, bases []string) (meant string, missing bool) {
	target, rooted := strings.CutPrefix(m.Target, "/")
	if m.IsLink && !rooted {
		meant = path.Join(bases[0], target)
		if !filepath.IsLocal(meant) {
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
			return name, false
		}
		if meant == "" && f.typeOf(path.Join(base, first)) == fsys.Folder {
			meant = name
		}
	}
	// A link from the root without an extension is a page of a site.
	return meant, meant != "" && (!rooted || path.Ext(target) != "")
}

// missingPart returns a name without the folders that exist, whose names are no placeholders.
func (f pathFinder) missingPart(meant string) string {
	dir := path.Dir(meant)
	for dir != "." && f.typeOf(dir) != fsys.Folder {
		dir = path.Dir(dir)
	}
	return strings.TrimPrefix(meant, dir+"/")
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
	names, _ := f.Source().List(real)
	return slices.ContainsFunc(names, func(other string) bool {
		rest, ok := strings.CutPrefix(other, strings.TrimSuffix(start, ending))
		if !ok || !exists(f.Pass, filepath.Join(real, other)) {
			return false
		}
		if ending == "" {
			return strings.IndexAny(rest, "._-") == 0
		}
		return ending == ".js" && (rest == ".ts" || rest == ".tsx") ||
			strings.Contains(rest, ending) && templateEndings.Has(strings.Replace(rest, ending, "", 1))
	})
}

// isOfAnotherLayout reports whether so many of a path's folders are missing that it was written for another project.
func (f pathFinder) isOfAnotherLayout(name string) bool {
	return f.typeOf(path.Dir(path.Dir(path.Dir(name)))) == fsys.Missing && strings.Count(name, "/") > 3
}

// isDefinite reports whether a code span can only mean something that this repository ought to have.
func (f pathFinder) isDefinite(s lint.Subject, m mentions.Path, meant, dir string) bool {
	first, _, _ := strings.Cut(m.Target, "/")
	ending := path.Ext(m.Target)
	isFile := mentions.IsFileName(m.Target)
	besideOthers := f.typeOf(path.Dir(meant)) == fsys.Folder
	switch {
	case s.Skill != nil && s.Skill.Kind == rules.SkillFolder && strings.HasPrefix(meant, dir+"/"):
		return isFile
	case s.Skill != nil:
		isPointedTo := path.Dir(m.Target) == "docs" && mentions.IsPointedTo(s.Markdown(), m.Range)
		return isFile && besideOthers && first[0] != '.' && (!documentEndings.Has(ending) || isPointedTo)
	case first == "..":
		return besideOthers
	case first[0] == '.':
		// Tools keep their state in hidden folders, and Claude Code's own files are often named in general.
		isShared := first == ".github" || first == ".claude" && strings.Count(m.Target, "/") > 1 && ending != ".json"
		return isFile && besideOthers && (isShared || phrase.List(".sh,.py,.js,.ts").Has(ending))
	case isFile:
		// A document in a folder that is missing too is mostly one that the team has yet to write.
		return besideOthers || ending != ".md" || (sourceFolders + ",docs,doc").Has(first)
	}
	// Git keeps no empty folder, and without an extension it may as well be a branch or a route: docs/typo, api/users.
	isKept := sourceFolders.Has(first) ||
		strings.HasSuffix(m.Target, "/") && phrase.List("docs,test,tests,scripts").Has(first)
	return besideOthers && isKept && !strings.Contains(path.Base(m.Target), ".")
}
