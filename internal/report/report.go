// Package report works out what a start of Claude Code costs, and what would make it cheaper.
package report

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"rulekeeper/internal/checks/headers"
	"rulekeeper/internal/git"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/rulemap"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/workspace"
)

// Report is the cost of one launch folder. Every list has its largest entry first.
type Report struct {
	Folder   string    `json:"folder"`
	Start    Start     `json:"start"`
	Sections []Section `json:"sections"`
	Listings Listings  `json:"listings"`
	Map      Listing   `json:"map"`
	Total    int       `json:"total"` // the start files, the listings and the map
	Windows  []Window  `json:"windows"`
	Agents   []Agent   `json:"agents"`
	Scoped   []Scoped  `json:"scoped"`
	Ceiling  int       `json:"ceiling"` // the total if every scoped rule loads too
	Steps    []Step    `json:"steps"`
	Warnings []string  `json:"warnings"` // what could not be looked at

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
	Path     string   `json:"path"`
	Tokens   int      `json:"tokens"`
	Patterns []string `json:"patterns"` // empty for a nested file, which covers its folder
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

// Options say how a report is made.
type Options struct {
	Dir string // the launch folder, as a command typed where the user is would name it
	All bool   // find every step, and not just the best
}

// Build reports on a project.
func Build(ctx context.Context, project *workspace.Workspace, listing lint.Lister, options Options) *Report {
	r := &Report{Folder: filepath.ToSlash(options.Dir), home: filepath.ToSlash(project.Home)}
	ignored := make(chan []string, 1)
	go func() {
		// The host loads a nested CLAUDE.local.md that git ignores. If this fails, so does the other listing.
		entries, _ := git.IgnoredEntries(ctx, project.Checkout)
		ignored <- entries
	}()

	files, err := listing()
	r.warn("Nested instructions may be missing", err)
	shared, err := project.Shared(ctx, files)
	r.warn("Files that git ignores count for the budget", err)
	r.addStart(project, shared)
	r.addListings(project)
	r.Sections = largestSections(project.Project)
	r.Steps = bestSteps(ctx, project, listing, shared, options)
	r.addScoped(project.Project, slices.Concat(files, <-ignored))
	return r
}

func (r *Report) warn(consequence string, err error) {
	if err != nil {
		r.Warnings = append(r.Warnings, consequence+": "+err.Error())
	}
}

func (r *Report) addStart(project *workspace.Workspace, shared *rules.Project) {
	r.Start = Start{Tokens: project.StartTokens(), Shared: shared.StartTokens(), Budget: project.Config.Budget.Start}
	for _, file := range project.Start {
		row := File{Path: project.Show(file.Path), Tokens: file.Tokens, Why: project.Why(file)}
		if _, ignored := headers.IgnoredScope(project.Project, file); ignored && file.ImportedBy == nil {
			row.Why = "its scope is ignored"
			row.faulty = true
		}
		r.Start.Files = append(r.Start.Files, row)
	}
	largestFirst(r.Start.Files, func(file File) int { return file.Tokens })
}

func (r *Report) addListings(project *workspace.Workspace) {
	skills := project.Skills()
	ruleMap := rulemap.Build(project.Project, project.Config.Budget.Map)
	summary := func(listing rules.Listing) Listing {
		return Listing{Entries: len(listing.Lines), Tokens: listing.Tokens, NamesOnly: listing.NamesOnly}
	}
	r.Map = Listing{Entries: len(ruleMap.Rules), Tokens: ruleMap.Tokens}
	r.Listings.Agents = summary(project.AgentListing(skills))
	for _, size := range []int{rules.Window200k, rules.Window1M} {
		r.Listings.Skills = summary(project.SkillListing(skills, size))
		r.Total = r.Start.Tokens + r.Listings.Skills.Tokens + r.Listings.Agents.Tokens + r.Map.Tokens
		available := size - rules.HostPrompt - rules.CompactionReserve
		r.Windows = append(r.Windows, Window{Size: size, Available: available, Tokens: r.Total, Fits: r.Total <= available})
	}
	for _, skill := range skills {
		if skill.Kind == rules.Agent && skill.Listing != "" {
			r.Agents = append(r.Agents, r.agent(project.Project, skill, skills))
		}
	}
	largestFirst(r.Agents, func(agent Agent) int { return agent.Tokens })
}

func (r *Report) agent(project *rules.Project, skill *rules.Skill, skills []*rules.Skill) Agent {
	agent := Agent{Name: skill.Name, Path: project.Show(skill.Path), Prompt: skill.Tokens}
	agent.Memory = project.AgentMemory(skill)
	for _, preloaded := range skill.Preloaded(skills) {
		agent.Preloads += preloaded.Tokens
	}
	agent.Tokens = agent.Prompt + agent.Preloads + agent.Memory + r.Map.Tokens
	if !skill.OmitsStart {
		agent.Tokens += r.Start.Tokens
	}
	if skill.UsesSkills {
		agent.Tokens += r.Listings.Skills.Tokens
	}
	return agent
}

func (r *Report) addScoped(project *rules.Project, files []string) {
	r.Ceiling = r.Total
	for _, file := range project.OnDemand(files) {
		scoped := Scoped{Path: project.Show(file.Path), Tokens: file.Tokens}
		if file.Scoped {
			scoped.Patterns = file.Written
		}
		r.Scoped = append(r.Scoped, scoped)
		r.Ceiling += file.Tokens
	}
	largestFirst(r.Scoped, func(scoped Scoped) int { return scoped.Tokens })
}

func largestFirst[T any](list []T, tokens func(T) int) {
	slices.SortStableFunc(list, func(a, b T) int { return cmp.Compare(tokens(b), tokens(a)) })
}
