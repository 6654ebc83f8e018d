package shell

import (
	"slices"
	"strings"
)

const (
	patchOptions   = "-p -u -U --patch --unified --patch-with-stat"
	summaryOptions = "-s --no-patch --quiet --stat --shortstat --numstat --name-only --name-status --raw --summary --check"
)

func (sh *shell) notePatch(prints bool, f flow) {
	sh.PrintsDiff = sh.PrintsDiff || prints && !f.hidden
}

func (sh *shell) git(args []word, f flow) {
	global := parseOptions(args, optionSpec{valued: "Cc", long: "git-dir namespace work-tree", inOrder: true})
	if len(global.operands) == 0 {
		return
	}
	git := sh.fork()
	for _, opt := range global.options {
		switch opt.name {
		case "-C":
			git.dir = git.path(opt.value)
		case "--work-tree":
			git.dir = ""
		}
	}
	verb, args := global.operands[0].text, global.operands[1:]
	parsed := parseOptions(args, optionSpec{attached: "GSU"})
	switch verb {
	case "rm":
		if !parsed.has("-n --dry-run --cached") {
			// git expands a quoted glob itself.
			git.remove(slices.DeleteFunc(parsed.operands, func(w word) bool { return strings.ContainsAny(w.text, "*?:") }))
		}
	case "mv":
		if !parsed.has("-n --dry-run") {
			git.copy("mv", args)
		}
	default:
		sh.notePatch(gitPrintsDiff(verb, parsed), f)
		sh.GitBringsFiles = sh.GitBringsFiles || gitBringsFiles(verb, parsed)
	}
}

func gitPrintsDiff(verb string, args arguments) bool {
	switch verb {
	case "diff":
		return args.has(patchOptions) || !args.has(summaryOptions)
	case "show":
		namesCommit := func(w word) bool { return !strings.Contains(w.text, ":") } // REV:PATH prints a file
		commits := len(args.operands) == 0 || slices.ContainsFunc(args.operands, namesCommit)
		return commits && gitPrintsDiff("diff", args)
	case "log", "diff-tree", "diff-index", "diff-files":
		return args.has(patchOptions)
	case "stash":
		return among(args.first(), "show list") && args.has(patchOptions)
	case "format-patch":
		return args.has("--stdout")
	}
	return false
}

func gitBringsFiles(verb string, args arguments) bool {
	switch verb {
	case "pull", "merge", "rebase", "cherry-pick", "revert", "am", "clone", "bisect", "sparse-checkout":
		return true
	case "checkout", "switch":
		return len(args.operands) != 1 || !args.has("-b -B -c -C --create") // a new branch here changes no file
	case "reset":
		return args.has("--hard --merge --keep")
	case "restore":
		return args.has("-W --worktree") || !args.has("-S --staged")
	case "stash":
		return !among(args.first(), "list show drop clear")
	case "submodule", "subtree", "worktree":
		return among(args.first(), "add update pull merge")
	}
	return false
}

func (sh *shell) gh(args []word, f flow) {
	parsed := parseOptions(args, optionSpec{valued: "R", long: "repo"})
	if len(parsed.operands) < 2 {
		return
	}
	switch parsed.first() + " " + parsed.operands[1].text {
	case "pr diff":
		sh.notePatch(!parsed.has("--name-only"), f)
	case "pr checkout", "repo sync", "repo clone":
		sh.GitBringsFiles = true
	case "pr merge": // deleting the branch checks out its base and pulls
		sh.GitBringsFiles = sh.GitBringsFiles || parsed.has("-d --delete-branch")
	}
}
