package planner

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"rulekeeper/internal/lint"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/slim/evidence"
)

const (
	commitCall = "Bash(git commit *)"
	pushCall   = "Bash(git push *)"
	prCall     = "Bash(gh pr *)"
)

// deed is the words for something that is done, and the commands that do it.
type deed struct {
	words    phrase.List
	commands string // with commas between them
}

const (
	remoteCommands    = "ssh,scp,rsync"
	newBranchCommands = "git checkout -b,git switch -c,git branch,git worktree add"
	branchCommands    = "git checkout,git switch,git branch,git worktree,git commit,git push"
)

// bash returns the triggers for some commands with commas between them.
func bash(commands string) []string { return evidence.Bash(strings.Split(commands, ",")...) }

// callsFor returns the calls of those deeds that a text in lower case has a word for.
func callsFor(lower string, deeds []deed) []string {
	var calls []string
	for _, deed := range deeds {
		if deed.words.InLower(lower) {
			calls = union(calls, bash(deed.commands))
		}
	}
	return calls
}

// callsOfDeeds returns the calls that announce the deeds that a text speaks of.
func callsOfDeeds(text string) []string {
	lower := strings.ToLower(text)
	calls := callsFor(lower, []deed{
		{words: phrase.Committing, commands: "git commit"},
		{words: phrase.Pushing, commands: "git push"},
		{words: phrase.Proposing, commands: "gh pr,git push"},
		{words: phrase.Merging, commands: "git merge,gh pr"},
		{words: phrase.Branching, commands: branchCommands},
		{words: "git", commands: "git add,git pull,git rebase," + branchCommands},
		{words: "git stash*,stashing", commands: "git stash"},
		{words: "git tag*", commands: "git tag"},
		{words: "git submodule*", commands: "git submodule"},
		{words: "git revert*,reverting commit*,revert a commit", commands: "git revert"},
		{words: "cherry-pick*", commands: "git cherry-pick"},
		{words: phrase.Releasing, commands: "git tag,gh release"},
		{words: phrase.Filing, commands: "gh issue"},
	})
	if phrase.Subagent.InLower(lower) {
		calls = append(calls, "Agent")
	}
	return calls
}

// atOtherForges returns the calls that do the deeds of gh in this project: at GitLab, or through an MCP server.
func (p *planner) atOtherForges(calls []string) []string {
	var more []string
	for _, deed := range []struct{ gh, glab, tool string }{
		{gh: "gh pr", glab: "glab mr", tool: "*_request*"},
		{gh: "gh issue", glab: "glab issue", tool: "*issue*"},
		{gh: "gh release", glab: "glab release", tool: "*release*"},
	} {
		if !hasCommand(calls, deed.gh) {
			continue
		}
		if lint.IsListed(p.files[0].BaseFiles, ".gitlab-ci.yml") {
			more = append(more, bash(deed.glab)...)
		}
		for server := range gjson.Get(p.files[0].neighbour(".mcp.json"), "mcpServers").Map() {
			if phrase.Among(server, "github gitlab") {
				more = append(more, "mcp__"+server+"__"+deed.tool)
			}
		}
	}
	slices.Sort(more)
	return more
}

// plainCalls returns the calls for the words that mean one thing only, even beside names from the code.
func plainCalls(words string) []string {
	return callsFor(words, []deed{
		{words: phrase.Proposing, commands: "gh pr"},
		{words: phrase.AtCommit, commands: "git commit"},
		{words: phrase.PushingBranches, commands: "git push"},
		{words: phrase.Connecting, commands: remoteCommands},
		{words: phrase.Discarding, commands: "git reset,git clean,git checkout,git restore"},
		{words: phrase.NamingBranches, commands: newBranchCommands},
		{words: phrase.Rebasing, commands: "git rebase,git pull,git merge"},
	})
}

// rareCalls returns the calls of the deeds in an order that few tasks do, so that a trigger costs little.
func (o order) rareCalls(words string) []string {
	if len(o.Names) > 1 && !phrase.MergingBranches.InLower(words) {
		return nil // Code is merged and released too.
	}
	return slices.DeleteFunc(callsOfDeeds(words), func(call string) bool {
		command := evidence.CommandOf(call)
		return strings.HasPrefix(command, "git ") && command != "git merge" || command == "gh release"
	})
}

// barredCalls returns the commands that a ban shows.
func (o order) barredCalls(doc *evidence.Text, words string) []string {
	if !o.forbids {
		return nil
	}
	calls := evidence.Triggers(o.Clues)
	// In a style sheet, such a name is a variable.
	if len(calls) == 0 && !phrase.Styling.InLower(words) {
		return evidence.Option(codeAfter(phrase.Forbidding, doc, o.Range))
	}
	return calls
}

// codeAfter returns the code span that closely follows one of some phrases in a sentence, or nothing.
func codeAfter(lead phrase.List, doc *evidence.Text, sentence markdown.Range) string {
	const near = len(" use a bare ")
	from := sentence.Start
	for _, span := range markdown.Within(doc.CodeSpans, sentence) {
		before := strings.ToLower(doc.Text[from:span.Start])
		if _, end := lead.Find(before); end >= 0 && len(before)-end <= near {
			return span.Code
		}
		from = span.End
	}
	return ""
}

// refusedPrograms returns the calls of the programs that a sentence rules out by name, as "Use pnpm, not npm" does.
func refusedPrograms(sentence string) []string {
	lower := strings.ToLower(sentence)
	_, end := phrase.Refusal.Find(lower)
	if end < 0 || !phrase.Running.InLower(lower) {
		return nil
	}
	return evidence.Programs(lower[end:])
}

// forbiddenCalls returns the calls that an order forbids, or that must wait for it.
func (o order) forbiddenCalls(words string) []string {
	calls := o.barred
	// Code is branched on and merged too.
	if deeds := afterProhibitions(words); len(calls) == 0 &&
		(len(o.Names) == 0 || phrase.Committing.InLower(deeds) || phrase.Pushing.InLower(deeds)) {
		calls = callsOfDeeds(deeds)
	}
	// What is to be done before a push must be known then, whichever files were touched.
	if _, occasion, ok := strings.Cut(words, "before "); ok {
		occasion = occasion[:min(len(occasion), len("opening a pull request"))]
		if phrase.Pushing.InLower(occasion) || phrase.Proposing.InLower(occasion) {
			calls = union(calls, []string{pushCall})
		}
	}
	if o.forbids || opensWith(words, phrase.Barring) {
		calls = union(calls, o.rareCalls(words))
	}
	return calls
}

// occasionCalls returns the calls of the deeds that an order speaks of, and of the commands in it that few tasks run.
func (o order) occasionCalls(doc *evidence.Text, words string) []string {
	calls := evidence.RareTriggers(o.Clues)
	if phrase.Querying.In(doc.Slice(o.Range)) { // Statements are mostly set as code.
		calls = union(calls, bash("psql,mysql,sqlite3"))
	}
	if len(o.Names) == 0 {
		deeds := strings.ReplaceAll(words, "branch", "") // Most deeds name a branch, and much else names git.
		if !phrase.UsingGit.InLower(words) {
			deeds = strings.ReplaceAll(deeds, "git ", " ")
		}
		calls = union(callsOfDeeds(deeds), calls)
	}
	for _, manager := range []string{"pnpm", "bun"} { // For npm, the trigger matches both.
		if hasCommand(calls, manager+" add") {
			calls = append(calls, bash(manager+" install")...) // With a package's name, that adds it too.
		}
	}
	if hasCommand(calls, "npm publish,pnpm publish,bun publish") {
		calls = union(calls, bash("npm publish,pnpm publish,yarn publish"))
	}
	calls = union(withoutCommit(calls), plainCalls(words))
	// An option says how every commit is to be made.
	if slices.ContainsFunc(o.Commands, isCommitWithOption) {
		calls = union(calls, []string{commitCall})
	}
	return calls
}

func isCommitWithOption(command evidence.Command) bool {
	return strings.HasPrefix(command.Line, "git commit -") && !strings.HasPrefix(command.Line, "git commit -m")
}

// isRoutine reports whether most tasks make a call, whatever they are about.
func isRoutine(call string) bool {
	const routine phrase.List = "git commit,git add,git checkout,git fetch,git pull,rm,rm -r,npm ci,uv run"
	return routine.Has(evidence.CommandOf(call))
}

// hasCommand reports whether some calls have the trigger for one of some commands.
func hasCommand(calls []string, commands string) bool {
	list := phrase.List(commands)
	return slices.ContainsFunc(calls, func(call string) bool { return list.Has(evidence.CommandOf(call)) })
}

// withoutCommit leaves out the call that every task makes.
func withoutCommit(calls []string) []string {
	return slices.DeleteFunc(slices.Clone(calls), func(call string) bool { return call == commitCall })
}

// afterProhibitions returns the words that follow "never" and its like, which are the deeds.
func afterProhibitions(sentence string) string {
	var deeds []string
	for {
		_, end := phrase.Forbidding.Find(sentence)
		if end < 0 {
			return strings.Join(deeds, " ")
		}
		sentence = sentence[end:]
		next, _, _ := strings.Cut(strings.TrimSpace(sentence), " ")
		deeds = append(deeds, next)
	}
}
