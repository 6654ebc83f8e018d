package shell

import (
	"path"
	"slices"
	"strings"

	"rulekeeper/internal/phrase"
)

// InnerSpace stands in Commands for white space within a word, so that quoted text is not taken for further words.
const InnerSpace = "\u2423"

// Commands returns each simple command that a line may run, as its expanded words with single spaces between them.
// A wrapper is there as well as what it runs, and a program or a script is there with and without its folder.
// What an interpreter runs is also there alone, after a "./" that tells it from a program.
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
		all = append(all, program+" "+typed, program+" "+bare, "./"+typed, "./"+bare)
	}
	return append(all, c.synonyms(args)...)
}

// spell puts a space before each word.
func spell(words []word) string {
	var text strings.Builder
	for _, w := range words {
		text.WriteString(" " + strings.Join(strings.Fields(w.text), InnerSpace))
	}
	return text.String()
}

const shells = "bash sh zsh"

// takesPackage reports whether a program's first operand is a package, which may have a version.
func takesPackage(program string) bool {
	w, _ := wrapperNamed(program)
	return w.isRunner && w.verbs == ""
}

// IsScript reports whether a file's name ends as that of a script does.
func IsScript(name string) bool {
	return phrase.Among(path.Ext(name), ".sh .bash .zsh .py .js .mjs .cjs .ts .mts .tsx .rb .pl .php .ps1")
}

// IsInterpreter reports whether a program runs the script that its first operand names, and leaves it all that follows.
func IsInterpreter(program string) bool {
	return phrase.Among(program, shells+" python py node bun tsx ts-node ruby perl php")
}

// launched returns which word is the script that the command runs, or the package with a version. Otherwise it is 0.
func (c command) launched() int {
	isRunner := takesPackage(c.program())
	if !isRunner && !IsInterpreter(c.program()) {
		return 0
	}
	runsNoFile := "-c -e -l -m -p -pe -ne --check --eval --package"
	if phrase.Among(c.program(), shells) {
		runsNoFile = "-c -lc -ec -ic -xc -n"
	}
	for i := 1; i < len(c.words); i++ {
		text := c.words[i].text
		mayBeValue := c.words[i-1].hasPrefix("-")
		switch {
		case phrase.Among(text, runsNoFile):
			return 0
		case c.words[i].hasPrefix("-"), phrase.Among(c.words[i-1].text, "-r --require --import --loader"):
		case isRunner && strings.Contains(text, "@"), !isRunner && IsScript(text):
			return i
		case !mayBeValue && !isRunner && strings.ContainsAny(text, `/\`):
			return i
		case !mayBeValue || isRunner:
			return 0
		}
	}
	return 0
}

// IsSameOperand reports whether two words that follow a third name one file, or Python in any version. A script that
// is run may lie in any folder.
func IsSameOperand(after, a, b string) bool {
	name := ProgramName(a)
	isRun := IsInterpreter(ProgramName(after)) || phrase.Among(after, "run pwsh")
	return strings.TrimPrefix(a, "./") == strings.TrimPrefix(b, "./") ||
		isRun && name == ProgramName(b) && (name == "python" || IsScript(name))
}

// LaunchedName returns a program's first operand without the folder of a script, or the version of a package.
func LaunchedName(program, operand string) string {
	if IsInterpreter(program) {
		return operand[strings.LastIndexAny(operand, `/\`)+1:]
	}
	if at := strings.LastIndexByte(operand, '@'); at > 0 && takesPackage(program) {
		return operand[:at]
	}
	return operand
}
