package cli

import (
	"errors"
	"fmt"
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
	format, flags := formatFlag(command), command.Flags()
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
		first, err := source.Find(*heading, *line)
		if err != nil {
			return err
		}
		end := source.Subtree(first)
		if *alone {
			end = first + 1
		}
		var moves []slim.Move
		for part := first; part < end; part++ {
			moves = append(moves, slim.Move{Part: part, To: *to, Paths: *paths})
		}
		return in.makeMoves(command, source, moves, *dryRun, format.value)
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
	Paths    []string `json:"paths,omitempty"`
}

type moveSummary struct {
	File         string          `json:"file"`
	Applied      bool            `json:"applied"`
	Destinations []movedSections `json:"destinations"`
	Start        beforeAndAfter  `json:"start"`
	Map          beforeAndAfter  `json:"map"`
	Referrers    []slim.Referrer `json:"referrers"`
	Notes        []string        `json:"notes,omitempty"`
	Backup       string          `json:"backup,omitempty"`
	Diff         string          `json:"diff,omitempty"`
}

func (in *invocation) makeMoves(command *cobra.Command, source *slim.Source, moves []slim.Move, dryRun bool, format string) error {
	outcome, err := source.Prepare(command.Context(), moves)
	if err != nil {
		return err
	}
	budget := source.Config.Budget.Map
	summary := moveSummary{
		File: source.Name(), Applied: !dryRun, Referrers: source.Referrers(outcome), Notes: source.Notes(outcome),
		Destinations: []movedSections{},
		Start:        beforeAndAfter{source.StartTokens(), outcome.After.StartTokens()},
		Map:          beforeAndAfter{rulemap.Build(source.Project, budget).Tokens, rulemap.Build(outcome.After, budget).Tokens},
	}
	for _, to := range outcome.Destinations {
		summary.Destinations = append(summary.Destinations, movedSections{source.Show(to.Path), len(to.Parts), to.Tokens, to.Patterns})
	}
	if dryRun {
		summary.Diff = edit.Diff(source.Launch, outcome.Edits...)
	} else if err := edit.Apply(outcome.Changes...); err != nil {
		return err
	} else if outcome.Backup != "" {
		summary.Backup = source.Show(outcome.Backup)
	}
	if format == "json" {
		return in.printJSON(summary)
	}
	_, err = fmt.Fprint(in.stdout, summary.Diff, summary.text())
	return err
}

func (s moveSummary) text() string {
	var text strings.Builder
	say := func(format string, args ...any) { text.WriteString(display.Line(fmt.Sprintf(format, args...)) + "\n") }
	verb := "Moved"
	if !s.Applied {
		verb = "Would move"
	}
	if len(s.Destinations) == 0 {
		say("The plan keeps every section in %s.", s.File)
	}
	for _, to := range s.Destinations {
		scope := ""
		if len(to.Paths) > 0 {
			scope = ", which loads for " + strings.Join(to.Paths, ", ")
		}
		say("%s %s (%s) to %s%s", verb, display.Count(to.Sections, "section"), display.Count(to.Tokens, "token"), to.Path, scope)
	}
	say("Start: %s → %s", display.Number(s.Start.Before), display.Count(s.Start.After, "token"))
	if s.Map.Before != s.Map.After {
		say("Rule map: %s → %s", display.Number(s.Map.Before), display.Count(s.Map.After, "token"))
	}
	for _, note := range s.Notes {
		say("%s", note)
	}
	for _, by := range s.Referrers {
		say("%s:%d refers to %q, now in %s", by.Path, by.Line, by.Section, by.MovedTo)
	}
	if s.Backup != "" {
		say("Backup: %s", s.Backup)
	}
	return text.String()
}
