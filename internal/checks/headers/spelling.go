package headers

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/jstext"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/pattern"
)

const relativeRemedy = "Write it relative to the folder that holds .claude."

// misspelling says why a pattern misses the files that it names. The zero value stands for a sound pattern.
type misspelling struct {
	cause  string // follows the pattern in a sentence
	better string // the one right spelling, if there is one
	remedy string // or else the way out
}

// misspelling returns the first fault of a pattern.
func (l *linter) misspelling(written string) misspelling {
	glob := strings.TrimPrefix(written, "!")
	if glob == "" {
		return misspelling{}
	}
	for _, find := range [...]func(string) misspelling{
		l.fullPath, l.bracketedName, runTogether, otherSyntax, backslashes, notRelative, invalidPattern,
	} {
		found := find(glob)
		if found.better != "" {
			found.better = strings.TrimSuffix(written, glob) + found.better
		}
		if found.cause != "" {
			return found
		}
	}
	return misspelling{}
}

// respelled returns a pattern, or the several that it runs together, without the faults that have one repair.
func (l *linter) respelled(written string) []string {
	patterns := []string{written}
	for range maxFaults {
		at := slices.IndexFunc(patterns, func(one string) bool { return l.misspelling(one).better != "" })
		if at < 0 {
			break
		}
		patterns = slices.Replace(patterns, at, at+1, pattern.SplitAtCommas(l.misspelling(patterns[at]).better)...)
	}
	return patterns
}

// dependsOnPlace reports whether the files around a rule decide if this pattern is right.
func dependsOnPlace(written string) bool {
	glob := strings.TrimPrefix(written, "!")
	return strings.HasPrefix(glob, "/") || strings.Contains(glob, "[")
}

func (l *linter) exists(relative string) bool {
	_, entry := l.project.Resolve(filepath.Join(l.file.Base, relative))
	return entry.Type != fsys.Missing
}

// fullPath tells a path of the machine from a pattern that a leading slash anchors.
func (l *linter) fullPath(glob string) misspelling {
	first, rest, _ := strings.Cut(strings.TrimPrefix(glob, "/"), "/")
	relative, inside := fsys.Within(l.file.Base, filepath.FromSlash(glob))
	inHome := glob[0] == '/' && (first == "home" || first == "Users") && strings.Count(rest, "/") > 1
	hasDrive := len(glob) > 2 && glob[1] == ':'
	if (!inside && !inHome || l.exists(first)) && !hasDrive && !strings.HasPrefix(glob, "~/") {
		return misspelling{}
	}
	found := misspelling{cause: "is a full path", remedy: relativeRemedy}
	// A user's rule serves every project, so the same pattern without the folder would mean more.
	if inside && relative != "" && l.file.Owner == rules.Team {
		found.better = "./" + relative
	}
	return found
}

// bracketedName finds a name such as [id] that exists, and that the host takes for a character class.
func (l *linter) bracketedName(glob string) misspelling {
	if !strings.Contains(glob, "[") {
		return misspelling{}
	}
	for _, line := range pattern.NewScope(glob).Patterns {
		names := strings.Split(line.Line, "/")
		at := slices.IndexFunc(names, func(name string) bool {
			return strings.Contains(strings.ReplaceAll(name, `\[`, ""), "[") && !strings.Contains(name, "[[]")
		})
		literal := strings.ReplaceAll(strings.Join(names[:at+1], "/"), `\`, "")
		if at >= 0 && filepath.IsLocal(strings.TrimPrefix(literal, "/")) && l.exists(literal) {
			return misspelling{
				cause:  "has " + shorten(path.Base(literal)) + " unescaped, which makes it a character class",
				better: strings.ReplaceAll(glob, names[at], EscapeBrackets(path.Base(literal))),
			}
		}
	}
	return misspelling{}
}

// EscapeBrackets makes a pattern's brackets stand for themselves.
func EscapeBrackets(glob string) string {
	return strings.NewReplacer(`\[`, `\[`, `\]`, `\]`, "[", `\[`, "]", `\]`).Replace(glob)
}

// runTogether tells several patterns in one from a name with a space in it.
func runTogether(glob string) misspelling {
	parts := strings.FieldsFunc(glob, func(r rune) bool { return jstext.IsSpace(r) || r == ';' })
	isWhole := func(part string) bool {
		return isGlob(part) && (strings.HasSuffix(part, "**") || strings.HasSuffix(part, "/") || pattern.HasExtension(part))
	}
	if len(parts) < 2 || slices.ContainsFunc(parts, func(part string) bool { return !isWhole(part) }) {
		return misspelling{}
	}
	return misspelling{cause: "is one pattern, because only commas separate patterns", better: strings.Join(parts, ", ")}
}

// otherSyntax finds what shells and other tools know, and the host takes literally.
func otherSyntax(glob string) misspelling {
	_, braced, _ := strings.Cut(glob, "{")
	choices, _, _ := strings.Cut(braced, "}")
	has := func(mark string) bool { return strings.Contains(strings.ReplaceAll(glob, `\[`, ""), mark) }
	switch {
	case slices.ContainsFunc([]string{"|", "?(", "!(", "[[:", `.*\.`}, has) || has(`\.`) && strings.HasSuffix(glob, "$"):
		return misspelling{
			cause:  "is an extended glob or a regular expression, which is taken literally",
			remedy: `Write a plain glob, with the choices in braces: "src/**/*.{ts,tsx}".`,
		}
	case has("[!") || has("[^"):
		return misspelling{
			cause:  "negates a character class, but ! and ^ are plain characters there",
			remedy: "List the characters that should match.",
		}
	case strings.Contains(strings.Trim(choices, "."), "..") && !strings.ContainsAny(choices, ",/"):
		found := misspelling{cause: "has a range in braces, which is not expanded", remedy: "List the choices: {1,2,3}."}
		if len(choices) == 4 && choices[0] < choices[3] {
			found.better = strings.Replace(glob, "{"+choices+"}", "["+choices[:1]+"-"+choices[3:]+"]", 1)
		}
		return found
	}
	return misspelling{}
}

// backslashes tells separators from escapes: nobody escapes a letter, and no file has a star in its name.
// The host reads src\* as src*, which matches.
func backslashes(glob string) misspelling {
	slashed := []byte(glob)
	for i := 1; i < len(glob)-1; i++ {
		next := glob[i+1]
		isName := jstext.IsAlphanumeric(next) || next >= 0x80 || next == '_' || next == '*' || next == '.'
		if glob[i] == '\\' && isName && !strings.ContainsAny(glob[:i], "/[") {
			slashed[i] = '/'
		}
	}
	if string(slashed) == glob || strings.Index(glob, `\`) == len(glob)-2 && strings.HasSuffix(glob, "*") {
		return misspelling{}
	}
	return misspelling{cause: "has backslashes as separators", better: string(slashed)}
}

func notRelative(glob string) misspelling {
	switch rest, dotted := strings.CutPrefix(glob, "./"); {
	case glob == "." || glob == "/" || dotted && strings.Trim(rest, "*") == "":
		return misspelling{
			cause:  "names the project's folder itself",
			remedy: `Write "**/*" for every file, or remove paths: to load the rule at start.`,
		}
	case strings.HasPrefix(glob, "../"):
		return misspelling{cause: "leads out of the project", remedy: relativeRemedy}
	case dotted && strings.Contains(strings.TrimSuffix(rest, "/"), "/"):
		return misspelling{cause: "starts with ./", better: rest}
	case dotted: // without a slash the name would match at any depth
		return misspelling{cause: "starts with ./", better: "/" + rest}
	case strings.Contains(glob, "//") || strings.Contains(glob+"/", "/./") || strings.Contains(glob, "/../"):
		return misspelling{cause: "has a doubled slash, a /. or a /.. in it", better: path.Clean(glob)}
	}
	return misspelling{}
}

func invalidPattern(glob string) misspelling {
	if glob[0] == '#' {
		found := misspelling{cause: "starts with #, which makes it a comment", remedy: "Move it out of the quotes."}
		if !strings.Contains(glob, " ") {
			found.better = `\` + glob
		}
		return found
	}
	isVoid := func(line pattern.Pattern) bool { return line.Void() }
	if strings.Count(glob, "{") != strings.Count(glob, "}") ||
		strings.ContainsAny(glob, `[\`) && slices.ContainsFunc(pattern.NewScope(glob).Patterns, isVoid) {
		return misspelling{
			cause:  "has a brace, a bracket or a backslash that makes it invalid",
			remedy: `Close each brace and character class, and write a bracket in a name as \[ or \].`,
		}
	}
	return misspelling{}
}
