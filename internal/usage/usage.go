// Package usage measures what instructions cost and did, from the transcripts that the host keeps on this machine.
package usage

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"rulekeeper/internal/cost"
	"rulekeeper/internal/events"
	"rulekeeper/internal/git"
	"rulekeeper/internal/order"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/workspace"
)

// Report is what the transcripts of one launch folder show. It holds none of their text.
type Report struct {
	Since         time.Time   `json:"since,omitzero"`
	Transcripts   Transcripts `json:"transcripts"`
	Conversations int         `json:"conversations"`
	FirstTurn     FirstTurn   `json:"first_turn"`
	Scoped        []Rule      `json:"scoped"`
	Triggers      []Trigger   `json:"triggers"`
	Blocks        *Blocks     `json:"blocks"`
}

// Transcripts describes what was read.
type Transcripts struct {
	Folder       string    `json:"folder"`
	Files        int       `json:"files"`
	Bytes        int64     `json:"bytes"`
	From         time.Time `json:"from,omitzero"`
	To           time.Time `json:"to,omitzero"`
	DamagedLines int       `json:"damaged_lines"`
	Unreadable   []string  `json:"unreadable"`
	// InferredLoads are those that the host did not record, and that follow from the files which were read.
	InferredLoads int `json:"inferred_loads"`
}

// FirstTurn sets the tokens that the API counted for first requests beside today's estimate.
type FirstTurn struct {
	Measured  Spread   `json:"measured"`
	Latest    *Start   `json:"latest"`
	Subagents Spread   `json:"subagents"`
	Estimate  Estimate `json:"estimate"`
}

// Spread sums up the sizes of some first requests.
type Spread struct {
	Count   int `json:"count"`
	Lowest  int `json:"lowest"`
	Median  int `json:"median"`
	Highest int `json:"highest"`
}

// Start is the first request of one conversation.
type Start struct {
	Time   time.Time `json:"time,omitzero"`
	Tokens int       `json:"tokens"`
	// Instructions estimates the start files as they were then, if the host recorded them.
	Instructions *int `json:"instructions"`
}

// Estimate is a start as rulekeeper expects it today. Host is an assumption.
type Estimate struct {
	Tokens       int `json:"tokens"`
	Instructions int `json:"instructions"`
	Listings     int `json:"listings"` // with the frames, the output style and the map
	Host         int `json:"host"`
}

// Rule is how often a scoped rule came into a context: loaded by the host, sent by the hook or read by the model.
type Rule struct {
	Path          string    `json:"path"`
	Tokens        int       `json:"tokens"`
	Loads         int       `json:"loads"`
	Sent          int       `json:"sent"`
	Reads         int       `json:"reads"`
	Conversations int       `json:"conversations"`
	Last          time.Time `json:"last,omitzero"`
	Gone          bool      `json:"gone,omitempty"` // It is no instruction file today.

	atStart       bool
	conversations map[key]bool
}

func (r Rule) arrivals() int { return r.Loads + r.Sent + r.Reads }

// Trigger is how often one of today's triggers brought in its rule or skill.
type Trigger struct {
	Path    string    `json:"path"`
	Trigger string    `json:"trigger"`
	Fired   int       `json:"fired"`
	Last    time.Time `json:"last,omitzero"`

	real string
}

// Measure reads what the transcripts hold from since on.
func Measure(ctx context.Context, project *workspace.Workspace, since time.Time) (*Report, error) {
	if project.ConfigDir == "" {
		return nil, errors.New("cannot find Claude Code's transcripts: set HOME or CLAUDE_CONFIG_DIR")
	}
	paths, filesErr := git.Files(ctx, project.Checkout)
	checkouts, worktreesErr := findCheckouts(ctx, project.Project)
	store := filepath.Dir(project.SessionsFolder(project.Launch))
	t := &tally{
		checkouts: checkouts, archive: events.NewArchive(), rules: map[string]*Rule{},
		counted: map[key]bool{}, conversations: map[key]bool{}, origins: map[key]key{},
		report: Report{
			Since: since, Transcripts: Transcripts{Folder: store},
			Triggers: listTriggers(project.Project), Blocks: newBlocks(project.Project, project.Config.EnforcedBy),
		},
	}
	if err := cmp.Or(filesErr, worktreesErr); err != nil {
		t.skip(errors.New("git's worktrees or the nested instructions: " + err.Error()))
	}
	if err := t.scan(ctx, store); err != nil {
		return nil, err
	}
	t.report.Blocks.finish()
	order.Sort(t.report.Triggers, func(a, b Trigger) int { return b.Fired - a.Fired })
	t.report.Conversations = t.distinct(t.conversations)
	t.report.FirstTurn.Measured = spread(t.starts)
	t.report.FirstTurn.Subagents = spread(t.subagents)
	t.report.FirstTurn.Estimate = estimate(project)
	t.report.Scoped = t.scoped(project.OnDemand(paths))
	return &t.report, nil
}

func (t *Transcripts) span(moment time.Time) {
	if t.From.IsZero() || !moment.IsZero() && moment.Before(t.From) {
		t.From = moment
	}
	t.To = later(t.To, moment)
}

func estimate(project *workspace.Workspace) Estimate {
	start := cost.Start(project.Project, project.Config.Budget.Map)
	files := project.StartTokens()
	host := project.HostPrompt()
	return Estimate{Tokens: start + host, Instructions: files, Listings: start - files, Host: host}
}

func spread(sizes []int) Spread {
	n := len(sizes)
	if n == 0 {
		return Spread{}
	}
	slices.Sort(sizes)
	return Spread{Count: n, Lowest: sizes[0], Median: (sizes[(n-1)/2] + sizes[n/2]) / 2, Highest: sizes[n-1]}
}

// scoped lists today's scoped rules, whichever link they came by, and the files that loaded as one and are gone.
func (t *tally) scoped(onDemand []*rules.File) []Rule {
	for _, file := range onDemand {
		t.rule(file.Name)
	}
	var scoped []Rule
	for _, rule := range t.rules {
		if !rule.atStart && (!rule.Gone || rule.Loads+rule.Sent > 0) {
			rule.Conversations = t.distinct(rule.conversations)
			scoped = append(scoped, *rule)
		}
	}
	order.Sort(scoped, func(a, b Rule) int {
		return cmp.Or(b.arrivals()-a.arrivals(), b.Tokens-a.Tokens, cmp.Compare(a.Path, b.Path))
	})
	return scoped
}
