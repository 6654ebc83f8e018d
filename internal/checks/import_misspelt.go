package checks

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/jstext"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules"
)

// reportMisspelt reports the imports that were meant for files that exist, but are not written as Claude Code needs.
// It returns their offsets.
func reportMisspelt(p *lint.Pass, from *rules.File) (offsets []int) {
	text := from.Text()
	seen := map[string]bool{}
	for _, by := range slices.Concat(from.Imports, unseenImports(from)) {
		if importedType(p, from, by.Target) == fsys.Regular {
			continue
		}
		written, why := whyMisspelt(p, from, min(by.Offset, len(text)), by.Target != "")
		if why == "" {
			continue
		}
		offsets = append(offsets, by.Offset)
		if !seen[written] {
			seen[written] = true
			p.Report(diag.Finding{Path: from.Path, Line: by.Line, Key: written, Message: "@" + written + " " + why})
		}
	}
	return offsets
}

// unseenImports returns each @ in the prose that is in no word, and that Claude Code takes for no import at all,
// as it does before a quote.
func unseenImports(from *rules.File) []rules.Import {
	var unseen []rules.Import
	text := from.Text()
	for at := range rules.AtSigns(text) {
		_, isSeen := slices.BinarySearchFunc(from.Imports, at, func(by rules.Import, at int) int { return by.Offset - at })
		isPlain := at == 0 || !jstext.IsAlphanumeric(text[at-1]) && text[at-1] != '\\'
		isAlone := strings.TrimSpace(text[at+1:min(at+2, len(text))]) == "" // It means "at".
		if !isSeen && isPlain && !isAlone && at >= from.BodyOffset && from.Markdown().InProse(at) {
			unseen = append(unseen, rules.Import{Offset: at, Line: from.Markdown().Line(at)})
		}
	}
	return unseen
}

// whyMisspelt returns what is written after the @ at an offset, and what is wrong with that, or nothing.
func whyMisspelt(p *lint.Pass, from *rules.File, at int, isSeen bool) (written, why string) {
	const maxWords = 8
	text := from.Text()
	line, _, _ := strings.Cut(text[at:min(at+500, len(text))], "\n")
	words := strings.Fields(strings.TrimPrefix(line, "@"))
	if len(words) == 0 {
		return "", ""
	}
	for count := 1; count <= min(len(words), maxWords); count++ {
		written = strings.TrimRight(strings.Join(words[:count], " "), ".,;:!?)]*")
		meant := strings.ReplaceAll(strings.Trim(written, `"'<>`), "%20", " ")
		meant = strings.ReplaceAll(strings.ReplaceAll(meant, `\ `, " "), `\`, "/")
		right := strings.ReplaceAll(meant, " ", `\ `)
		if right != written && (count == 1 || path.Ext(meant) != "") && importedType(p, from, meant) == fsys.Regular {
			return written, "loads nothing, because Claude Code ends an import at a space or a backslash, " +
				"and takes no quotes. Write @" + right + "."
		}
	}
	if meant := afterKeyword(words); meant != "" && importedType(p, from, meant) == fsys.Regular {
		return words[0], "loads nothing, because an import is the @ and a plain path alone. Write @" + meant + "."
	}
	if written = leadingPath(words[0]); importedType(p, from, written) == fsys.Regular {
		if p.Find(p.ImportPath(from, rules.Import{Target: written})) != nil {
			return "", "" // It loads in another way.
		}
		return written, whyUnspaced(written, isSeen)
	}
	if !isSeen {
		return "", ""
	}
	// Within a sentence, @app/* is an alias, @types is a scope, and a folder of sources is only being named.
	written = strings.TrimRight(words[0], ".,;:!?)]")
	lead := jstext.Trim(text[strings.LastIndexByte(text[:at], '\n')+1 : at])
	alone := len(words) == 1 && strings.Trim(lead, "-* \t") == ""
	folder, glob := doublestar.SplitPattern(written)
	switch {
	case importedType(p, from, written) == fsys.Folder &&
		(alone || strings.Contains(written, "/") && holdsProse(p, from, written)):
		return written, "is a folder, and Claude Code imports only files. " +
			"Import each file by its name, or drop the @ to only name the folder."
	case strings.ContainsAny(strings.TrimRight(glob, "*"), "*{") && proseEndings.Has(filepath.Ext(glob)),
		alone && glob != written && strings.Contains(glob, "*") && importedType(p, from, folder) == fsys.Folder:
		return written, "is a glob, and Claude Code expands none. " +
			"Import each file by its name, or put the files in .claude/rules, where all of them load."
	}
	return "", ""
}

// afterKeyword returns the path in an import as other tools have it: after a word such as "import", or a variable.
func afterKeyword(words []string) string {
	if len(words) > 1 && phrase.Among(words[0], "import include import: include:") {
		return strings.Trim(words[1], `"';`)
	}
	if variable, rest, _ := strings.Cut(words[0], "/"); strings.Trim(variable, "${}") == "CLAUDE_PROJECT_DIR" {
		return rest
	}
	return ""
}

// leadingPath returns a word without the punctuation, or the text in another script, that follows its extension.
func leadingPath(word string) string {
	const longestExtension = 10
	word = strings.TrimRight(word, ".,;:!?)]")
	dot := strings.LastIndexByte(word, '.')
	end := strings.IndexFunc(word[dot+1:], func(r rune) bool { return r > unicode.MaxASCII || r == '\'' })
	if dot > 0 && end > 0 && end <= longestExtension {
		return word[:dot+1+end]
	}
	return word
}

// whyUnspaced explains an import whose path is right, but which Claude Code misreads for the text around it.
func whyUnspaced(written string, isSeen bool) string {
	const orDrop = " to load it, or drop the @ to only name it."
	switch {
	case !rules.IsText(written) || filepath.Ext(written) == "" && !isSeen:
		return ""
	case isSeen:
		return "loads nothing, because Claude Code takes what follows it for a part of the path. " +
			"Put a space after it" + orDrop
	case written[0] > unicode.MaxASCII:
		return "loads nothing, because Claude Code takes no path that begins with such a letter. " +
			"Write @./" + written + orDrop
	}
	return "loads nothing, because Claude Code needs a space before the @. Put one there" + orDrop
}

func importedType(p *lint.Pass, from *rules.File, target string) fsys.EntryType {
	_, entry := p.ResolveInView(p.ImportPath(from, rules.Import{Target: target}))
	if entry.Type == fsys.Folder && strings.HasPrefix(target, "/") {
		return fsys.Missing // @/lib is an alias, although every machine has that folder.
	}
	return entry.Type
}

func holdsProse(p *lint.Pass, from *rules.File, folder string) bool {
	names, _ := p.Source().List(p.ImportPath(from, rules.Import{Target: folder}))
	return slices.ContainsFunc(names, func(name string) bool { return proseEndings.Has(filepath.Ext(name)) })
}
