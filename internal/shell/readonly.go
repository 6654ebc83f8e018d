package shell

import (
	"slices"
	"strings"

	"rulekeeper/internal/phrase"
)

// readOnlyPrograms change nothing, unless they have one of the arguments in changingArguments.
const readOnlyPrograms = "cat nl head tail grep egrep fgrep rg ls tree find fd wc diff cmp comm stat file du df pwd " +
	"which type echo printf print test [ : true false sleep date basename dirname realpath readlink sort uniq cut tr " +
	"column jq sed awk cd pushd popd set export local declare read exit return break continue whoami uname " +
	"printenv ps"

const changingArguments = "-delete -fprint -fprintf -fls --output --in-place inplace --exec"

const readOnlyGit = "status log diff show blame grep ls-files ls-tree rev-parse rev-list cat-file describe shortlog " +
	"merge-base show-ref for-each-ref check-ignore diff-tree diff-index diff-files"

// isReadOnly reports whether the command surely changes nothing by itself. Its redirections are judged apart.
func (c command) isReadOnly() bool {
	if len(c.words) == 0 {
		return true
	}
	args := c.options(optionSpec{})
	if slices.ContainsFunc(c.words, func(w word) bool { return phrase.Among(w.text, changingArguments) }) ||
		args.has(changingArguments) {
		return false
	}
	second := args.operand(1)
	switch c.program() {
	case "git":
		lists := phrase.Among(args.operand(0), "branch tag remote") && second == "" && !args.has("-u --unset-upstream")
		return lists || phrase.Among(args.operand(0), readOnlyGit) ||
			phrase.Among(args.operand(0), "stash worktree") && second == "list"
	case "gh":
		return phrase.Among(second, "view list diff status checks")
	case "sed", "sort", "tree", "fd":
		return !args.has("-i -I -o -x -X")
	case "uniq":
		return second == ""
	case "awk":
		return !strings.ContainsAny(joinWords(c.words), ">|") && !strings.Contains(joinWords(c.words), "system")
	}
	return phrase.Among(c.program(), readOnlyPrograms)
}

// bringsFiles reports whether the command has git replace files of the working tree.
func (c command) bringsFiles() bool {
	if c.program() != "git" && c.program() != "gh" && c.program() != "glab" {
		return false
	}
	args := c.options(optionSpec{})
	verb := args.operand(0)
	second := args.operand(1)
	switch {
	case args.has("--dry-run"):
		return false
	case c.program() != "git": // Deleting the branch of a merge checks out its base and pulls.
		return phrase.Among(second, "checkout sync clone") || second == "merge" && args.has("-d --delete-branch")
	case verb == "checkout" || verb == "switch":
		return len(args.operands) != 2 || !args.has("-b -B -c -C --create") // A new branch here changes no file.
	case verb == "reset":
		return args.has("--hard --merge --keep")
	case verb == "restore":
		return args.has("-W --worktree") || !args.has("-S --staged")
	case verb == "stash":
		return !phrase.Among(second, "list show drop clear")
	case phrase.Among(verb, "submodule subtree worktree"):
		return phrase.Among(second, "add update pull merge")
	}
	return phrase.Among(verb, "pull merge rebase cherry-pick revert am clone bisect sparse-checkout")
}
