package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"rulekeeper/internal/display"
	"rulekeeper/internal/slim/plan"
)

func splitCommand(in *invocation) *cobra.Command {
	command := &cobra.Command{
		Use:   "split FILE",
		Short: "Propose a place for each section of a file, or apply that plan",
		Example: `  rulekeeper split CLAUDE.md > plan.yaml
  rulekeeper split CLAUDE.md --plan plan.yaml`,
		Args: cobra.ExactArgs(1),
	}
	out := in.output(command)
	planFile := command.Flags().String("plan", "", "apply the plan in this `file`; - reads standard input")
	dryRun := command.Flags().Bool("dry-run", false,
		"show what the plan, or else the proposal, would change and write nothing")
	command.RunE = func(command *cobra.Command, args []string) error {
		source, err := in.openSource(command, args[0])
		if err != nil {
			return err
		}
		var chosen *plan.Plan
		if command.Flags().Changed("plan") {
			if chosen, err = in.readPlan(*planFile, source.Abs(*planFile)); err != nil {
				return err
			}
		} else {
			chosen = plan.Propose(source, plan.NewTree(source.BaseFiles))
			if !*dryRun && out.format == "json" {
				return display.WriteJSON(in.stdout, chosen)
			} else if !*dryRun {
				return chosen.Write(in.stdout, in.dir)
			}
		}
		moves, err := chosen.Moves(source)
		if err != nil {
			return err
		}
		outcome, err := source.Prepare(command.Context(), moves)
		if err != nil {
			return err
		}
		return carryOut(out, source, outcome, *dryRun)
	}
	return command
}

// readPlan looks where the shell redirected the plan to, and then in the launch folder.
func (in *invocation) readPlan(name, inLaunchFolder string) (*plan.Plan, error) {
	reader := in.stdin
	if name != "-" {
		file, err := os.Open(name)
		if os.IsNotExist(err) {
			file, err = os.Open(inLaunchFolder)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read the plan: %w", err)
		}
		defer file.Close()
		reader = file
	}
	text, err := io.ReadAll(io.LimitReader(reader, plan.MaxSize+1))
	if err != nil {
		return nil, fmt.Errorf("cannot read the plan: %w", err)
	}
	return plan.Parse(text)
}
