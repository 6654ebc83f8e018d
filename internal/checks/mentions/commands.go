package mentions

import (
	"slices"
	"strings"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/order"
	"rulekeeper/internal/phrase"
)

const (
	runners phrase.List = "npm,pnpm,yarn,bun,make"
	// These words, and the one after each of folderFlags and packageFlags, say nothing about what is run.
	asides       phrase.List = "$,>,sudo,time,-s,--silent,-r,--recursive,--parallel,-B,-k"
	folderFlags  phrase.List = "cd,-C,--prefix,--cwd,--dir"
	packageFlags phrase.List = "--filter,-F,--workspace,workspace"
	// Without "run", pnpm and yarn also take their own commands and any installed program.
	usualScripts phrase.List = "build,dev,lint,test,typecheck,type-check,format,start"
)

// Command is a package script or a make target that a text says to run.
type Command struct {
	markdown.Range        // This is the code span, or the line of the fence.
	Written        string // This is the command up to the name, without its flags.
	Name           string
	Folder         string // This is where the text changes to first, if anywhere.
	IsMake         bool
}

// Commands returns the scripts and targets in the code spans and in the fences of shell commands.
func Commands(d *markdown.Document) []Command {
	var r commandReader
	for _, span := range d.CodeSpans {
		r.folder = ""
		r.read(span.Range, span.Code)
	}
	for _, fence := range d.Fences {
		r.folder = ""
		if fence.Language == "" || fence.IsShell() {
			for line := range d.Lines(fence.Content) {
				r.read(line, d.Slice(line))
			}
		}
	}
	order.Sort(r.found, func(a, b Command) int { return a.Start - b.Start })
	return r.found
}

// commandReader goes word by word, because with its placeholders a line is often no valid shell.
type commandReader struct {
	found  []Command
	folder string
}

func (r *commandReader) read(at markdown.Range, line string) {
	has := func(word string) bool { return strings.Contains(line, word) }
	if !slices.ContainsFunc([]string{"npm ", "yarn ", "bun ", "make ", "cd "}, has) || has("--if-present") {
		return
	}
	line, _, _ = strings.Cut(line, "#")
	separates := func(r rune) bool { return r == '&' || r == '|' || r == ';' }
	for command := range strings.FieldsFuncSeq(line, separates) {
		words := r.wordsOf(strings.Trim(command, "() \t\r\n"))
		end := nameIndex(words)
		if end == 0 {
			continue
		}
		name := words[end]
		if IsLiteral(name, ":") && !strings.ContainsAny(name, "/.") && strings.Trim(name, "-:") == name &&
			name != strings.ToUpper(name) && !IsPlaceholder(name) {
			written := strings.Join(words[:end+1], " ")
			r.found = append(r.found,
				Command{Range: at, Written: written, Name: name, Folder: r.folder, IsMake: words[0] == "make"})
		}
	}
}

// wordsOf returns the words of a command that starts one of the runners, without variables and known flags.
func (r *commandReader) wordsOf(command string) []string {
	var words []string
	previous := ""
	for word := range strings.FieldsSeq(command) {
		word = strings.Trim(word, `"'`)
		switch {
		case folderFlags.Has(previous):
			r.folder = word
		case packageFlags.Has(previous) || strings.Contains(word, "="):
		case strings.HasPrefix(word, "-j") || previous == "-j" && strings.Trim(word, "0123456789") == "":
		case asides.Has(word) || folderFlags.Has(word) || packageFlags.Has(word):
		case words == nil && !runners.Has(word):
			return nil
		default:
			words = append(words, word)
		}
		previous = word
	}
	return words
}

// nameIndex returns which of a command's words is a script or a target, or 0.
func nameIndex(words []string) int {
	switch {
	case len(words) < 2 || words[0] == "make" && phrase.AfterMake.Has(words[1]):
		return 0
	case words[0] == "make" || words[0] == "npm" && words[1] == "test":
		return 1
	case len(words) > 2 && (words[1] == "run" || words[1] == "run-script") &&
		(strings.HasSuffix(words[0], "npm") || isScriptName(words[2])):
		return 2
	case (words[0] == "pnpm" || words[0] == "yarn") && isScriptName(words[1]):
		return 1
	}
	return 0
}

func isScriptName(word string) bool { return strings.Contains(word, ":") || usualScripts.Has(word) }
