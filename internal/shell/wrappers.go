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
	skip   int    // This many operands come before the command.

	sameShell bool // It runs the command in the shell itself.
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
	{names: "npx bunx pnpx uvx corepack cross-env dotenv xvfb-run", valued: "ep", long: "package from with"},
	{names: "npm pnpm yarn bun bundle mise asdf", verbs: "exec dlx x"},
	{names: "direnv aws-vault", verbs: "exec", skip: 1},
	{names: "nix", verbs: "develop"},
	{
		names: "uv poetry pipenv pipx pdm hatch conda pixi dotenvx doppler op coverage", verbs: "run",
		valued: "n", long: "with python group extra project package directory env-file name",
	},
	{names: "python py", verbs: "-m"},
}

// unwrap follows the command that a wrapper runs.
func (sh *shell) unwrap(c command) {
	name := strings.TrimRight(c.program(), ".0123456789") // Python has its version in its name.
	at := slices.IndexFunc(wrappers[:], func(w wrapper) bool { return phrase.Among(name, w.names) })
	if at < 0 || len(c.words) < 2 {
		return
	}
	w := wrappers[at]
	for w.verbs == "-m" && len(c.words) > 2 && phrase.Among(c.words[1].text, "-u -B -E -I -O -s") {
		c.words = c.words[1:]
	}
	if phrase.Among(c.words[1].text, w.verbs) {
		c.words = c.words[1:]
	} else if w.verbs != "" {
		return
	}
	args := c.options(optionSpec{valued: w.valued, long: w.long, last: w.splits, inOrder: true})
	if args.has(w.opaque) || args.has("--help --version") || len(args.operands) < w.skip {
		return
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
// in x.
func (sh *shell) dropOptions(c command) {
	const programs = "git gh glab docker podman docker-compose kubectl helm terraform tofu aws gcloud npm pnpm yarn " +
		"bun make cargo go uv poetry"
	if !phrase.Among(c.program(), programs) || len(c.words) < 2 {
		return
	}
	if c.words[1].hasPrefix("+") { // It is cargo's toolchain.
		c.words = slices.Concat(c.words[:1], []word{literal("--toolchain")}, c.words[2:])
	}
	head := 1
	if c.words[1].text == "compose" {
		head = 2
	}
	if len(c.words) > head && c.words[head] == (word{text: UnknownPiece, loose: true}) {
		// It may hold any options, so it is taken for the value of one that changes nothing.
		c.words = slices.Concat(c.words[:head], []word{literal("--namespace")}, c.words[head:])
	}
	spec := optionSpec{
		valued: "CcFfHnR", inOrder: true,
		long: "git-dir namespace work-tree config-env repo context kubeconfig prefix dir directory filter cwd file " +
			"workspace profile region project project-name env-file",
	}
	switch {
	case c.program() == "npm":
		spec.valued += "w"
	case head == 2 || c.program() == "docker-compose":
		spec.valued += "p"
	}
	args := parseOptions(c.words[head:], spec)
	if args.has("-j") && len(args.operands) > 1 && strings.Trim(args.operand(0), "0123456789"+UnknownPiece) == "" {
		args.operands = args.operands[1:] // It is make's optional number of jobs.
	}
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
	sh.in(dir).run(c.with(slices.Concat(c.words[:head], args.operands)))
}
