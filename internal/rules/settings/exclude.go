package settings

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules/pattern"
)

// exclude is an entry of claudeMdExcludes. Unlike a rule's patterns, it is a glob over absolute paths and minds case.
type exclude struct {
	globs, except []string // for doublestar, with braces expanded
}

// readExcludes joins the lists of all the files.
func (s *Settings) readExcludes() []exclude {
	var excludes []exclude
	for _, file := range s.Files {
		for _, entry := range file.values["claudeMdExcludes"].Array() {
			excludes = append(excludes, readExclude(s.tree, entry.Str))
		}
	}
	return excludes
}

func readExclude(t fsys.Tree, entry string) exclude {
	entry = strings.ReplaceAll(entry, `\`, "/")
	if rest, ok := strings.CutPrefix(entry, "!"); ok { // This takes nothing back: it excludes everything else.
		return exclude{globs: []string{"**"}, except: excludeGlobs(rest)}
	}
	entry = strings.TrimPrefix(entry, "./")
	if before, rest, ok := strings.Cut(entry, "!("); ok {
		inside, after, _ := strings.Cut(rest, ")")
		except := excludeGlobs(before + "(" + inside + ")*" + after)
		return exclude{globs: excludeGlobs(before + "*" + after), except: except}
	}
	return exclude{globs: append(excludeGlobs(entry), resolvedGlobs(t, entry)...)}
}

// resolvedGlobs reads an absolute entry once more, with the links followed in the folders before its first wildcard.
func resolvedGlobs(t fsys.Tree, entry string) []string {
	fixed := entry
	if at := strings.IndexAny(entry, "*?{["); at >= 0 {
		fixed = entry[:at]
	}
	dir, _ := path.Split(fixed)
	if !filepath.IsAbs(dir) {
		return nil
	}
	return excludeGlobs(filepath.ToSlash(fsys.Child(t.Resolve(filepath.Clean(dir)).Real, entry[len(dir):])))
}

// excludeGlobs expands the braces itself, within a limit, because doublestar would try every combination on each path.
func excludeGlobs(entry string) []string {
	room := pattern.NewBraceRoom()
	entry = strings.ReplaceAll(groupsAsBraces(entry), "[!", `[\!`)
	globs := pattern.ExpandBraces(entry, &room)
	if strings.Contains(entry, "[") { // app/[id] is the folder as well as a class
		literal := strings.NewReplacer("[", `\[`, "]", `\]`).Replace(entry)
		globs = append(globs, pattern.ExpandBraces(literal, &room)...)
	}
	return slices.DeleteFunc(globs, func(glob string) bool { return strings.Contains(glob, "{") })
}

// groupsAsBraces rewrites (a|b), @(a|b) and ?(a|b). Of +(a|b) and *(a|b) it keeps one repeat at most.
func groupsAsBraces(glob string) string {
	var out strings.Builder
	for {
		before, rest, _ := strings.Cut(glob, "(")
		inside, after, closed := strings.Cut(rest, ")")
		if !closed {
			return out.String() + glob
		}
		if last := len(before) - 1; last >= 0 && strings.IndexByte("@+?*", before[last]) >= 0 {
			if before[last] == '?' || before[last] == '*' {
				inside += "|"
			}
			before = before[:last]
		}
		out.WriteString(before + "{" + strings.ReplaceAll(inside, "|", ",") + "}")
		glob = after
	}
}

// Excludes reports whether claudeMdExcludes keeps the file at an absolute path from loading.
func (s *Settings) Excludes(name string) bool {
	matches := func(glob string) bool {
		matched, _ := doublestar.Match(glob, filepath.ToSlash(name))
		return matched
	}
	return slices.ContainsFunc(s.excludes, func(e exclude) bool {
		return slices.ContainsFunc(e.globs, matches) && !slices.ContainsFunc(e.except, matches)
	})
}
