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
	var glob string
	if c.Tool == "PowerShell" {
		glob = asPowerShell(plainCommand(strings.ReplaceAll(argument, `\`, "/"), c.home))
	} else {
		glob = plainCommand(argument, c.home)
	}
	matches := func(command string) bool {
		if looksInside {
			command = withoutQuotes(strings.ReplaceAll(command, shell.InnerSpace, " "))
		}
		return matchWords(glob, command)
	}
	return slices.ContainsFunc(c.commands, func(command string) bool {
		if c.Tool == "PowerShell" {
			command = asPowerShell(command)
		}
		return matches(command) || matches(inOrderOf(glob, command))
	})
}

// plainCommand writes the command in a trigger as Effects.Commands would: without quotes, with the home folder and
// variables expanded, and with the bare names of the program and its script.
func plainCommand(glob, home string) string {
	glob = withoutQuotes(glob)
	if strings.ContainsAny(glob, `~$\`) {
		glob = strings.NewReplacer(" ~", " "+home, "$HOME", home, "${HOME}", home, `\(`, "(", `\)`, ")").Replace(glob)
		glob = os.Expand(glob, func(string) string { return shell.UnknownPiece })
	}
	program, args, _ := strings.Cut(strings.TrimSuffix(glob, ":*"), " ")
	name := shell.ProgramName(program)
	// A project's script/test is not the test that every shell has.
	if name == "" || name[0] == '*' || strings.Contains(program, "=") || phrase.Among(name, "test install") {
		return strings.TrimPrefix(glob, "./")
	}
	rest := glob[len(program):]
	operand, _, _ := strings.Cut(args, " ")
	launched := shell.LaunchedName(name, operand)
	if launched == "" || launched[0] == '*' {
		launched = strings.TrimPrefix(operand, "./")
	}
	return name + strings.Replace(rest, operand, launched, 1)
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

// These options take a value in nearly every program that has them.
const valuedOptions = "-C --directory --filter --from --namespace --package --prefix --profile --project --with"

// inOrderOf rearranges a command towards the words with which a glob begins. It drops the options between them, as in
// "gh pr -R a/b create", and brings forward an option that the glob asks for, as in "git push origin --force".
func inOrderOf(glob, command string) string {
	program, _, _ := strings.Cut(glob, " ")
	typed, _, _ := strings.Cut(command, " ")
	if !matchStars(program, typed) {
		return command
	}
	wanted := strings.Fields(strings.TrimSuffix(glob, ":*"))
	words := strings.Split(command, " ")
	valued := valuedOptions
	at := 1
	switch typed {
	case "git":
		at = 2 // The walk of the line knows git's own options.
	case "npm":
		valued += " --workspace -w"
	}
	for ; at < min(len(wanted), len(words)) && wanted[at] != "*"; at++ {
		if wanted[at][0] != '-' {
			words = slices.Delete(words, at, at+countOptions(words[at:], wanted[at], valued))
		} else if found := at + findOption(words[at:], wanted[at]); found > at {
			words = slices.Concat(words[:at], words[found:], words[at:found])
		}
	}
	return strings.Join(words, " ")
}

// findOption returns the index of an option among some words, or -1. What follows -m or -- is none.
func findOption(words []string, wanted string) int {
	for i, word := range words {
		if matchStars(wanted, word) && (i == 0 || words[i-1] != "-m") {
			return i
		}
		if word == "--" {
			break
		}
	}
	return -1
}

// countOptions returns how many of some words come before the first operand. No list can have all the options that take
// a value, so the word after any other is taken for one unless it is the operand that is wanted.
func countOptions(words []string, wanted, valued string) int {
	before := ""
	for i, word := range words {
		mayBeValue := strings.HasPrefix(before, "-") && before != "--" && !strings.Contains(before, "=")
		switch {
		case word == "-m": // What follows is another program, or a message.
			return i
		case phrase.Among(before, valued):
		case matchStars(wanted, word):
			return i
		case !mayBeValue && !isOption(word) && !strings.HasPrefix(word, shell.UnknownPiece):
			return i
		}
		before = word
	}
	return 0
}

// isOption counts a toolchain of cargo and a variable of make too.
func isOption(word string) bool {
	return strings.IndexAny(word, "-+") == 0 || strings.Contains(word, "=")
}
