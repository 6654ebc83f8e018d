package shell

import (
	"slices"
	"strings"
)

// wrapper describes a program that runs the rest of its arguments.
type wrapper struct {
	names  string
	verbs  string // One of these subcommands comes first.
	valued string // This and long are as in optionSpec.
	long   string
	chdir  string // These options name the folder of the command. Without a value, they make it unknown.
	opaque string // With these options it runs no command, or none that can be followed.
	skip   int    // This many operands come before the command.
}

var wrappers = [...]wrapper{
	{names: "command builtin noglob nocorrect", opaque: "-v -V"},
	{
		names: "sudo doas", valued: "CDghpRrTtUu", long: "chdir chroot group host prompt user",
		chdir: "-D -i --chdir --login", opaque: "-e -l -R -v --edit --list --chroot",
	},
	{names: "env", valued: "CPSu", long: "chdir split-string unset", chdir: "-C --chdir", opaque: "-S --split-string"},
	{names: "time stdbuf", valued: "efio", long: "format output"},
	{names: "timeout gtimeout flock cmd", valued: "ksw", long: "kill-after signal timeout", skip: 1},
	{names: "nice nohup exec watch setsid caffeinate", valued: "ant", long: "adjustment interval"},
	{names: "ionice", valued: "cn"},
	{names: "xargs", valued: "adEIJLnPs", long: "arg-file delimiter max-args max-procs"},
	{names: "npx bunx pnpx uvx", valued: "p", long: "package from with"},
	{names: "npm pnpm yarn bundle", verbs: "exec dlx"},
	{names: "uv poetry pipenv pdm", verbs: "run", long: "with python group extra project env-file"},
	{names: "python python3", verbs: "-m"},
}

// unwrap follows the command that a wrapper runs.
func (sh *shell) unwrap(c command) {
	name := c.program()
	at := slices.IndexFunc(wrappers[:], func(w wrapper) bool { return among(name, w.names) })
	if at < 0 || len(c.words) < 2 {
		return
	}
	w := wrappers[at]
	if among(c.words[1].text, w.verbs) {
		c.words = c.words[1:]
	} else if w.verbs != "" {
		return
	}
	args := c.options(optionSpec{valued: w.valued, long: w.long, inOrder: true})
	if args.has(w.opaque) || args.has("--help --version") || len(args.operands) < w.skip {
		return
	}
	c.words = args.operands[w.skip:]
	for len(c.words) > 0 && strings.Contains(c.words[0].text, "=") {
		c.words = c.words[1:]
	}
	if at > 0 { // Only the first row runs its command in the same shell.
		sh = sh.fork()
	}
	if dir, ok := args.value(w.chdir); ok {
		sh.dir = dir.pathFrom(sh.dir)
	}
	if name == "xargs" {
		sh.dir = "" // Any operand may be a placeholder.
	}
	sh.run(c)
}

// findActions follows the commands of find's -exec and its kin.
func (sh *shell) findActions(c command) {
	words := c.words
	for i, w := range words {
		end := slices.IndexFunc(words[i:], func(w word) bool { return w.is(";") || w.is("+") })
		if end > 0 && among(w.text, "-exec -execdir -ok -okdir") {
			action := sh.fork()
			action.dir = "" // Any operand may be a placeholder.
			c.words = words[i+1 : i+end]
			action.run(c)
		}
		if !sh.spend(len(words)) {
			return
		}
	}
}

// hasSubcommands lists programs that take options of their own before a subcommand.
const hasSubcommands = "git gh docker kubectl helm terraform npm pnpm yarn make cargo"

// dropOptions treats such options as a wrapper, so that "git -C x commit" also yields "git commit" in x.
func (sh *shell) dropOptions(c command) {
	args := c.options(optionSpec{
		valued: "CcFHnR", inOrder: true,
		long: "git-dir namespace work-tree config-env repo context kubeconfig prefix dir filter cwd",
	})
	if len(args.options) == 0 || len(args.operands) == 0 {
		return
	}
	child := sh.fork()
	for _, opt := range args.options {
		switch opt.name {
		case "-C":
			child.dir = opt.value.pathFrom(child.dir)
		case "--work-tree":
			child.dir = ""
		}
	}
	c.words = slices.Concat(c.words[:1], args.operands)
	child.run(c)
}

// childShell follows a script that is given with -c or on the input, and yields one that is given as a file.
func (sh *shell) childShell(c command) {
	args := c.options(optionSpec{valued: "oO", long: "rcfile init-file", inOrder: true})
	child := sh.newShell(sh.dir)
	child.keepSharedVars(sh)
	if c.program() == "zsh" {
		child.dialect = Zsh
	}
	switch {
	case args.has("-n"):
	case args.has("-c"):
		if len(args.operands) > 2 && !args.operands[1].loose {
			child.setParams(args.operands[2:])
		}
		child.script(args.first(), c.flow)
	case len(args.operands) == 0 || args.has("-s"):
		child.script(c.input.drain(), c.flow)
	default:
		c.words = args.operands
		child.run(c)
	}
}

// childPowerShell follows the script after -Command.
func (sh *shell) childPowerShell(c command) {
	at := slices.IndexFunc(c.words, func(w word) bool { return among(strings.ToLower(w.text), "-c -command") })
	if at > 0 {
		child := sh.newShell(sh.dir)
		child.dialect = PowerShell
		child.script(joinWords(c.words[at+1:]), c.flow)
	}
}
