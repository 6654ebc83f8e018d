package cli

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/cost"
	"rulekeeper/internal/edit"
	"rulekeeper/internal/order"
	"rulekeeper/internal/parallel"
	"rulekeeper/internal/slim"
	"rulekeeper/internal/slim/accepted"
	"rulekeeper/internal/slim/planner"
)

// planOptions says what to do with a plan.
type planOptions struct {
	apply, dry bool
	needsReach bool // a plan for the whole project is refused if it takes an order out of reach
	target     int

	// These are set for a plan that was just proposed.
	proposed bool
	tasks    []cost.Task
	outcome  *slim.Outcome
}

func (o planOptions) writes() bool { return o.apply && !o.dry }

type destination struct {
	Path      string   `json:"path"`
	Sections  int      `json:"sections"`
	Tokens    int      `json:"tokens"`
	Paths     []string `json:"paths"`
	Before    []string `json:"before"`
	Keywords  []string `json:"keywords"`
	OnRequest bool     `json:"on_request"` // no file and no call loads it
	Why       string   `json:"why,omitempty"`
}

// outcome is what move, split and slim print about a plan.
type outcome struct {
	Applied      bool            `json:"applied"`
	Start        cost.Change     `json:"start"`
	Map          cost.Change     `json:"map"`
	Total        cost.Change     `json:"total"`
	Task         cost.Change     `json:"task,omitzero"`
	Destinations []destination   `json:"destinations"`
	Stays        []planner.Stay  `json:"stays"`
	Unreached    []planner.Order `json:"unreached"`
	Gitignore    []string        `json:"gitignore"`
	Repaired     []string        `json:"repaired"`
	Referrers    []slim.Referrer `json:"referrers"`
	Notes        []string        `json:"notes"`
	Backup       string          `json:"backup,omitempty"`
	Diff         string          `json:"diff,omitempty"`

	options planOptions
	plan    *planner.Plan
	refused bool
}

// applyPlan is the one way in which a plan is applied or shown.
func applyPlan(
	ctx context.Context, out *output, editor *slim.Editor, plan *planner.Plan, options planOptions,
) (err error) {
	if !options.proposed {
		if options.outcome, err = plan.Prepare(ctx, editor); err != nil {
			return err
		}
		if plan.IsWhole() {
			options.tasks, _ = cost.RecentTasks(ctx, editor.Project) // Without them there is no cost of a task to show.
		}
	}
	var result *outcome
	var unreached []planner.Order
	findUnreached := func() { unreached, err = plan.Unreached(editor, options.outcome.After) }
	parallel.Run(func() { result = describe(editor, plan, options) }, findUnreached)
	if err != nil {
		return err
	}
	result.Unreached = unreached
	result.refused = options.needsReach && plan.IsWhole() && len(result.Unreached) > 0
	if backups := options.outcome.Backups; len(backups) > 0 && (options.dry || options.apply && !result.refused) {
		prepared := accepted.Plan{Outcome: options.outcome, Whole: plan.IsWhole()}
		prepared.IsProposed = plan.ProposedScopes(ctx, editor, options.tasks)
		edits, err := accepted.Follow(ctx, editor, prepared)
		if err == nil && !options.dry {
			err = edit.Apply(slices.Concat(backups, edits)...)
		}
		switch {
		case err != nil:
			return err
		case options.dry:
			result.Diff = edit.Diff(editor.Launch, edits...)
		case len(backups) == 2:
			result.Backup = editor.Show(backups[1].Path)
		default:
			result.Backup = editor.Show(filepath.Dir(backups[0].Path))
		}
		result.Applied = !options.dry
	}
	return out.printVerdict(result, result.refused)
}

func describe(editor *slim.Editor, plan *planner.Plan, options planOptions) *outcome {
	before := editor.Project
	after := options.outcome.After
	budget := editor.Config.Budget.Map
	isAtStart := func(name string) bool {
		file := before.Find(editor.Abs(editor.ExpandHome(name)))
		return file != nil && file.AtStart
	}
	result := &outcome{
		Start:     cost.Change{Before: before.StartTokens(), After: after.StartTokens()},
		Stays:     plan.Staying(isAtStart),
		Gitignore: options.outcome.IgnoreLines,
		Repaired:  options.outcome.Repaired,
		Notes:     options.outcome.Notes(),
		options:   options,
		plan:      plan,
	}
	parallel.Run(
		func() { result.Total, result.Map, result.Task = cost.Compare(before, after, budget, options.tasks) },
		func() { result.Referrers = options.outcome.Referrers() },
	)
	if len(options.tasks) == 0 {
		result.Task = cost.Change{}
	}
	why := map[string]string{}
	for _, move := range plan.Moves {
		why[move.To] = move.Why
		if move.Refused != "" {
			cause := strings.TrimSuffix(move.Refused, ".")
			result.Notes = append(result.Notes, "The move to "+move.To+" is left out: "+cause+".")
		}
	}
	for _, to := range options.outcome.Destinations {
		shown := destination{
			Path: to.Name(), Sections: to.Sections, Tokens: to.Tokens, Why: why[to.Name()],
			Before: to.Triggers.Before, Keywords: to.Triggers.Keywords,
			OnRequest: (to.Document || to.ByName) && len(to.Triggers.Before) == 0,
		}
		if !to.ByName {
			shown.Paths = to.Patterns
		}
		result.Destinations = append(result.Destinations, shown)
	}
	order.Sort(result.Destinations, func(a, b destination) int { return b.Tokens - a.Tokens })
	return result
}
