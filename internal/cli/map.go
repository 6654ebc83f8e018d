package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"rulekeeper/internal/display"
	"rulekeeper/internal/rulemap"
	"rulekeeper/internal/slim"
	"rulekeeper/internal/workspace"
)

func mapCommand(in *invocation) *cobra.Command {
	command := &cobra.Command{
		Use:   "map",
		Short: "Print the map of scoped rules that the hook sends, or keep it in CLAUDE.md",
		Args:  cobra.NoArgs,
	}
	out := in.output(command)
	write := command.Flags().Bool("write", false,
		"keep the map between markers in CLAUDE.md, for teammates without the hook")
	dryRun := command.Flags().Bool("dry-run", false, "with --write: show the change and write nothing")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if *dryRun && !*write {
			return errors.New("--dry-run goes with --write")
		}
		if !*write {
			project, err := open(in.dir)
			if err != nil {
				return err
			}
			return printMap(out, project)
		}
		project, err := in.openEditor(command.Context(), !*dryRun)
		if err != nil {
			return err
		}
		changes, _, err := project.Finish(command.Context(), slim.Edit{WriteMap: true})
		if err != nil {
			return err
		}
		edited, err := editFile(project.Place, changes[0], *dryRun)
		return out.printOrFail(writtenMap(edited), err)
	}
	return command
}

type writtenMap editedFile

func (m writtenMap) Draw(page *display.Page) {
	switch {
	case !m.Changed:
		page.Linef("The map in %s is current.", m.Path)
	case m.dryRun:
		page.Raw(m.Diff)
	default:
		page.Linef("Wrote the map to %s.", m.Path)
	}
}

type sentMap struct {
	Text   string       `json:"text"`
	Tokens int          `json:"tokens"`
	Rules  []mappedRule `json:"rules"`
}

type mappedRule struct {
	Path     string   `json:"path"`
	Topic    string   `json:"topic"`
	Patterns []string `json:"patterns"`
}

func (m sentMap) Draw(page *display.Page) { page.Raw(m.Text + "\n") }

func printMap(out *output, project *workspace.Workspace) error {
	built := rulemap.Build(project.Project, project.Config.Budget.Map)
	result := sentMap{Text: built.Text, Tokens: built.Tokens}
	for _, rule := range built.Rules {
		mapped := mappedRule{Path: project.Show(rule.Name), Topic: rule.Topic, Patterns: rule.Written}
		result.Rules = append(result.Rules, mapped)
	}
	reason := "budget.map leaves no room for it"
	switch {
	case built.Text != "" || out.format == "json":
		return out.print(result)
	case len(project.Scoped) == 0:
		reason = "there are no scoped rules"
	case len(built.Rules) == 0:
		reason = "the start files list every scoped rule themselves"
	}
	_, err := fmt.Fprintf(out.in.stderr, "The map is empty: %s.\n", reason)
	return err
}
