// Package cost works out what a start and a task cost, so that every command shows the same figures.
package cost

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/git"
	"rulekeeper/internal/order"
	"rulekeeper/internal/parallel"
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
	Listings Listings `json:"listings"`
	Map      Listing  `json:"map"`
	Frames   int      `json:"frames"`
	Style    Style    `json:"output_style"`
	Total    int      `json:"total"` // all of the above, and the start files
}

// Listings are the lists of skills and agents that the model is sent.
type Listings struct {
	Skills Listing `json:"skills"` // A smaller window leaves fewer descriptions in.
	Agents Listing `json:"agents"`
}

// Listing is the cost of one list.
type Listing struct {
	Entries   int `json:"entries"`
	Tokens    int `json:"tokens"`
	NamesOnly int `json:"names_only,omitempty"`
}

// Style is the output style. Without one its name is empty.
type Style struct {
	Name   string `json:"name"`
	Tokens int    `json:"tokens"`
}

// FirstRequest returns what a project adds to the first request, for a size of the window.
func FirstRequest(project *rules.Project, mapBudget, window int) Request {
	summary := func(listing rules.Listing) Listing {
		return Listing{Entries: len(listing.Lines), Tokens: listing.Tokens, NamesOnly: len(listing.Dropped)}
	}
	all := project.Skills()
	skills := summary(project.SkillListing(all, window))
	agents := summary(project.AgentListing(all))
	ruleMap := rulemap.Build(project, mapBudget)
	style := project.OutputStyle()
	frames := project.Frames()
	if ruleMap.Tokens > 0 {
		frames += project.Tokenizer.Count("SessionStart hook additional context: ")
	}
	return Request{
		Listings: Listings{Skills: skills, Agents: agents},
		Map:      Listing{Entries: len(ruleMap.Rules), Tokens: ruleMap.Tokens},
		Frames:   frames,
		Style:    Style{Name: style.Name, Tokens: style.Tokens},
		Total:    project.StartTokens() + skills.Tokens + agents.Tokens + ruleMap.Tokens + frames + style.Tokens,
	}
}

// Start returns the tokens of the first request with a 1M window, which is report's total.
func Start(project *rules.Project, mapBudget int) int {
	return FirstRequest(project, mapBudget, rules.Window1M).Total
}

// Change is a number of tokens before and after.
type Change struct {
	Before int `json:"before"`
	After  int `json:"after"`
}

// Compare returns the start of two versions of a project, the map in it, and the cost of a task with its start.
func Compare(before, after *rules.Project, mapBudget int, tasks []Task) (start, ruleMap, task Change) {
	was := FirstRequest(before, mapBudget, rules.Window1M)
	is := FirstRequest(after, mapBudget, rules.Window1M)
	start = Change{Before: was.Total, After: is.Total}
	ruleMap = Change{Before: was.Map.Tokens, After: is.Map.Tokens}
	task = start
	task.Before += PerTask(before, tasks).Tokens
	task.After += PerTask(after, tasks).Tokens
	return start, ruleMap, task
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
		if len(task) > 0 && len(task) <= maxFiles {
			tasks = append(tasks, task)
		}
		if len(tasks) == maxTasks {
			break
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
			routine[waiting.Path] = waiting.Tokens
		}
	}
	paths := slices.Compact(slices.Sorted(slices.Values(slices.Concat(tasks...))))
	loads := make([][]rules.Match, len(paths))
	parallel.Times(len(paths), func(i int) { loads[i] = project.LoadsFor(paths[i]) })
	paid := map[string]Rule{}
	sum := 0
	for _, task := range tasks {
		loaded := maps.Clone(routine)
		for _, path := range task {
			at, _ := slices.BinarySearch(paths, path)
			for _, match := range loads[at] {
				loaded[match.Path] = match.Tokens
			}
		}
		for path, tokens := range loaded {
			count := paid[path].Tasks + 1
			paid[path] = Rule{Tokens: tokens, Tasks: count, Average: count * tokens / len(tasks)}
			sum += tokens
		}
	}
	average.Tokens = (sum + len(tasks)/2) / len(tasks)
	for path, rule := range paid {
		rule.Path = project.Show(path)
		average.Rules = append(average.Rules, rule)
	}
	order.Sort(average.Rules, func(a, b Rule) int {
		return cmp.Or(b.Tasks*b.Tokens-a.Tasks*a.Tokens, cmp.Compare(a.Path, b.Path))
	})
	return average
}
