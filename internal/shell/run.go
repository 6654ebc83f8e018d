package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"rulekeeper/internal/phrase"
)

func (sh *shell) call(call *syntax.CallExpr, f flow) {
	c := command{flow: f, words: sh.expand(call.Args...)}
	for _, assign := range call.Assigns {
		if len(call.Args) == 0 {
			sh.assign(assign)
		} else {
			c.variables = append(c.variables, literal(assign.Name.Value+"="+sh.expandValue(assign.Value)))
		}
	}
	switch {
	case len(c.words) == 0:
	case sh.functions[c.words[0].text] != nil:
		caller := sh.fork()
		sh.vars["@"] = mark(c.words[1:])
		sh.list(f, sh.functions[c.words[0].text])
		sh.keepSharedVars(caller) // What the function set may have been local.
		sh.vars["@"] = caller.items("@")
	default:
		sh.run(c)
	}
}

// yield lists a command, and reports whether the line's limit on work allowed that.
func (sh *shell) yield(c command) bool {
	c.dir = sh.dir
	c.text = composedText(c)
	if !sh.spend(nodeCost*(len(c.words)+len(c.variables)) + len(joinWords(c.words)) + len(c.text)) {
		return false
	}
	c.output.text = append(c.output.text, c.text...)
	sh.commands = append(sh.commands, c)
	return true
}

// run yields a command, and follows it if it changes the shell or runs another.
func (sh *shell) run(c command) {
	at := len(sh.commands)
	if !sh.yield(c) {
		return
	}
	c = sh.commands[at]
	sh.follow(c)
	sh.commands[at].wraps = len(sh.commands) > at+1 && c.program() != "find"
	if c.program() == "git" { // It comes last, because a rebase does more than its scripts.
		sh.gitScripts(c)
	}
}

// filters print the text that they are fed, more or less. Any other program prints something of its own.
const filters = "cat tee dd sed gsed awk tr sort uniq head tail grep cut fold fmt expand envsubst base64 jq yq"

// composedText returns the text of the model's that a command prints, from its words or its input.
func composedText(c command) string {
	switch {
	case phrase.Among(c.program(), "echo printf print"):
		return printedText(c)
	case phrase.Among(c.program(), filters):
		return c.input.drain()
	}
	return ""
}

// printedText returns what echo or printf prints. Of the escapes, only the line break matters: it ends a command.
func printedText(c command) string {
	words := c.words[1:]
	separator := " "
	hasEscapes := c.program() == "printf"
	// Options, and a format that only passes its arguments on, are no text.
	for ; len(words) > 0 && phrase.Among(words[0].text, `-n -e -r -- %s %s\n %b`); words = words[1:] {
		switch words[0].text {
		case "-e":
			hasEscapes = true
		case "%s":
			hasEscapes = false
		case `%s\n`:
			hasEscapes = false
			separator = "\n"
		}
	}
	text := joinWith(words, separator)
	if hasEscapes {
		return strings.NewReplacer(`\\`, `\`, `\n`, "\n").Replace(text)
	}
	return text
}

func (sh *shell) follow(c command) {
	switch c.program() {
	case "cd", "pushd", "popd":
		sh.changeDir(c)
	case "shift", "set":
		sh.vars["@"] = sh.paramsAfter(c)
	case "read", "unset", "mapfile", "readarray", "getopts", "printf":
		for _, name := range c.words[1:] {
			delete(sh.vars, name.text)
		}
	case "eval":
		if !strings.HasPrefix(joinWords(c.words[1:]), UnknownPiece) {
			sh.script(joinWords(c.words[1:]), c.flow)
			return
		}
		sh.runUnseen()
	case "source", ".":
		if len(c.words) > 1 {
			sh.fork().run(c.with(c.words[1:]))
		}
		sh.runUnseen()
	case "trap":
		sh.fork().script(c.options(optionSpec{}).operand(0), c.flow)
	case "find":
		sh.findActions(c)
	case "pwsh", "powershell":
		isCommand := func(w word) bool { return phrase.Among(strings.ToLower(w.text), "-c -command") }
		isScript := func(w word) bool { return strings.HasSuffix(strings.ToLower(w.text), ".ps1") }
		if at := slices.IndexFunc(c.words, isCommand); at > 0 {
			sh.child(PowerShell, c).script(joinWords(c.words[at+1:]), c.flow)
		} else if at := slices.IndexFunc(c.words, isScript); at > 0 {
			sh.yield(c.with(slices.Concat([]word{withSlashes(c.words[at])}, c.words[at+1:])))
		}
	case "bash", "sh", "dash", "ksh", "fish": // The simple commands of fish read like those of bash.
		sh.child(Bash, c).start(c)
	case "zsh":
		sh.child(Zsh, c).start(c)
	case "su", "runuser", "nix-shell":
		script, _ := c.options(optionSpec{valued: "c", long: "command run"}).value("-c --command --run")
		sh.child(Bash, c).in("").script(script.text, c.flow) // A login changes the folder.
	case "script":
		sh.recorded(c)
	case "git":
		sh.dropOptions(c)
		sh.forEachSubmodule(c)
	default:
		sh.dropOptions(c)
		sh.unwrap(c)
	}
}

// runUnseen stands for code that the shell runs itself and that cannot be read. Such code mostly sets up an
// environment, and leaves the folder and HOME as they are.
func (sh *shell) runUnseen() { sh.keepSharedVars(sh.newShell(sh.dialect, sh.dir)) }

// in returns a subshell in another folder.
func (sh *shell) in(dir string) *shell {
	child := sh.fork()
	child.dir = dir
	return child
}

// start follows a new shell's script if it is given with -c or on the input, and yields one that is given as a file.
func (sh *shell) start(c command) {
	args := c.options(optionSpec{valued: "oO", long: "rcfile init-file", inOrder: true})
	switch {
	case args.has("-n"):
	case args.has("-c --command"):
		if len(args.operands) > 2 && !args.operands[1].loose {
			sh.vars["@"] = mark(args.operands[2:])
		}
		sh.script(args.operand(0), c.flow)
	case len(args.operands) == 0 || args.has("-s") || joinWords(args.operands) == "-":
		sh.script(c.input.drain(), c.flow)
	default:
		sh.yield(c.with(args.operands)) // A script is no wrapper, whatever its name.
	}
}

// findActions follows the commands of find's -exec and its kin.
func (sh *shell) findActions(c command) {
	for i, w := range c.words {
		if !phrase.Among(w.text, "-exec -execdir -ok -okdir") || !sh.spend(len(c.words)) {
			continue
		}
		if end := slices.IndexFunc(c.words[i:], func(w word) bool { return phrase.Among(w.text, "; +") }); end > 0 {
			sh.in("").run(c.with(c.words[i+1 : i+end])) // Any operand may be a placeholder.
		}
	}
}
