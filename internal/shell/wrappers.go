package shell

import (
	"slices"
	"strings"
)

// wrapper describes a program that runs the rest of its arguments.
type wrapper struct {
	names  string
	valued string // As in optionSpec.
	long   string
	chdir  string // These options name the folder of the command.
	opaque string // With these options it runs no command, or none that can be followed.
	skip   int    // This many operands come before the command.
}

var wrappers = [...]wrapper{
	{names: "command builtin", opaque: "-v -V"},
	{
		names: "sudo doas", valued: "CDghpRrTtUu", long: "chdir chroot group host prompt user",
		chdir: "-D --chdir", opaque: "-e -i -l -R -v --edit --login --list --chroot",
	},
	{names: "env", valued: "CPSu", long: "chdir split-string unset", chdir: "-C --chdir", opaque: "-S --split-string"},
	{names: "time stdbuf", valued: "efio", long: "format output"},
	{names: "timeout", valued: "ks", long: "kill-after signal", skip: 1},
	{names: "nice nohup exec", valued: "an", long: "adjustment"},
}

func (sh *shell) unwrap(c command) {
	name := c.program()
	at := slices.IndexFunc(wrappers[:], func(w wrapper) bool { return among(name, w.names) })
	if at < 0 {
		return
	}
	w := wrappers[at]
	args := c.options(optionSpec{valued: w.valued, long: w.long, inOrder: true})
	if args.has(w.opaque) || args.has("--help --version") || len(args.operands) < w.skip {
		return
	}
	c.words = args.operands[w.skip:]
	for len(c.words) > 0 && strings.Contains(c.words[0].text, "=") {
		c.words = c.words[1:]
	}
	if !among(name, "command builtin") {
		sh = sh.fork()
	}
	if dir, ok := args.value(w.chdir); ok {
		sh.dir = dir.pathFrom(sh.dir)
	}
	sh.run(c)
}

// gitOptions treats git's own options as a wrapper, so that "git -C x commit" also yields "git commit" in x.
func (sh *shell) gitOptions(c command) {
	args := c.options(optionSpec{valued: "Cc", long: "git-dir namespace work-tree", inOrder: true})
	if len(args.options) == 0 {
		return
	}
	git := sh.fork()
	for _, opt := range args.options {
		switch opt.name {
		case "-C":
			git.dir = opt.value.pathFrom(git.dir)
		case "--work-tree":
			git.dir = ""
		}
	}
	c.words = slices.Concat(c.words[:1], args.operands)
	git.run(c)
}

func (sh *shell) childShell(c command) {
	args := c.options(optionSpec{valued: "oO", long: "rcfile init-file", inOrder: true})
	if !args.has("-c") || args.has("-n") || len(args.operands) == 0 || !args.operands[0].known {
		return
	}
	child := sh.newShell(sh.dir)
	child.keepSharedVars(sh)
	if len(args.operands) > 2 && !args.operands[1].loose {
		child.setParams(args.operands[2:])
	}
	child.list(sh.parse(args.first()), c.flow)
}
