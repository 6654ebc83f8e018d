package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"rulekeeper/internal/display"
	"rulekeeper/internal/edit"
	"rulekeeper/internal/rulemap"
	"rulekeeper/internal/workspace"
)

func mapCommand(in *invocation) *cobra.Command {
	command := &cobra.Command{
		Use:   "map",
		Short: "Print the map of scoped rules that the hook sends, or keep it in CLAUDE.md",
		Args:  cobra.NoArgs,
	}
	format := formatFlag(command)
	write := command.Flags().Bool("write", false, "keep the map between markers in CLAUDE.md, for teammates without the hook")
	dryRun := command.Flags().Bool("dry-run", false, "with --write: show the change and write nothing")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if *dryRun && !*write {
			return errors.New("--dry-run goes with --write")
		}
		project, err := open(in.dir)
		if err != nil {
			return err
		}
		if !*write {
			return in.printMap(project, format.value)
		}
		change, err := rulemap.Write(command.Context(), project.Project, project.Config.Budget.Map)
		if err == nil && !*dryRun {
			err = edit.Apply(change)
		}
		if err != nil {
			return err
		}
		switch path := project.Show(change.Path); {
		case format.value == "json":
			return in.printJSON(map[string]any{"path": path, "changed": !change.Idle(), "diff": edit.Diff(project.Launch, change)})
		case change.Idle():
			_, err = fmt.Fprintf(in.stdout, "The map in %s is current.\n", display.Line(path))
		case *dryRun:
			_, err = fmt.Fprint(in.stdout, edit.Diff(project.Launch, change))
		default:
			_, err = fmt.Fprintf(in.stdout, "Wrote the map to %s.\n", display.Line(path))
		}
		return err
	}
	return command
}

func (in *invocation) printMap(project *workspace.Workspace, format string) error {
	built := rulemap.Build(project.Project, project.Config.Budget.Map)
	if format == "json" {
		listed := []map[string]any{}
		for _, rule := range built.Rules {
			listed = append(listed, map[string]any{"path": project.Show(rule.Name), "topic": rule.Topic, "patterns": rule.Written})
		}
		return in.printJSON(map[string]any{"text": built.Text, "tokens": built.Tokens, "rules": listed})
	}
	var err error
	switch {
	case built.Text != "":
		_, err = fmt.Fprintln(in.stdout, built.Text)
	case len(project.Scoped) == 0:
		_, err = fmt.Fprintln(in.stderr, "The map is empty: there are no scoped rules.")
	case len(built.Rules) == 0:
		_, err = fmt.Fprintln(in.stderr, "The map is empty: the start files list every scoped rule themselves.")
	default:
		_, err = fmt.Fprintln(in.stderr, "The map is empty: budget.map leaves no room for it.")
	}
	return err
}
