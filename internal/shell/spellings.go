package shell

import (
	"slices"
	"strings"

	"rulekeeper/internal/phrase"
)

// InnerSpace stands in Commands for white space within a word, so that quoted text is not taken for further words.
const InnerSpace = "\u2423"

// Commands returns each simple command that a line may run, as its expanded words with single spaces between them.
// A wrapper is there as well as what it runs, and a program or a script is there with and without its folder.
func (e Effects) Commands() []string {
	var commands []string
	for _, c := range e.commands {
		if c.program() != "" && !c.implied && !strings.Contains(c.program(), " ") {
			commands = append(commands, c.spellings()...)
		}
	}
	return slices.Compact(commands)
}

func (c command) spellings() []string {
	program := c.program()
	args := spell(c.words[1:])
	var all []string
	if c.variables != nil {
		all = append(all, joinWords(c.variables)+" "+program+args)
	}
	all = append(all, strings.TrimPrefix(c.words[0].text, "./")+args, program+args)
	// These take a package's program for a subcommand or a script. Some of their own are named like other programs.
	runs := strings.TrimPrefix(strings.TrimPrefix(args, " run "), " ")
	first, _, _ := strings.Cut(runs, " ")
	if phrase.Among(program, "pnpm yarn bun") && runs != "" && !phrase.Among(first, "exec env install ls rm test") {
		all = append(all, runs)
	}
	if at := c.launched(); at > 0 {
		operand := strings.TrimPrefix(spell(c.words[at : at+1])[1:], "./")
		typed := operand + spell(c.words[at+1:])
		bare := LaunchedName(program, operand) + typed[len(operand):]
		all = append(all, program+" "+typed, program+" "+bare, typed, bare)
	}
	return all
}

// spell puts a space before each word.
func spell(words []word) string {
	var text strings.Builder
	for _, w := range words {
		text.WriteString(" " + strings.Join(strings.Fields(w.text), InnerSpace))
	}
	return text.String()
}

// These programs launch the script or the package that their first operand names.
const (
	interpreters   = "bash sh zsh python py node bun tsx ts-node ruby perl php"
	packageRunners = "npx bunx pnpx uvx"
)

// launched returns which word is the script that the command runs, or the package with a version. Otherwise it is 0.
func (c command) launched() int {
	marks := "./"
	if phrase.Among(c.program(), packageRunners) {
		marks = "@"
	} else if !phrase.Among(c.program(), interpreters) {
		return 0
	}
	at := 1 + slices.IndexFunc(c.words[1:], func(w word) bool {
		return !w.hasPrefix("-") || phrase.Among(w.text, "-c -e -l -m -n -p -r --check --eval --package")
	})
	if at == 0 || slices.ContainsFunc(c.words[1:at], isScriptOption) || !strings.ContainsAny(c.words[at].text, marks) {
		return 0
	}
	return at
}

// isScriptOption finds the last of -lc or -pe, after which the operand is the script's text and not its name.
func isScriptOption(w word) bool {
	return !w.hasPrefix("--") && (strings.HasSuffix(w.text, "c") || strings.HasSuffix(w.text, "e"))
}

// LaunchedName returns a program's first operand without the folder of a script, or the version of a package.
func LaunchedName(program, operand string) string {
	if phrase.Among(program, interpreters) {
		return operand[strings.LastIndexByte(operand, '/')+1:]
	}
	if at := strings.LastIndexByte(operand, '@'); at > 0 && phrase.Among(program, packageRunners) {
		return operand[:at]
	}
	return operand
}
