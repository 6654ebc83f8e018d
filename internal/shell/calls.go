package shell

import (
	"path"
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
	args := sh.expand(call.Args...)
	if len(args) == 0 || !args[0].known {
		return
	}
	if body, ok := sh.functions[args[0].text]; ok {
		sh.callFunction(body, args[1:], f)
		return
	}
	if args[0].is("echo") || args[0].is("printf") {
		sh.compose(call.Args[1:]...)
	}
	sh.builtin(args, f)
}

func (sh *shell) callFunction(body *syntax.Stmt, args []word, f flow) {
	caller := sh.fork()
	sh.setParams(args)
	sh.statement(body, f)
	sh.land(returnFromFunction)
	sh.params = caller.params
	sh.keepSharedVars(caller) // what the function set may have been local
}

// builtin follows a command that may change the shell itself.
func (sh *shell) builtin(command []word, f flow) {
	if len(command) == 0 || !command[0].known || !sh.spend(nodeCost*len(command)) {
		return
	}
	switch name, args := command[0].text, command[1:]; name {
	case "cd":
		sh.cd(args)
	case "pushd":
		sh.pushd(args)
	case "popd":
		sh.popd(args)
	case "continue":
		sh.jump = continueLoop
	case "break":
		sh.jump = breakLoop
	case "return":
		sh.jump = returnFromFunction
	case "exit":
		sh.jump = exitShell
	case "shift", "set":
		sh.params = nil
	case "read", "unset", "mapfile", "readarray", "getopts":
		for _, arg := range args {
			delete(sh.vars, arg.text)
		}
	case "printf":
		if variable, ok := parseOptions(args, optionSpec{valued: "v", inOrder: true}).value("-v"); ok {
			delete(sh.vars, variable.text)
		}
	case "eval":
		if len(args) == 1 && args[0].known {
			sh.script(args[0].text, f)
			return
		}
		fallthrough
	case "source", ".":
		// These mostly set up an environment, and leave the folder and HOME as they are.
		sh.keepSharedVars(sh.newShell(sh.dir))
	case "command", "builtin":
		if parsed := parseOptions(args, optionSpec{inOrder: true}); !parsed.has("-v -V") {
			sh.builtin(parsed.operands, f)
		}
	default:
		sh.program(command, f)
	}
}

func (sh *shell) program(command []word, f flow) {
	if len(command) == 0 || !command[0].known || !sh.spend(nodeCost*len(command)) {
		return
	}
	switch name, args := strings.TrimSuffix(path.Base(command[0].text), ".exe"), command[1:]; name {
	case "sudo", "doas", "env", "time", "timeout", "nice", "nohup", "stdbuf", "exec":
		sh.wrapper(name, args, f)
	case "bash", "sh", "zsh", "dash":
		sh.childShell(args, f)
	case "tee":
		sh.tee(args, f)
	case "dd":
		sh.dd(args, f)
	case "sed", "gsed":
		sh.sed(args, f)
	case "perl":
		sh.perl(args)
	case "touch":
		sh.touch(args)
	case "mkdir":
		sh.mkdir(args)
	case "cp", "mv", "ln", "install":
		sh.copy(name, args)
	case "rm", "unlink":
		sh.remove(parseOptions(args, optionSpec{}).operands)
	case "cat", "nl":
		sh.cat(name, args, f)
	case "head", "tail":
		sh.headOrTail(name, args, f)
	case "grep", "egrep", "fgrep", "rg":
		sh.grep(name, args)
	case "git":
		sh.git(args, f)
	case "gh":
		sh.gh(args, f)
	case "diff":
		sh.notePatch(parseOptions(args, optionSpec{valued: "UxXI"}).has("-u -U --unified"), f)
	}
}

// wrapper follows a program that runs the rest of its arguments.
func (sh *shell) wrapper(name string, args []word, f flow) {
	spec, chdir, opaque := optionSpec{inOrder: true}, "", "--help --version"
	switch name {
	case "sudo", "doas":
		spec.valued, spec.long = "CDghpRrTtUu", "chdir chroot group host prompt user"
		chdir, opaque = "-D --chdir", "-e -i -l -R -v --edit --login --list --chroot"
	case "env":
		spec.valued, spec.long = "CPSu", "chdir split-string unset"
		chdir, opaque = "-C --chdir", "-S --split-string"
	case "time", "stdbuf":
		spec.valued, spec.long = "efio", "format output"
	case "timeout", "nice", "exec":
		spec.valued, spec.long = "akns", "adjustment kill-after signal"
	}
	parsed := parseOptions(args, spec)
	if parsed.has(opaque) {
		return
	}
	command := parsed.operands
	if name == "timeout" && len(command) > 0 {
		command = command[1:]
	}
	for len(command) > 0 && strings.Contains(command[0].text, "=") {
		command = command[1:]
	}
	child := sh.fork()
	if dir, ok := parsed.value(chdir); ok {
		child.dir = sh.path(dir)
	}
	child.program(command, f)
}

func (sh *shell) childShell(args []word, f flow) {
	parsed := parseOptions(args, optionSpec{valued: "oO", long: "rcfile init-file", inOrder: true})
	if !parsed.has("-c") || parsed.has("-n") || len(parsed.operands) == 0 || !parsed.operands[0].known {
		return
	}
	child := sh.newShell(sh.dir)
	child.keepSharedVars(sh)
	if len(parsed.operands) > 2 && !parsed.operands[1].loose {
		child.setParams(parsed.operands[2:])
	}
	child.script(parsed.operands[0].text, f)
}

func (sh *shell) script(text string, f flow) {
	const parserCost = 32 * nodeCost
	if !sh.spend(parserCost + 4*len(text)) {
		return
	}
	if file, err := parse(text); err == nil {
		sh.list(file.Stmts, f)
	}
}
