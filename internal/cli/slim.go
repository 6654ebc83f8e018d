package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"rulekeeper/internal/config"
	"rulekeeper/internal/cost"
	"rulekeeper/internal/display"
	"rulekeeper/internal/parallel"
	"rulekeeper/internal/slim"
	"rulekeeper/internal/slim/planner"
)

func slimCommands(in *invocation) []*cobra.Command {
	return []*cobra.Command{slimCommand(in), splitCommand(in), moveCommand(in), fixCommand(in)}
}

func slimCommand(in *invocation) *cobra.Command {
	command := &cobra.Command{
		Use:   "slim",
		Short: "Plan a lighter start for the whole project, and carry it out with --apply",
		Example: `  rulekeeper slim
  rulekeeper slim --apply
  rulekeeper slim --to 20k`,
		Args: cobra.NoArgs,
	}
	out := in.output(command).withAllFlag(command)
	var options planOptions
	command.Flags().BoolVar(&options.apply, "apply", false, "make the moves")
	command.Flags().BoolVar(&options.dry, "dry-run", false, "show the changes as a diff and write nothing")
	targetFlag(command, &options.target)
	command.RunE = func(command *cobra.Command, _ []string) error {
		editor, err := in.openEditor(command.Context(), options.writes())
		if err != nil {
			return err
		}
		plan, err := in.propose(command.Context(), editor, nil, &options)
		if err != nil {
			return err
		}
		return applyPlan(command.Context(), out, editor, plan, options)
	}
	return command
}

func splitCommand(in *invocation) *cobra.Command {
	command := &cobra.Command{
		Use:   "split [FILE...]",
		Short: "Print the plan of slim for editing, or apply an edited one",
		Example: `  rulekeeper split > plan.yaml
  rulekeeper split --plan plan.yaml`,
	}
	out := in.output(command).withAllFlag(command)
	var options planOptions
	flags := command.Flags()
	planFile := flags.String("plan", "", "apply the plan in this `file`; - reads standard input")
	flags.BoolVar(&options.dry, "dry-run", false,
		"show what the plan, or else the proposal, would change and write nothing")
	force := flags.Bool("force", false, "apply the plan even if it takes an order out of reach")
	targetFlag(command, &options.target)
	command.RunE = func(command *cobra.Command, args []string) error {
		options.apply = flags.Changed("plan")
		editor, err := in.openEditor(command.Context(), options.writes())
		if err != nil {
			return err
		}
		var plan *planner.Plan
		if options.apply {
			options.needsReach = !*force
			plan, err = in.readPlan(editor, *planFile, args)
		} else {
			plan, err = in.propose(command.Context(), editor, args, &options)
		}
		switch {
		case err != nil:
			return err
		case options.apply || options.dry:
			return applyPlan(command.Context(), out, editor, plan, options)
		case out.format == "json":
			return display.WriteJSON(in.stdout, plan)
		}
		return in.printPlan(plan)
	}
	return command
}

func targetFlag(command *cobra.Command, target *int) {
	usage := "leave more on request, until the start has at most this many `tokens`, such as 20k"
	command.Flags().Func("to", usage, func(value string) (err error) {
		*target, err = config.Number(value)
		if err != nil {
			return errors.New("give a number of tokens, such as 20000 or 20k")
		}
		return nil
	})
}

// propose plans some files, or the whole project. It leaves in options what it has worked out on the way.
func (in *invocation) propose(
	ctx context.Context, editor *slim.Editor, files []string, options *planOptions,
) (*planner.Plan, error) {
	collectSooner()
	var err error
	parallel.Run(func() { options.tasks, err = cost.RecentTasks(ctx, editor.Project) }, func() { editor.SearchAhead(ctx) })
	if err != nil {
		return nil, err
	}
	status := in.statusLine()
	defer status.clear()
	request := planner.Request{Files: files, Tasks: options.tasks, Target: options.target, Progress: status.searched}
	plan, outcome, err := planner.Preview(ctx, editor, request)
	options.proposed = true
	options.outcome = outcome
	return plan, err
}

func (in *invocation) printPlan(plan *planner.Plan) error {
	text, err := plan.YAML()
	if err != nil {
		return err
	}
	return in.printPage(func(page *display.Page) {
		page.Linef("# Text that no move names stays. A move with a doubt is a call for you to make:")
		page.Linef("# add or delete the line `off: true`, or change its paths, before or keywords. Then run:")
		page.Linef("#   %s", page.Command("split --plan THIS_FILE"))
		page.Raw(text)
	})
}

// readPlan looks where the shell redirected the plan to, and then in the launch folder.
func (in *invocation) readPlan(editor *slim.Editor, name string, files []string) (*planner.Plan, error) {
	reader := in.stdin
	if name != "-" {
		file, err := os.Open(name)
		if os.IsNotExist(err) {
			file, err = os.Open(editor.Abs(name))
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read the plan: %w", err)
		}
		defer file.Close()
		reader = file
	}
	plan, err := planner.Read(editor, reader)
	if err != nil || len(files) == 0 {
		return plan, err
	}
	given := map[string]bool{}
	for _, file := range files {
		path, _ := editor.Resolve(editor.Abs(editor.ExpandHome(file)))
		given[path] = true
	}
	for _, file := range slices.Sorted(maps.Keys(plan.Files)) {
		if path, _ := editor.Resolve(editor.Abs(file)); !given[path] {
			return nil, fmt.Errorf("the plan is for %s, not for %s", file, strings.Join(files, ", "))
		}
	}
	return plan, nil
}
