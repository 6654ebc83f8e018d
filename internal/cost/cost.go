// Package cost works out what a start and a task cost, so that every command shows the same figures.
package cost

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"strings"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/git"
	"rulekeeper/internal/order"
	"rulekeeper/internal/rulemap"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/trigger"
)

const (
	maxTasks = 200
	// maxCommits bounds the search for them.
	maxCommits = 600
	// maxFiles leaves out imports, renames and reformattings, which nobody makes file by file.
	maxFiles = 30
)

// Request is what can be read from the disk of the first request, apart from the host's own share.
type Request struct {
	Files  int
	Frames int
	Style  rules.Style
	Skills rules.Listing
	Agents rules.Listing
	Map    rulemap.Map
}

// FirstRequest returns what a project adds to the first request, for a size of the window.
func FirstRequest(project *rules.Project, mapBudget, window int) Request {
	skills := project.Skills()
	request := Request{
		Files: project.StartTokens(), Frames: project.Frames(), Style: project.OutputStyle(),
		Skills: project.SkillListing(skills, window), Agents: project.AgentListing(skills),
		Map: rulemap.Build(project, mapBudget),
	}
	if request.Map.Tokens > 0 {
		request.Frames += project.Tokenizer.Count("SessionStart hook additional context: ")
	}
	return request
}

// Tokens returns the sum of the parts.
func (r Request) Tokens() int {
	return r.Files + r.Frames + r.Style.Tokens + r.Skills.Tokens + r.Agents.Tokens + r.Map.Tokens
}

// Start returns the tokens of the first request with a 1M window, which is report's total.
func Start(project *rules.Project, mapBudget int) int {
	return FirstRequest(project, mapBudget, rules.Window1M).Tokens()
}

// Task is the absolute paths of the files that one commit changed.
type Task []string

// RecentTasks returns the last commits beneath the launch folder, newest first, without their instruction files and
// the files that are gone. Outside git there are none.
func RecentTasks(ctx context.Context, project *rules.Project) ([]Task, error) {
	folder, _ := fsys.Within(project.Root, project.Launch)
	commits, err := git.RecentChanges(ctx, project.Checkout, folder, maxCommits)
	var tasks []Task
	for _, names := range commits {
		var task Task
		for _, name := range names {
			path := filepath.Join(project.Root, name)
			if _, named := rules.HomeOf(path); named || strings.Contains("/"+name, "/.claude/") || len(task) > maxFiles {
				continue
			}
			if _, entry := project.Resolve(path); entry.Type == fsys.Regular {
				task = append(task, path)
			}
		}
		if len(task) > 0 && len(task) <= maxFiles && len(tasks) < maxTasks {
			tasks = append(tasks, task)
		}
	}
	return tasks, err
}

// Average is what a task costs on average.
type Average struct {
	Tokens  int    `json:"tokens"`
	Commits int    `json:"commits"` // that were replayed
	Rules   []Rule `json:"rules"`   // the one that adds most on average first
}

// Rule is a file that tasks load.
type Rule struct {
	Path    string `json:"path"`
	Tokens  int    `json:"tokens"`
	Tasks   int    `json:"tasks"`   // that load it
	Average int    `json:"average"` // what it adds to a task on average
}

// PerTask returns what a task adds to the start of a project, which may be one with pending edits. Each task loads
// the rules for its files, and those that wait for a call which nearly every task makes, such as a commit.
func PerTask(project *rules.Project, tasks []Task) Average {
	average := Average{Commits: len(tasks)}
	if len(tasks) == 0 {
		tasks = []Task{nil}
	}
	routine := map[string]int{}
	for _, call := range trigger.Routine(project.Launch, project.Home) {
		for _, waiting := range project.LoadsForCall(call) {
			routine[waiting.AsFile().Path] = waiting.AsFile().Tokens
		}
	}
	loads := map[string][]rules.Match{}
	paid := map[string]Rule{}
	sum := 0
	for _, task := range tasks {
		loaded := maps.Clone(routine)
		for _, path := range task {
			if _, known := loads[path]; !known {
				loads[path] = project.LoadsFor(path)
			}
			for _, match := range loads[path] {
				loaded[match.Path] = match.Tokens
			}
		}
		for path, tokens := range loaded {
			count := paid[path].Tasks + 1
			paid[path] = Rule{Path: project.Show(path), Tokens: tokens, Tasks: count, Average: count * tokens / len(tasks)}
			sum += tokens
		}
	}
	average.Tokens = (sum + len(tasks)/2) / len(tasks)
	average.Rules = order.Sorted(maps.Values(paid), func(a, b Rule) int {
		return cmp.Or(b.Tasks*b.Tokens-a.Tasks*a.Tokens, cmp.Compare(a.Path, b.Path))
	})
	return average
}
