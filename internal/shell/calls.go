package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func (sh *shell) call(call *syntax.CallExpr, f flow) {
	if len(call.Args) == 0 {
		for _, assign := range call.Assigns {
			sh.assign(assign)
		}
		return
	}
	words := sh.expand(call.Args...)
	if len(words) > 0 && words[0].known && sh.functions[words[0].text] != nil {
		caller := sh.fork()
		sh.params = words[1:]
		sh.list(f, sh.functions[words[0].text])
		sh.params = caller.params
		sh.keepSharedVars(caller) // What the function set may have been local.
		return
	}
	c := command{flow: f, words: words, source: call}
	for _, assign := range call.Assigns {
		if assign.Value != nil && sh.spend(len(c.variables)) {
			c.variables += assign.Name.Value + "=" + sh.expandUnsplit(assign.Value).text + " "
		}
	}
	sh.run(c)
}

// run yields a command, and follows it if it changes the shell or runs another.
func (sh *shell) run(c command) {
	if !sh.spend(nodeCost * len(c.words)) {
		return
	}
	c.dir = sh.dir
	c.text = composedText(c)
	sh.spend(len(c.text))
	c.output.text = append(c.output.text, c.text...)
	at := len(sh.commands)
	sh.commands = append(sh.commands, c)
	sh.follow(c)
	sh.commands[at].wraps = len(sh.commands) > at+1 && c.program() != "find"
}

func (sh *shell) follow(c command) {
	switch c.program() {
	case "cd", "pushd", "popd":
		sh.changeDir(c)
	case "shift", "set":
		sh.params = nil
	case "read", "unset", "mapfile", "readarray", "getopts", "printf":
		for _, name := range c.words[1:] {
			delete(sh.vars, name.text)
		}
	case "eval":
		if !strings.HasPrefix(joinWords(c.words[1:]), UnknownPiece) {
			sh.script(joinWords(c.words[1:]), c.flow)
			return
		}
		fallthrough
	case "source", ".":
		// These mostly set up an environment, and leave the folder and HOME as they are.
		sh.keepSharedVars(sh.newShell(sh.dir))
	case "trap":
		sh.fork().script(c.options(optionSpec{}).first(), c.flow)
	case "find":
		sh.findActions(c)
	case "pwsh", "powershell":
		sh.childPowerShell(c)
	case "bash", "sh", "zsh", "dash", "ksh":
		sh.childShell(c)
	default:
		sh.dropOptions(c)
		sh.unwrap(c)
	}
}
