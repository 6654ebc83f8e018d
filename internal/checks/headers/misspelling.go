package headers

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"rulekeeper/internal/jstext"
	"rulekeeper/internal/rules/pattern"
)

// misspelling says why a pattern misses the files that it names. The zero value stands for a sound pattern.
type misspelling struct {
	cause  string // follows the pattern in a sentence
	better string // the one right spelling, if there is one
	remedy string // or else the way out
}

// misspelling gives the first fault of a pattern, and its spelling without any.
func (e *exam) misspelling(item string) misspelling {
	first := e.firstMisspelling(item)
	for range maxRepairs {
		if first.better == "" {
			return first
		}
		parts, changed := pattern.SplitAtCommas(first.better), false
		for i, part := range parts {
			next := e.firstMisspelling(part)
			if next.cause != "" && next.better == "" {
				return next
			}
			if next.better != "" {
				parts[i], changed = next.better, true
			}
		}
		if first.better = strings.Join(parts, ", "); !changed {
			return first
		}
	}
	return misspelling{cause: first.cause, remedy: "Write it as a plain glob."}
}

// respelled gives the patterns as they should be written.
func (e *exam) respelled(patterns []string) []string {
	var right []string
	for _, item := range patterns {
		if better := e.misspelling(item).better; better != "" {
			item = better
		}
		right = append(right, pattern.SplitAtCommas(item)...)
	}
	return right
}

func (e *exam) firstMisspelling(item string) misspelling {
	if found := e.site.misspelling(item); found.cause != "" {
		return found
	}
	glob, negated := strings.CutPrefix(item, "!")
	for _, find := range [...]func(string) misspelling{strayMarks, runTogether, regularExpression, backslashes, notRelative, extendedGlob, badBraces, badClass} {
		if found := find(glob); found.cause != "" {
			if negated && found.better != "" {
				found.better = "!" + found.better
			}
			return found
		}
	}
	if item[0] == '#' {
		found := misspelling{cause: "starts with #, which makes it a comment", remedy: "Move the comment out of the quotes."}
		if !strings.Contains(item, " ") {
			found.better = `\` + item
		}
		return found
	}
	if strings.ContainsAny(item, `[\`) && slices.ContainsFunc(pattern.NewScope(item).Patterns, func(p pattern.Pattern) bool { return p.Void() }) {
		return misspelling{cause: "has a bracket or a backslash that makes it invalid", remedy: `Close each character class, and write a bracket in a name as \[ or \].`}
	}
	return misspelling{}
}

func strayMarks(glob string) misspelling {
	if strings.ContainsFunc(glob, isInvisible) {
		return misspelling{"holds an invisible character", strings.Join(strings.FieldsFunc(glob, isInvisible), ""), "Type it again."}
	}
	if bare := strings.Trim(glob, quoteMarks); strings.TrimLeft(glob, quoteMarks) != glob && strings.TrimRight(glob, quoteMarks) != glob ||
		strings.HasSuffix(glob, `"`) || strings.HasSuffix(bare, "*") && bare != glob {
		return misspelling{"has quote marks that count as part of the name", jstext.Trim(bare), "Remove them."}
	}
	if bare := strings.TrimRight(glob, "; "); bare != glob {
		return misspelling{"ends in a semicolon", bare, "Remove it."}
	}
	return misspelling{}
}

func isInvisible(r rune) bool {
	return r == '\u200b' || r == '\u2060' || r == '\ufeff' || r == '\u00ad'
}

// runTogether tells several patterns in one from a name with a space in it.
func runTogether(glob string) misspelling {
	if !strings.ContainsAny(glob, " \t\n;|") || strings.Contains(glob, "(") && strings.Contains(glob, "|") {
		return misspelling{}
	}
	depth := 0
	parts := strings.FieldsFunc(glob, func(r rune) bool {
		depth += strings.Count(string(r), "{") - strings.Count(string(r), "}")
		return depth == 0 && (jstext.IsSpace(r) || r == ';' || r == '|')
	})
	for i := 1; i < len(parts); i++ {
		before, name := parts[i-1], path.Base(parts[i-1])
		whole := name == "**" || strings.HasSuffix(before, "/") || strings.HasPrefix(name, "*.") && isPathLike(parts[i]) ||
			strings.HasSuffix(before, "/*") && isGlob(parts[i]) || pattern.HasExtension(before) && strings.HasPrefix(parts[i], "*") ||
			pattern.HasExtension(before) && pattern.HasExtension(parts[i]) && (path.Dir(before) == path.Dir(parts[i]) || strings.Contains(parts[i], "/") && path.Ext(before) == path.Ext(parts[i]))
		if !whole {
			return misspelling{}
		}
	}
	if len(parts) < 2 {
		return misspelling{}
	}
	found := misspelling{cause: "is one pattern, because only commas separate patterns", remedy: "Give each pattern a list item of its own."}
	if !slices.ContainsFunc(parts, func(part string) bool { return !isPathLike(part) }) {
		found.better = strings.Join(parts, ", ")
	}
	return found
}

func regularExpression(glob string) misspelling {
	if strings.HasPrefix(glob, "^") && strings.ContainsAny(glob, `/*\$`) || strings.Contains(glob, `.*\.`) || strings.Contains(glob, `.+\.`) ||
		strings.HasSuffix(glob, "$") && strings.Contains(glob, `\.`) {
		return misspelling{cause: "is a regular expression, not a glob", remedy: `Write a glob such as "src/**/*.ts".`}
	}
	return misspelling{}
}

// backslashes tells separators from escapes: nobody escapes a letter, and no file has a star in its name.
func backslashes(glob string) misspelling {
	if strings.Index(glob, `\`) == len(glob)-len(`\*`) && strings.HasSuffix(glob, "*") {
		return misspelling{} // the host reads src\* as src*, which matches
	}
	slashed, separates := []byte(glob), false
	for i := 1; i < len(glob); i++ {
		if glob[i] != '\\' || glob[i-1] == '/' || glob[i-1] == '[' || i == len(glob)-1 && !separates {
			continue
		}
		rest := glob[i+1:] + "//"
		isClass := strings.Contains(glob, "/") && strings.IndexByte("dws", rest[0]) >= 0 && !jstext.IsAlphanumeric(rest[1])
		if !isClass && (jstext.IsAlphanumeric(rest[0]) || rest[0] > unicode.MaxASCII || strings.IndexByte(`*\/_`, rest[0]) >= 0) {
			slashed[i], separates = '/', true
		}
	}
	if !separates {
		return misspelling{}
	}
	better := string(slashed)
	if !strings.Contains(glob, "/") && !strings.Contains(glob, `\]`) {
		better = strings.ReplaceAll(glob, `\`, "/")
	}
	return misspelling{cause: "has backslashes as separators", better: better}
}

const relativeRemedy = "Write it relative to the folder that holds .claude."

func notRelative(glob string) misspelling {
	first, rest, _ := strings.Cut(glob, "/")
	switch name := strings.Trim(first, "${}"); {
	case glob == "." || glob == "/" || glob == "./" || glob == "./**":
		return misspelling{cause: "names the project's folder itself", remedy: `Write "**/*" for every file, or remove paths: to load the rule at start.`}
	case first == "..":
		return misspelling{cause: "leads out of the project", remedy: relativeRemedy}
	case first == "." && rest != "":
		return misspelling{cause: "starts with ./", better: fromTop(rest)}
	case first != name && (name == "workspaceFolder" || name == "CLAUDE_PROJECT_DIR") && rest != "":
		return misspelling{cause: "starts with a variable, which is not expanded", better: fromTop(rest)}
	case first == "~" && rest != "", first != name && name == "HOME", len(first) == 2 && first[1] == ':', first == "file:":
		return misspelling{cause: "is a full path", remedy: relativeRemedy}
	case strings.Contains(glob, "{./") || strings.Contains(glob, ",./"):
		return misspelling{cause: "has a choice that starts with ./", better: strings.NewReplacer("{./", "{", ",./", ",").Replace(glob)}
	case strings.Contains(glob, "/../"):
		return misspelling{cause: "has .. in it", remedy: "Name the folder directly."}
	case strings.Contains(glob, "//") || strings.Contains(glob+"/", "/./"):
		return misspelling{cause: "has a doubled slash or a /. in it", better: path.Clean(glob)}
	}
	return misspelling{}
}

// fromTop keeps a name at the top of the project: without a slash it would match at any depth.
func fromTop(glob string) string {
	if glob = strings.TrimLeft(glob, "/"); !strings.Contains(strings.TrimSuffix(glob, "/"), "/") {
		return "/" + glob
	}
	return glob
}
