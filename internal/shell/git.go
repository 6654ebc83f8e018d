package shell

import (
	"slices"
	"strings"
)

const (
	patchOptions   = "-p -u -U --patch --unified --patch-with-stat"
	summaryOptions = "-s --no-patch --quiet --stat --shortstat --numstat --name-only --name-status --raw --summary --check"
)

func (e *collector) noteDiff(c command, prints bool) {
	if prints && !c.hidden && c.dir != "" && len(e.diffs) < maxFolders && !slices.Contains(e.diffs, c.dir) {
		e.diffs = append(e.diffs, c.dir)
	}
}

// git looks at a command whose second word is the verb. The walk yields one for each that has git's own options.
func (e *collector) git(c command) {
	if len(c.words) < 2 {
		return
	}
	c.words = c.words[1:]
	args := c.options(optionSpec{attached: "GSU"})
	switch verb := c.words[0].text; {
	case args.has("--dry-run") || among(verb, "rm mv") && args.has("-n --cached"):
	case verb == "rm":
		// git expands a quoted glob itself.
		e.remove(c, slices.DeleteFunc(args.operands, func(w word) bool { return strings.ContainsAny(w.text, "*?:") }))
	case verb == "mv":
		e.copy(c)
	default:
		for _, operand := range args.operands {
			_, name, isBlob := strings.Cut(operand.text, ":")
			if isBlob && name != "" && among(verb, "show cat-file") && !c.hidden && c.dir != "" {
				e.blobs = append(e.blobs, location{dir: c.dir, name: name})
			}
		}
		if folder, _ := args.value("--relative"); folder.text != "" && c.dir != "" {
			c.dir = folder.pathFrom(repositoryRoot(c.dir))
		}
		e.noteDiff(c, gitPrintsDiff(verb, args))
		e.GitBringsFiles = e.GitBringsFiles || gitBringsFiles(verb, args)
	}
}

func gitPrintsDiff(verb string, args arguments) bool {
	switch verb {
	case "diff":
		return args.has(patchOptions) || !args.has(summaryOptions)
	case "show":
		namesCommit := func(w word) bool { return !strings.Contains(w.text, ":") } // REV:PATH prints a file.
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
		return len(args.operands) != 1 || !args.has("-b -B -c -C --create") // A new branch here changes no file.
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

func (e *collector) gh(c command) {
	args := c.options(optionSpec{valued: "R", long: "repo"})
	if len(args.operands) < 2 {
		return
	}
	switch args.first() + " " + args.operands[1].text {
	case "pr diff":
		e.noteDiff(c, !args.has("--name-only"))
	case "pr checkout", "repo sync", "repo clone":
		e.GitBringsFiles = true
	case "pr merge": // Deleting the branch checks out its base and pulls.
		e.GitBringsFiles = e.GitBringsFiles || args.has("-d --delete-branch")
	}
}
