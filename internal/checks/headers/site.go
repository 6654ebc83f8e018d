package headers

import (
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/pattern"
)

// site is where a rule lies. Some patterns are wrong only there.
type site struct {
	project *rules.Project
	file    *rules.File
}

func siteOf(p *rules.Project, file *rules.File) *site { return &site{p, file} }

func (s *site) exists(relative string) bool {
	_, entry := s.project.Resolve(filepath.Join(s.file.Base, relative))
	return entry.Type != fsys.Missing
}

func (s *site) misspelling(pattern string) misspelling {
	glob := strings.TrimPrefix(pattern, "!")
	if s == nil || glob == "" {
		return misspelling{}
	}
	found := s.fullPath(glob)
	if found.cause == "" && strings.Contains(glob, "[") {
		found = s.bracketedName(glob)
	}
	if found.better != "" {
		found.better = pattern[:len(pattern)-len(glob)] + found.better
	}
	return found
}

// fullPath tells a path of the machine from a pattern that a leading slash anchors.
func (s *site) fullPath(glob string) misspelling {
	if rest, ok := strings.CutPrefix(glob, "~/"); ok && s.project.Home != "" {
		glob = filepath.ToSlash(s.project.Home) + "/" + rest
	}
	if glob[0] != '/' && !filepath.IsAbs(glob) {
		return misspelling{}
	}
	found := misspelling{cause: "is a full path", remedy: relativeRemedy}
	if s.file.Owner != rules.Team {
		found.remedy = "Write it relative to the folder where Claude Code is launched."
	}
	names := strings.Split(strings.TrimPrefix(glob, "/"), "/")
	rest, inside := fsys.Within(s.file.Base, filepath.FromSlash(glob))
	elsewhere := len(names) > 3 && (names[0] == "home" || names[0] == "Users") && !strings.Contains(names[1], "*")
	if !inside && !elsewhere || s.exists(names[0]) {
		return misspelling{}
	}
	// A user's rule serves every project, so the same pattern without the folder would mean more.
	if inside && rest != "" && s.file.Owner == rules.Team {
		found.better = fromTop(rest)
	}
	return found
}

// bracketedName finds a name such as [id] that exists, and that the host takes for a character class.
func (s *site) bracketedName(glob string) misspelling {
	for _, pattern := range pattern.NewScope(glob).Patterns {
		names := strings.Split(pattern.Line, "/")
		last := slices.IndexFunc(names, func(name string) bool {
			return strings.Contains(strings.ReplaceAll(name, `\[`, ""), "[") && !strings.Contains(name, "[[]")
		})
		literal := strings.ReplaceAll(strings.Join(names[:last+1], "/"), `\`, "")
		if last >= 0 && !strings.Contains(literal, "*") && !slices.Contains(names, "..") && s.exists(literal) {
			name := strings.ReplaceAll(names[last], `\`, "")
			return misspelling{
				cause:  "has " + cite(name) + " unescaped, which makes it a character class",
				better: strings.ReplaceAll(glob, names[last], EscapeBrackets(name)),
			}
		}
	}
	return misspelling{}
}

// EscapeBrackets makes a pattern's brackets stand for themselves.
func EscapeBrackets(pattern string) string {
	return strings.NewReplacer(`\[`, `\[`, `\]`, `\]`, "[", `\[`, "]", `\]`).Replace(pattern)
}
