package shell

import "mvdan.cc/sh/v3/syntax"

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
		sh.setParams(words[1:])
		sh.statement(sh.functions[words[0].text], f)
		sh.params = caller.params
		sh.keepSharedVars(caller) // What the function set may have been local.
		return
	}
	sh.run(command{flow: f, words: words, source: call})
}

// run yields a command, and follows it if it changes the shell or runs another.
func (sh *shell) run(c command) {
	if !sh.spend(nodeCost * len(c.words)) {
		return
	}
	c.dir = sh.dir
	sh.commands = append(sh.commands, c)
	switch c.program() {
	case "cd", "pushd", "popd":
		sh.changeDir(c)
	case "exit":
		sh.exited = true
	case "shift", "set":
		sh.params = nil
	case "read", "unset", "mapfile", "readarray", "getopts":
		for _, name := range c.words[1:] {
			delete(sh.vars, name.text)
		}
	case "printf":
		name, _ := c.options(optionSpec{valued: "v", inOrder: true}).value("-v")
		delete(sh.vars, name.text)
	case "eval", "source", ".":
		if c.program() == "eval" && len(c.words) == 2 && c.words[1].known {
			sh.list(sh.parse(c.words[1].text), c.flow)
			return
		}
		// These mostly set up an environment, and leave the folder and HOME as they are.
		sh.keepSharedVars(sh.newShell(sh.dir))
	case "bash", "sh", "zsh", "dash":
		sh.childShell(c)
	case "git":
		sh.gitOptions(c)
	default:
		sh.unwrap(c)
	}
}
