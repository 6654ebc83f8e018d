package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"rulekeeper/internal/display"
	"rulekeeper/internal/edit"
	"rulekeeper/internal/rulemap"
	"rulekeeper/internal/slim"
)

func moveCommand(in *invocation) *cobra.Command {
	command := &cobra.Command{
		Use:   "move FILE --section HEADING --to PATH",
		Short: "Move a section to a document or a scoped rule, byte for byte",
		Example: `  rulekeeper move CLAUDE.md --section "Test inventory" --to docs/tests.md
  rulekeeper move CLAUDE.md --section "API" --to .claude/rules/api.md --paths "src/api/**"`,
		Args: cobra.ExactArgs(1),
	}
	out := in.output(command)
	flags := command.Flags()
	heading := flags.String("section", "", "the `heading` of the section")
	line := flags.Int("line", 0, "a `line` of the section, where headings repeat or there is none")
	to := flags.String("to", "", "the `file` to create or append to")
	paths := flags.StringArray("paths", nil, "a `glob` that scopes the new rule; repeat it for more")
	alone := flags.Bool("without-subsections", false, "leave the subsections where they are")
	dryRun := flags.Bool("dry-run", false, "show the change and write nothing")
	command.RunE = func(command *cobra.Command, args []string) error {
		if *to == "" || strings.TrimSpace(*heading) == "" && *line == 0 {
			return errors.New("say what moves with --section or --line, and where with --to")
		}
		source, err := in.openSource(command, args[0])
		if err != nil {
			return err
		}
		part, err := source.Find(*heading, *line)
		if err != nil {
			return err
		}
		step := slim.Step{From: source, Range: source.Parts[part].Range, To: slim.Place{Path: *to, Paths: *paths}}
		if *alone {
			step.Range = source.Parts[part].Own()
		}
		outcome, err := source.Editor.Prepare(command.Context(), []slim.Step{step})
		if err != nil {
			return err
		}
		return carryOut(out, source, outcome, *dryRun)
	}
	return command
}

func (in *invocation) openSource(command *cobra.Command, name string) (*slim.Source, error) {
	project, listing, err := openListed(command.Context(), in.dir)
	if err != nil {
		return nil, err
	}
	files, err := listing()
	if err != nil {
		return nil, err
	}
	return slim.Open(project, files, name)
}

type beforeAndAfter struct {
	Before int `json:"before"`
	After  int `json:"after"`
}

type movedSections struct {
	Path     string   `json:"path"`
	Sections int      `json:"sections"`
	Tokens   int      `json:"tokens"`
	Paths    []string `json:"paths"`
}

type moveSummary struct {
	File         string          `json:"file"`
	Applied      bool            `json:"applied"`
	Destinations []movedSections `json:"destinations"`
	Start        beforeAndAfter  `json:"start"`
	Map          beforeAndAfter  `json:"map"`
	Referrers    []slim.Referrer `json:"referrers"`
	Notes        []string        `json:"notes"`
	Backup       string          `json:"backup,omitempty"`
	Diff         string          `json:"diff,omitempty"`
}

// carryOut applies an outcome, or shows its diff, and prints what it does.
func carryOut(out *output, source *slim.Source, outcome *slim.Outcome, dryRun bool) error {
	budget := source.Config.Budget.Map
	summary := moveSummary{
		File:      source.Name(),
		Applied:   !dryRun,
		Referrers: outcome.Referrers(),
		Notes:     outcome.Notes(),
		Start:     beforeAndAfter{Before: source.StartTokens(), After: outcome.After.StartTokens()},
		Map: beforeAndAfter{
			Before: rulemap.Build(source.Project, budget).Tokens,
			After:  rulemap.Build(outcome.After, budget).Tokens,
		},
	}
	for _, to := range outcome.Destinations {
		moved := movedSections{Path: to.Name(), Sections: to.Sections, Tokens: to.Tokens, Paths: to.Patterns}
		summary.Destinations = append(summary.Destinations, moved)
	}
	if dryRun {
		summary.Diff = edit.Diff(source.Launch, outcome.Edits...)
	} else if err := edit.Apply(outcome.Changes...); err != nil {
		return err
	} else if len(outcome.Backups) > 0 {
		summary.Backup = source.Show(outcome.Backups[0])
	}
	return out.print(summary)
}

func (s moveSummary) Draw(page *display.Page) {
	page.Raw(s.Diff)
	if len(s.Destinations) == 0 {
		page.Linef("The plan keeps every section in %s.", s.File)
	}
	for _, to := range s.Destinations {
		scope := ""
		if len(to.Paths) > 0 {
			scope = ", which loads for " + strings.Join(to.Paths, ", ")
		}
		page.Linef("%s %s (%s) to %s%s", wording(!s.Applied, "Moved", "Would move"),
			display.Count(to.Sections, "section"), display.Count(to.Tokens, "token"), to.Path, scope)
	}
	page.Linef("Start: %s → %s", display.Number(s.Start.Before), display.Count(s.Start.After, "token"))
	if s.Map.Before != s.Map.After {
		page.Linef("Rule map: %s → %s", display.Number(s.Map.Before), display.Count(s.Map.After, "token"))
	}
	for _, note := range s.Notes {
		page.Linef("%s", note)
	}
	for _, by := range s.Referrers {
		page.Linef("%s:%d refers to %q, now in %s", by.Path, by.Line, by.Section, by.MovedTo)
	}
	if s.Backup != "" {
		page.Linef("Backup: %s", s.Backup)
	}
}
