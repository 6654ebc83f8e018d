package mentions

import (
	"slices"
	"strings"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/phrase"
)

const (
	shellFences phrase.List = ",sh,bash,shell,zsh,console,powershell"
	// Without "run", pnpm and yarn also take their own commands and any installed program.
	usualScripts phrase.List = "build,dev,lint,test,typecheck,type-check,format,start"
)

// Command is a package script or a make target that a text says to run.
type Command struct {
	markdown.Range        // This is the code span, or the line of the fence.
	Written        string // This is the command up to the name.
	Name           string
	IsMake         bool
}

// Commands returns the scripts and targets in the code spans and in the fences of shell commands.
func Commands(d *markdown.Document) []Command {
	var found []Command
	for _, span := range d.CodeSpans {
		found = appendCommands(found, span.Range, span.Code)
	}
	for _, fence := range d.Fences {
		if shellFences.Has(strings.ToLower(fence.Info)) {
			for line := range d.Lines(fence.Content) {
				found = appendCommands(found, line, d.Slice(line))
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Command) int { return a.Start - b.Start })
	return found
}

// appendCommands reads the line word by word, because with its placeholders it is often no valid shell.
func appendCommands(found []Command, at markdown.Range, line string) []Command {
	line, _, _ = strings.Cut(line, "#")
	for command := range strings.SplitSeq(line, "&&") {
		var words []string
		for word := range strings.FieldsSeq(command) {
			if word == "$" || strings.Contains(word, "=") {
				continue
			}
			if words == nil && !phrase.List("npm,pnpm,yarn,bun,make").Has(word) {
				break
			}
			words = append(words, word)
		}
		length := 2
		switch {
		case len(words) < 2:
			continue
		case words[0] == "make":
			if phrase.AfterMake.Has(words[1]) {
				continue
			}
		case len(words) > 2 && words[1] == "run" && (words[0] == "npm" || words[0] == "pnpm" || isScriptName(words[2])):
			length = 3
		case words[0] == "npm" && words[1] != "test", words[0] == "bun", !isScriptName(words[1]):
			continue
		}
		name := words[length-1]
		isName := IsLiteral(name, ":") && !strings.ContainsAny(name, "/.") && strings.Trim(name, "-:") == name
		if isName && !IsPlaceholder(name) && !slices.Contains(words, "--if-present") {
			written := strings.Join(words[:length], " ")
			found = append(found, Command{Range: at, Written: written, Name: name, IsMake: words[0] == "make"})
		}
	}
	return found
}

func isScriptName(word string) bool { return strings.Contains(word, ":") || usualScripts.Has(word) }
