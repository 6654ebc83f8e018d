package trigger

import (
	"os"
	"slices"
	"strings"

	"rulekeeper/internal/phrase"
	"rulekeeper/internal/shell"
)

// matchesCommand takes a space in a pattern for the end of a word, so that "git * --force *" does not fire for a
// commit message. Only a pattern with quotes, or with a star before a word, looks for words within an argument.
func (c Call) matchesCommand(argument string) bool {
	looksInside := strings.ContainsAny(argument, `"'`) || strings.Contains(strings.ReplaceAll(argument+" ", "* ", ""), "*")
	if c.Tool == "PowerShell" {
		argument = strings.ReplaceAll(argument, `\`, "/")
	}
	return slices.ContainsFunc(spellings(argument, c.home), func(glob string) bool {
		if c.Tool == "PowerShell" {
			glob = asPowerShell(glob)
		}
		matches := func(command string) bool {
			if looksInside {
				command = withoutQuotes(strings.ReplaceAll(command, shell.InnerSpace, " "))
			}
			return matchWords(glob, command)
		}
		return slices.ContainsFunc(c.commands, func(command string) bool {
			if matches(command) {
				return true
			}
			arranged := inOrderOf(glob, command)
			return arranged != command && matches(arranged)
		})
	})
}

// spellings writes the command in a trigger as Effects.Commands would: without quotes, with the home folder and
// variables expanded, and with and without the folders of the program and its script.
func spellings(glob, home string) []string {
	glob = withoutQuotes(glob)
	if strings.ContainsAny(glob, `~$\`) {
		glob = strings.NewReplacer(" ~", " "+home, "$HOME", home, "${HOME}", home, `\(`, "(", `\)`, ")").Replace(glob)
		glob = os.Expand(glob, func(string) string { return shell.UnknownPiece })
	}
	glob = strings.TrimPrefix(glob, "./")
	program, args, _ := strings.Cut(strings.TrimSuffix(glob, ":*"), " ")
	rest := glob[len(program):]
	if name := shell.ProgramName(program); standsForPath(name, program) {
		program = name
	}
	globs := append([]string{program + rest}, shell.Usual(program+rest)...)
	if strings.ContainsAny(program, "./") { // It is a script, which an interpreter may run.
		globs = append(globs, "./"+program+rest)
	}
	operand, _, _ := strings.Cut(args, " ")
	launched := shell.LaunchedName(program, operand)
	if launched == "" || launched[0] == '*' {
		launched = strings.TrimPrefix(operand, "./")
	}
	if launched != operand {
		globs = append(globs, program+strings.Replace(rest, operand, launched, 1))
	}
	globs = append(globs, shell.WithoutRunner(globs[len(globs)-1])...)
	if shell.IsInterpreter(program) && shell.IsScript(launched) && launched[0] != '*' {
		// The script may also be started by its own name.
		globs = append(globs, strings.Replace(rest[1:], operand, launched, 1))
	}
	return globs
}

// standsForPath reports whether a program's name says as much as the first word of a glob, from which it is taken.
// It does not in *origin/main*, and a project's script/test is not the test that every shell has.
func standsForPath(name, word string) bool {
	isText := strings.HasPrefix(word, "*") && !strings.HasPrefix(strings.TrimLeft(word, "*"), "/")
	return name != "" && name[0] != '*' && !isText && !strings.Contains(word, "=") && !phrase.Among(name, "test install")
}

func withoutQuotes(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, `"`, ""), "'", "")
}

// asPowerShell evens out the slashes of a command and its letter case, except in the short options of a program.
func asPowerShell(command string) string {
	words := strings.Split(strings.ReplaceAll(command, `\`, "/"), " ")
	isCmdlet := strings.Contains(words[0], "-")
	for i, word := range words {
		if isCmdlet || len(word) > len("-D") || !strings.HasPrefix(word, "-") {
			words[i] = fold(strings.TrimPrefix(word, "./"))
		}
	}
	return strings.Join(words, " ")
}
