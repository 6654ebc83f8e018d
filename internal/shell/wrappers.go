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
	args := c.options(optionSpec{valued: w.valued, long: w.long, inOrder: true})
	if args.has(w.opaque) || args.has("--help --version") || len(args.operands) < w.skip {
		return
	}
	c.words = args.operands[w.skip:]
	for len(c.words) > 0 && (strings.Contains(c.words[0].text, "=") || c.words[0].is("--")) {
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
	if phrase.Among(name, "cmd watch") { // These hand their arguments to a shell.
		sh.script(joinWords(c.words), c.flow)
		return
	}
	sh.run(c)
}

// findActions follows the commands of find's -exec and its kin.
func (sh *shell) findActions(c command) {
	words := c.words
	for i, w := range words {
		end := slices.IndexFunc(words[i:], func(w word) bool { return w.is(";") || w.is("+") })
		if end > 0 && phrase.Among(w.text, "-exec -execdir -ok -okdir") {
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
	if c.words[1].is("compose") {
		head = 2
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
	if args.has("-j") && len(args.operands) > 1 && strings.Trim(args.first(), "0123456789"+UnknownPiece) == "" {
		args.operands = args.operands[1:] // It is make's optional number of jobs.
	}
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
	c.words = slices.Concat(c.words[:head], args.operands)
	child.run(c)
}

// childShell follows a script that is given with -c or on the input, and yields one that is given as a file.
func (sh *shell) childShell(c command) {
	args := c.options(optionSpec{valued: "oO", long: "rcfile init-file", inOrder: true})
	child := sh.newShell(sh.dir)
	if c.program() == "zsh" {
		child.dialect = Zsh
	}
	switch {
	case args.has("-n"):
	case args.has("-c"):
		if len(args.operands) > 2 && !args.operands[1].loose {
			child.params = args.operands[2:]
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
	at := slices.IndexFunc(c.words, func(w word) bool { return phrase.Among(strings.ToLower(w.text), "-c -command") })
	if at > 0 {
		child := sh.newShell(sh.dir)
		child.dialect = PowerShell
		child.script(joinWords(c.words[at+1:]), c.flow)
	}
}
