package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"rulekeeper/internal/edit"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/slim"
	"rulekeeper/internal/slim/planner"
)

func moveCommand(in *invocation) *cobra.Command {
	command := &cobra.Command{
		Use:   "move FILE --section HEADING --to PATH",
		Short: "Move a section to a rule, a skill or a document, byte for byte",
		Example: `  rulekeeper move CLAUDE.md --section "Test inventory" --to docs/tests.md
  rulekeeper move CLAUDE.md --section API --to .claude/rules/api.md --paths "src/api/**"
  rulekeeper move CLAUDE.md --section Commits --to .claude/rules/git.md --before "Bash(git commit *)"`,
		Args: cobra.ExactArgs(1),
	}
	out := in.output(command)
	var move planner.Move
	flags := command.Flags()
	heading := flags.String("section", "", "the `heading` of the section")
	line := flags.Int("line", 0, "a `line` of the section, where headings repeat or there is none")
	flags.StringVar(&move.To, "to", "", "the `file` to create or append to")
	flags.StringArrayVar((*[]string)(&move.Paths), "paths", nil, "a `glob` that scopes the new rule; repeat it for more")
	flags.StringArrayVar((*[]string)(&move.Before), "before", nil,
		"a `call` that the rule comes before; repeat it for more")
	flags.StringArrayVar((*[]string)(&move.Keywords), "keywords", nil,
		"`words` in a prompt that bring the rule, with commas between them")
	flags.StringVar(&move.Topic, "description", "", "the `text` that says what the new rule or skill is for")
	alone := flags.Bool("without-subsections", false, "leave the subsections where they are")
	dryRun := flags.Bool("dry-run", false, "show the change and write nothing")
	command.RunE = func(command *cobra.Command, args []string) error {
		if move.To == "" || strings.TrimSpace(*heading) == "" && *line == 0 {
			return errors.New("say what moves with --section or --line, and where with --to")
		}
		editor, err := in.openEditor(command.Context(), !*dryRun)
		if err != nil {
			return err
		}
		source, err := editor.Open(args[0])
		if err != nil {
			return err
		}
		part, err := source.Find(*heading, *line)
		if err != nil {
			return err
		}
		text := source.Parts[part].Range
		if *alone {
			text = source.Parts[part].Own()
		}
		plan := planner.OneMove(source, text, move)
		return applyPlan(command.Context(), out, editor, plan, planOptions{apply: true, dry: *dryRun})
	}
	return command
}

// openEditor opens the project. A run that will write first takes back what a killed one left half done.
func (in *invocation) openEditor(ctx context.Context, writes bool) (*slim.Editor, error) {
	if place, err := rules.Locate(in.dir); err == nil && writes {
		if err := edit.Recover(place.FindCheckout().Root); err != nil {
			return nil, err
		}
	}
	project, listing, err := openListed(ctx, in.dir)
	if err != nil {
		return nil, err
	}
	files, err := listing()
	return slim.NewEditor(project, files), err
}
