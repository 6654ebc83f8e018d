package slim

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"rulekeeper/internal/rules"
)

// Spell writes globs as people type them so that the host reads them as meant. files are relative to base.
func Spell(globs []string, base string, files []string) ([]string, error) {
	var patterns []string
	for _, glob := range rules.NewScope(globs...).Written {
		glob, negated := strings.CutPrefix(glob, "!")
		pattern := anchor(escapeBrackets(withSlashes(glob), files), base, files)
		if slices.Contains(strings.Split(pattern, "/"), "..") || strings.HasPrefix(pattern, "~") {
			return nil, fmt.Errorf("the pattern %q leaves the folder that holds .claude, so Claude Code would never match it", glob)
		}
		if negated {
			pattern = "!" + pattern
		}
		patterns = append(patterns, pattern)
	}
	scope := rules.NewScope(patterns...)
	for _, pattern := range scope.Patterns {
		if pattern.Void() {
			return nil, fmt.Errorf("Claude Code cannot read the pattern %q", scope.Written[pattern.Source])
		}
	}
	if len(globs) > 0 && !slices.ContainsFunc(scope.Patterns, func(pattern rules.Pattern) bool { return !pattern.Negated }) {
		return nil, fmt.Errorf("the paths %q are no scope: they stand for every file or for none", globs)
	}
	return patterns, nil
}

// withSlashes replaces the backslashes that separate folders, and keeps those that escape.
func withSlashes(glob string) string {
	spelled := []byte(glob)
	for i, c := range spelled {
		if c == '\\' && (i+1 == len(spelled) || !strings.ContainsRune("[]()!# ", rune(spelled[i+1]))) {
			spelled[i] = '/'
		}
	}
	return string(spelled)
}

// escapeBrackets makes a name of [id], which is otherwise one of the letters i and d.
func escapeBrackets(glob string, files []string) string {
	names := strings.Split(glob, "/")
	for i, name := range names {
		first, last := strings.Index(name, "["), strings.LastIndex(name, "]")
		if first < 0 || last < first || strings.Contains(name, `\`) {
			continue
		}
		brackets := name[first : last+1]
		routeFolder := brackets == name && len(name) > len("[a]") && i < len(names)-1 && !strings.Contains(name, "-")
		if routeFolder || slices.ContainsFunc(files, func(file string) bool { return strings.Contains(file, "/"+name[:last+1]) || strings.HasPrefix(file, name[:last+1]) }) {
			names[i] = name[:first] + Literal(brackets) + name[last+1:]
		}
	}
	return strings.Join(names, "/")
}

// anchor ties a pattern to base where the host would otherwise match it deeper down as well, or not at all.
func anchor(glob, base string, files []string) string {
	if rest, ok := strings.CutPrefix(glob, filepath.ToSlash(base)+"/"); ok {
		return "/" + rest
	}
	if rest, ok := strings.CutPrefix(glob, "./"); ok {
		return "/" + rest
	}
	folder, ok := strings.CutSuffix(glob, "/**")
	if !ok || strings.ContainsAny(folder, "/*") {
		return glob
	}
	loose, anchored := rules.NewScope(glob), rules.NewScope("/"+glob)
	if exact := Matching(anchored, files); len(exact) > 0 && len(Matching(loose, files)) > len(exact) {
		return "/" + glob
	}
	return glob
}

// Matching gives the files that a scope covers.
func Matching(scope rules.Scope, files []string) []string {
	var matching []string
	for _, file := range files {
		if _, ok := scope.Match(file); ok {
			matching = append(matching, file)
		}
	}
	return matching
}

// Literal gives a pattern for a path. The host cannot escape a comma, a brace or a wildcard, so those become ?.
func Literal(path string) string {
	pattern := strings.NewReplacer("[", `\[`, "]", `\]`, ",", "?", "{", "?", "}", "?", "*", "?", `\`, "?").Replace(path)
	if strings.HasPrefix(pattern, "#") || strings.HasPrefix(pattern, "!") {
		return `\` + pattern
	}
	return pattern
}

func frontmatter(patterns []string, ending string) string {
	if len(patterns) == 0 {
		return ""
	}
	return "---" + ending + pathsKey(patterns, ending) + "---" + ending + ending
}

func pathsKey(patterns []string, ending string) string {
	key := "paths:" + ending
	for _, pattern := range patterns {
		key += "  - " + strconv.Quote(pattern) + ending
	}
	return key
}
