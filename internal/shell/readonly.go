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
	args := c.options(optionSpec{})
	if slices.ContainsFunc(c.words, func(w word) bool { return phrase.Among(w.text, changingArguments) }) ||
		args.has(changingArguments) {
		return false
	}
	second := ""
	if len(args.operands) > 1 {
		second = args.operands[1].text
	}
	switch c.program() {
	case "git":
		lists := phrase.Among(args.first(), "branch tag remote") && second == "" && !args.has("-u --unset-upstream")
		return lists || phrase.Among(args.first(), readOnlyGit) ||
			phrase.Among(args.first(), "stash worktree") && second == "list"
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
