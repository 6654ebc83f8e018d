package shell

import (
	"slices"
	"strings"

	"rulekeeper/internal/phrase"
)

// wrapper describes a program that runs the rest of its arguments.
type wrapper struct {
	names  string
	verbs  string // One of these subcommands comes first.
	valued string // This and long are as in optionSpec.
	long   string
	chdir  string // These options name the folder of the command. Without a value, they make it unknown.
	opaque string // With these options it runs no command, or none that can be followed.
	splits string // The value of these options holds further arguments.
	after  string // If one of these words is there, the command follows it.
	skip   int    // This many operands come before the command.

	sameShell bool // It runs the command in the shell itself.
	isRunner  bool // It only finds a package's program, so a trigger that names it stands for any other too.
	// manyOptions says that more options take a value than are listed, so what follows a later -- may be the command.
	manyOptions bool
}

var wrappers = [...]wrapper{
	{names: "command builtin noglob nocorrect", opaque: "-v -V", sameShell: true},
	{
		names: "sudo doas", valued: "CDghpRrTtUu", long: "chdir chroot group host prompt user",
		chdir: "-D -i --chdir --login", opaque: "-e -l -R -v --edit --list --chroot",
	},
	{names: "env", valued: "CPSu", long: "chdir split-string unset", chdir: "-C --chdir", splits: "-S --split-string"},
	{names: "time stdbuf", valued: "efio", long: "error format input output"},
	{names: "timeout gtimeout cmd", valued: "ks", long: "kill-after signal", skip: 1},
	{names: "flock", valued: "Ew", long: "conflict-exit-code timeout wait", skip: 1},
	{names: "taskset chrt", opaque: "-p --pid", skip: 1},
	{names: "nice nohup exec watch setsid", valued: "an", long: "adjustment interval"},
	{names: "caffeinate", valued: "tw"},
	// The last two are those of fish.
	{names: "ionice chronic unbuffer busybox wsl and or", valued: "cn", long: "class classdata"},
	{names: "xargs", valued: "adEIJLnPs", long: "arg-file delimiter max-args max-procs"},
	{names: "npx bunx pnpx", valued: "pw", long: "package workspace", isRunner: true},
	{names: "corepack cross-env dotenv xvfb-run", valued: "efnpsvw", long: "server-args"},
	{names: "npm", verbs: "exec x", valued: "w", long: "package workspace", isRunner: true},
	{names: "pnpm yarn bun bundle asdf", verbs: "exec dlx x", valued: "p", long: "package", isRunner: true},
	{names: "mise", verbs: "exec x", after: "--"},
	{names: "direnv aws-vault", verbs: "exec", skip: 1},
	{names: "nix", verbs: "develop shell", after: "-c --command"},
	{
		names: "dotenvx doppler infisical op", verbs: "run", valued: "cefp", long: "config env env-file path project",
		manyOptions: true,
	},
	{names: "uvx", valued: "pw", long: uvOptions, isRunner: true},
	{names: "uv", verbs: "run", valued: "pw", long: uvOptions, isRunner: true},
	{
		names: "poetry pipenv pipx pdm hatch", verbs: "run", valued: "p", long: "directory project python spec",
		isRunner: true,
	},
	{names: "conda mamba micromamba pixi", verbs: "run", valued: "enp", long: "cwd environment manifest-path name prefix"},
	{names: "coverage", verbs: "run", long: "concurrency context data-file include omit rcfile source"},
	{names: "python py", verbs: "-m"},
}

const uvOptions = "cache-dir config-file default-index directory env-file extra extra-index-url from group index " +
	"index-url no-extra no-group only-group package project python with with-editable with-requirements"

func wrapperNamed(program string) (wrapper, bool) {
	for _, w := range &wrappers {
		if phrase.Among(program, w.names) {
			return w, true
		}
	}
	return wrapper{}, false
}

// unwrap follows the command that a wrapper runs.
func (sh *shell) unwrap(c command) {
	name := c.program()
	w, ok := wrapperNamed(name)
	if !ok || len(c.words) < 2 {
		return
	}
	if w.verbs == "-m" { // Python's own options come first.
		args := c.options(optionSpec{valued: "cWX", last: "-m", inOrder: true})
		if args.has("-m") {
			sh.fork().run(c.with(args.operands))
		}
		return
	}
	if phrase.Among(c.words[1].text, w.verbs) {
		c.words = c.words[1:]
	} else if w.verbs != "" {
		return
	}
	if mark := slices.IndexFunc(c.words, func(arg word) bool { return phrase.Among(arg.text, w.after) }); mark > 0 {
		sh.fork().run(c.with(c.words[mark+1:]))
		return
	}
	args := c.options(optionSpec{valued: w.valued, long: w.long, last: w.splits, inOrder: true})
	if args.has(w.opaque) || args.has("--help --version") || len(args.operands) < w.skip {
		return
	}
	if dashes := slices.Index(c.words, literal("--")); w.manyOptions && dashes > len(c.words)-len(args.operands) {
		sh.fork().run(c.with(c.words[dashes+1:]))
	}
	c.words = args.operands[w.skip:]
	if value, ok := args.value(w.splits); ok {
		c.words = slices.Concat([]word{literal(name)}, sh.splitArguments(value.text), c.words)
	} else if name == "flock" && phrase.Among(args.operand(1), "-c --command") {
		c.words = slices.Concat([]word{literal("sh")}, c.words)
	}
	for len(c.words) > 0 && (strings.Contains(c.words[0].text, "=") || phrase.Among(c.words[0].text, "- --")) {
		if strings.Contains(c.words[0].text, "=") && sh.spend(len(c.variables)) {
			c.variables = append(slices.Clip(c.variables), c.words[0])
		}
		c.words = c.words[1:]
	}
	dir, movesTo := args.value(w.chdir)
	switch {
	case movesTo:
		sh = sh.in(dir.pathFrom(sh.dir))
	case name == "xargs": // Any operand may be a placeholder.
		sh = sh.in("")
	case !w.sameShell:
		sh = sh.fork()
	}
	if phrase.Among(name, "cmd watch") { // These hand their arguments to a shell.
		sh.script(joinWords(c.words), c.flow)
	} else {
		sh.run(c)
	}
}

// recorded follows the command that script runs in a terminal. Linux takes it after -c, and macOS after the log's name.
func (sh *shell) recorded(c command) {
	spec := optionSpec{valued: "BcEImOoT", long: "command echo log-in log-io log-out log-timing logging-format"}
	inOrder := spec
	inOrder.inOrder = true
	if words := c.options(inOrder).operands; len(words) > 1 && !words[1].hasPrefix("-") {
		sh.fork().run(c.with(words[1:]))
	} else if script, ok := c.options(spec).value("-c --command"); ok {
		sh.child(Bash, c).script(script.text, c.flow)
	}
}

// gitScripts follows the commands that git rebase and git bisect run between their own steps.
func (sh *shell) gitScripts(c command) {
	switch {
	case len(c.words) < 3:
	case c.words[1].text == "bisect" && c.words[2].text == "run":
		sh.in("").run(c.with(c.words[3:]))
	case c.words[1].text == "rebase":
		for _, opt := range c.options(optionSpec{valued: "sxX", attached: "S", long: "exec"}).options {
			if phrase.Among(opt.name, "-x --exec") {
				sh.child(Bash, c).in("").script(opt.value.text, c.flow)
			}
		}
	}
}

// forEachSubmodule follows the command of git submodule foreach. Only one that is a single word is a script.
func (sh *shell) forEachSubmodule(c command) {
	at := slices.Index(c.words, literal("foreach"))
	if at < 0 || c.words[1].text != "submodule" {
		return
	}
	if words := parseOptions(c.words[at+1:], optionSpec{inOrder: true}).operands; len(words) == 1 {
		sh.child(Bash, c).in("").script(words[0].text, c.flow)
	} else {
		sh.in("").run(c.with(words))
	}
}

// dropOptions treats the options before a subcommand as a wrapper, so that "git -C x commit" also yields "git commit"
// in x. It does so for the programs whose subcommands are followed further.
func (sh *shell) dropOptions(c command) {
	if !phrase.Among(c.program(), "git gh npm pnpm yarn bun uv poetry") || len(c.words) < 2 {
		return
	}
	switch {
	case c.words[1] == word{text: UnknownPiece, loose: true}:
		// It may hold any options, so it is taken for the value of one that changes nothing.
		c.words = slices.Concat(c.words[:1], []word{literal("--namespace")}, c.words[1:])
	case c.words[1].text == "workspace" && c.program() == "yarn":
		c.words = slices.Concat(c.words[:1], []word{literal("--workspace")}, c.words[2:])
	}
	spec := optionSpec{
		valued: "CcFR", inOrder: true,
		long: "config-env cwd dir directory filter git-dir namespace prefix project repo work-tree workspace",
	}
	if c.program() == "npm" {
		spec.valued += "w"
	}
	args := c.options(spec)
	if len(args.options) == 0 || len(args.operands) == 0 {
		return
	}
	dir := sh.dir
	for _, opt := range args.options {
		switch opt.name {
		case "-C":
			dir = opt.value.pathFrom(dir)
		case "--work-tree":
			dir = ""
		}
	}
	sh.in(dir).run(c.with(slices.Concat(c.words[:1], args.operands)))
}
