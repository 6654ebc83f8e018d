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
	Folder   string       `json:"folder"`
	Start    Start        `json:"start"`
	Sections []Section    `json:"sections"`
	Listings Listings     `json:"listings"`
	Map      Listing      `json:"map"`
	Frames   int          `json:"frames"`
	Style    Style        `json:"output_style"`
	Total    int          `json:"total"` // all of the above, other than the sections
	Task     cost.Average `json:"task"`  // with the start
	Windows  []Window     `json:"windows"`
	Agents   []Agent      `json:"agents"`
	Scoped   []Scoped     `json:"scoped"`
	Ceiling  int          `json:"ceiling"` // the total if every scoped rule loads too
	Steps    []Step       `json:"steps"`
	Slimmed  *Slimmed     `json:"slimmed"`  // nil if slim has failed
	Warnings []string     `json:"warnings"` // what could not be looked at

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

	faulty bool
}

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

// Style is the output style. Without one its name is empty.
type Style struct {
	Name   string `json:"name"`
	Tokens int    `json:"tokens"`
}

// Listings are the lists of skills and agents that the model is sent.
type Listings struct {
	Skills Listing `json:"skills"` // with a 1M window; a smaller one leaves fewer descriptions in
	Agents Listing `json:"agents"`
}

// Listing is the cost of one list.
type Listing struct {
	Entries   int `json:"entries"`
	Tokens    int `json:"tokens"`
	NamesOnly int `json:"names_only,omitempty"`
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
	r.addListings(project)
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
		if _, ignored := headers.IgnoredScope(project.Project, file); ignored && file.ImportedBy == nil {
			row.Why = "its scope is ignored"
			row.faulty = true
		}
		r.Start.Files = append(r.Start.Files, row)
		// Imported data has no sections, and of the memory index the host sends only the beginning.
		if file.Kind != rules.Memory && strings.EqualFold(filepath.Ext(file.Name), ".md") {
			r.Sections = append(r.Sections, divide(project.Project, file)...)
		}
	}
	largestFirst(r.Sections, func(section Section) int { return section.Tokens })
	largestFirst(r.Start.Files, func(file File) int { return file.Tokens })
}

func (r *Report) addListings(project *workspace.Workspace) {
	var request cost.Request
	for _, size := range []int{rules.Window200k, rules.Window1M} {
		request = cost.FirstRequest(project.Project, project.Config.Budget.Map, size)
		r.Total = request.Tokens()
		available := size - project.HostPrompt() - rules.CompactionReserve
		r.Windows = append(r.Windows, Window{Size: size, Available: available, Tokens: r.Total, Fits: r.Total <= available})
	}
	summary := func(listing rules.Listing) Listing {
		return Listing{Entries: len(listing.Lines), Tokens: listing.Tokens, NamesOnly: len(listing.Dropped)}
	}
	r.Listings = Listings{Skills: summary(request.Skills), Agents: summary(request.Agents)}
	r.Map = Listing{Entries: len(request.Map.Rules), Tokens: request.Map.Tokens}
	r.Frames = request.Frames
	r.Style = Style{Name: request.Style.Name, Tokens: request.Style.Tokens}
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
	largestFirst(r.Agents, func(agent Agent) int { return agent.Tokens })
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
	largestFirst(r.Scoped, func(scoped Scoped) int { return scoped.Tokens })
}

func largestFirst[T any](list []T, tokens func(T) int) {
	order.Sort(list, func(a, b T) int { return cmp.Compare(tokens(b), tokens(a)) })
}
