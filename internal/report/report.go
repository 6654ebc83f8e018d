// Package report works out what a start of Claude Code costs, and what would make it cheaper.
package report

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/checks"
	"rulekeeper/internal/checks/headers"
	"rulekeeper/internal/cost"
	"rulekeeper/internal/git"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/order"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/slim"
	"rulekeeper/internal/slim/planner"
	"rulekeeper/internal/workspace"
)

// Report is the cost of one launch folder. Every list has its largest entry first.
type Report struct {
	Folder       string       `json:"folder"`
	Start        Start        `json:"start"`
	Sections     []Section    `json:"sections"`
	cost.Request              // with a 1M window
	Task         cost.Average `json:"task"` // with the start
	Windows      []Window     `json:"windows"`
	Agents       []Agent      `json:"agents"`
	Scoped       []Scoped     `json:"scoped"`
	Waiting      []Waiting    `json:"waiting_skills"`
	Ceiling      int          `json:"ceiling"` // the total if every scoped rule loads too
	Steps        []Step       `json:"steps"`
	Slimmed      *Slimmed     `json:"slimmed"`  // nil if slim has failed
	Warnings     []string     `json:"warnings"` // what could not be looked at

	home string
}

// Start is the instruction files that load before the first prompt.
type Start struct {
	Tokens int    `json:"tokens"`
	Shared int    `json:"shared"` // of the files that every clone has, which the budget is for
	Budget int    `json:"budget"`
	Files  []File `json:"files"`
}

// File is a start file.
type File struct {
	Path   string `json:"path"`
	Tokens int    `json:"tokens"`
	Why    string `json:"why"`
}

// scopeIgnored is the one Why that names a fault.
const scopeIgnored = "its scope is ignored"

// Scoped is a file that loads on demand.
type Scoped struct {
	Path      string   `json:"path"`
	Tokens    int      `json:"tokens"`
	Patterns  []string `json:"patterns"` // empty for a nested file, which covers its folder
	Before    []string `json:"before"`
	Keywords  []string `json:"keywords"`
	OnRequest bool     `json:"on_request"`

	namesOnlyItself bool
}

// Waiting is a skill that has triggers.
type Waiting struct {
	Path     string   `json:"path"`
	Before   []string `json:"before"`
	Keywords []string `json:"keywords"`
}

// Window is how much of a context window a start takes.
type Window struct {
	Size      int  `json:"size"`
	Available int  `json:"available"` // after the host's own prompt and its reserve
	Tokens    int  `json:"tokens"`
	Fits      bool `json:"fits"`
}

// Agent is what a custom agent starts with.
type Agent struct {
	Name     string `json:"name"`
	Path     string `json:"path"`
	Tokens   int    `json:"tokens"` // the rest, the start files and the lists that it is sent
	Prompt   int    `json:"prompt"`
	Preloads int    `json:"preloads"`
	Memory   int    `json:"memory"`
}

// Build reports on a project. The folder is the launch folder, as a command typed where the user is would name it.
// Progress is that of slim's search through the files.
func Build(
	ctx context.Context, project *workspace.Workspace, listing lint.Lister, folder string, progress func(done, total int),
) *Report {
	r := &Report{Folder: filepath.ToSlash(folder), home: filepath.ToSlash(project.Home)}
	tasks, err := cost.RecentTasks(ctx, project.Project)
	r.warn("The cost of a task leaves out the rules for its files", err)
	// The host loads a nested CLAUDE.local.md that git ignores. If this fails, so does the other listing.
	ignored, _ := git.IgnoredEntries(ctx, project.Checkout)
	files, err := listing()
	r.warn("Nested instructions may be missing", err)
	// The verdict on the budget is check's, whatever the user's own configuration says.
	team, configErr := project.WithSharedConfig(ctx, files, checks.IDs())
	shared, err := team.Shared(ctx, files)
	r.warn("Files that git ignores count for the budget", cmp.Or(err, configErr))

	r.Start = Start{Tokens: project.StartTokens(), Shared: shared.StartTokens(), Budget: team.Config.Budget.Start}
	r.addStart(project)
	r.addWindows(project)
	r.addAgents(project.Project)
	r.addScoped(project.Project, slices.Concat(files, ignored))
	r.Task = cost.PerTask(project.Project, tasks)
	r.Task.Tokens += r.Total
	r.addRepairs(ctx, project, listing)
	r.addSlimming(ctx, slim.NewEditor(project, files), planner.Request{Tasks: tasks, Progress: progress})
	return r
}

func (r *Report) warn(consequence string, err error) {
	if err != nil {
		r.Warnings = append(r.Warnings, consequence+": "+err.Error())
	}
}

func (r *Report) addStart(project *workspace.Workspace) {
	for _, file := range project.Start {
		row := File{Path: project.Show(file.Path), Tokens: file.Tokens, Why: project.Why(file)}
		if headers.IgnoresScope(project.Project, file) && file.ImportedBy == nil {
			row.Why = scopeIgnored
		}
		r.Start.Files = append(r.Start.Files, row)
		// Imported data has no sections, and of the memory index the host sends only the beginning.
		if file.Kind != rules.Memory && strings.EqualFold(filepath.Ext(file.Name), ".md") {
			r.Sections = append(r.Sections, divide(project.Project, file)...)
		}
	}
	order.Sort(r.Sections, func(a, b Section) int { return b.Tokens - a.Tokens })
	order.Sort(r.Start.Files, func(a, b File) int { return b.Tokens - a.Tokens })
}

func (r *Report) addWindows(project *workspace.Workspace) {
	for _, size := range []int{rules.Window200k, rules.Window1M} {
		r.Request = cost.FirstRequest(project.Project, project.Config.Budget.Map, size)
		available := size - project.HostPrompt() - rules.CompactionReserve
		r.Windows = append(r.Windows, Window{Size: size, Available: available, Tokens: r.Total, Fits: r.Total <= available})
	}
}

func (r *Report) addAgents(project *rules.Project) {
	skills := project.Skills()
	for _, skill := range skills {
		if skill.Kind != rules.Agent || skill.Listing == "" {
			continue
		}
		agent := Agent{
			Name: skill.Name, Path: project.Show(skill.Path), Prompt: skill.Tokens, Memory: project.AgentMemory(skill),
		}
		for _, preloaded := range skill.Preloaded(skills) {
			agent.Preloads += preloaded.Tokens
		}
		agent.Tokens = agent.Prompt + agent.Preloads + agent.Memory + r.Map.Tokens
		if !skill.OmitsStart {
			agent.Tokens += r.Start.Tokens + r.Frames
		}
		if skill.UsesSkills {
			agent.Tokens += r.Listings.Skills.Tokens
		}
		r.Agents = append(r.Agents, agent)
	}
	order.Sort(r.Agents, func(a, b Agent) int { return b.Tokens - a.Tokens })
}

func (r *Report) addScoped(project *rules.Project, files []string) {
	r.Ceiling = r.Total
	for _, file := range project.OnDemand(files) {
		scoped := Scoped{Path: project.Show(file.Path), Tokens: file.Tokens}
		if file.IsRule() {
			scoped.Before = file.Triggers.Before
			scoped.Keywords = file.Triggers.Keywords
		}
		if file.Scoped {
			scoped.Patterns = file.Written
			scoped.OnRequest = file.OnRequest()
			scoped.namesOnlyItself = file.NamesOnlyItself()
		}
		r.Scoped = append(r.Scoped, scoped)
		r.Ceiling += file.Tokens
	}
	order.Sort(r.Scoped, func(a, b Scoped) int { return b.Tokens - a.Tokens })
	for _, one := range project.WithTriggers() {
		if one.Skill != nil {
			waiting := Waiting{Path: project.Show(one.Path), Before: one.Triggers.Before, Keywords: one.Triggers.Keywords}
			r.Waiting = append(r.Waiting, waiting)
		}
	}
}
