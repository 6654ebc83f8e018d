package shell

import (
	"slices"
	"strings"

	"rulekeeper/internal/phrase"
)

// noteDiff leaves it to the output to show whether the command printed a diff.
func (e *collector) noteDiff(c command) {
	if !c.hidden && len(e.diffs.list) < maxFolders {
		e.diffs.add(c.dir)
	}
}

// git looks at a command whose second word is the verb. The walk yields one for each that has git's own options.
func (e *collector) git(c command) {
	if len(c.words) < 2 {
		return
	}
	c.words = c.words[1:]
	args := c.options(optionSpec{})
	switch verb := c.words[0].text; {
	case args.has("--dry-run") || phrase.Among(verb, "rm mv") && args.has("-n --cached"):
	case verb == "rm":
		// git expands a quoted glob itself.
		e.remove(c, slices.DeleteFunc(args.operands, func(w word) bool { return strings.ContainsAny(w.text, "*?:") }))
	case verb == "mv":
		e.copy(c)
	default:
		for _, operand := range args.operands {
			if _, name, _ := strings.Cut(operand.text, ":"); phrase.Among(verb, "show cat-file") && !c.hidden && c.dir != "" {
				e.addBlob(c.dir, name)
			}
		}
		if folder, _ := args.value("--relative"); folder.text != "" && c.dir != "" {
			c.dir = folder.pathFrom(repositoryRoot(c.dir))
		}
		e.noteDiff(c)
		e.GitBringsFiles = e.GitBringsFiles || gitBringsFiles(verb, args)
	}
}

// addBlob takes the PATH of REV:PATH, which starts at the root unless it starts with a dot and a slash.
func (e *collector) addBlob(dir, name string) {
	if name != "" && !strings.HasPrefix(strings.TrimLeft(name, "."), "/") {
		dir = repositoryRoot(dir)
	}
	e.blobs = append(e.blobs, resolve(dir, name))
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
		return !phrase.Among(args.first(), "list show drop clear")
	case "submodule", "subtree", "worktree":
		return phrase.Among(args.first(), "add update pull merge")
	}
	return false
}

// ghBringsFiles counts a merge too, because deleting the branch checks out its base and pulls.
func ghBringsFiles(c command) bool {
	args := c.options(optionSpec{})
	return len(args.operands) > 1 && (phrase.Among(args.operands[1].text, "checkout sync clone") ||
		args.operands[1].is("merge") && args.has("-d --delete-branch"))
}
