package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"rulekeeper/internal/display"
	"rulekeeper/internal/edit"
	"rulekeeper/internal/install"
	"rulekeeper/internal/rules"
)

func setupCommands(in *invocation) []*cobra.Command {
	return []*cobra.Command{installCommand(in), uninstallCommand(in), doctorCommand(in)}
}

func installCommand(in *invocation) *cobra.Command {
	return settingsCommand(in, settingsEdit{
		name: "install", short: "Register the hook in Claude Code's settings",
		done: "Registered in %s\n", idle: "Already registered in %s\n",
		plan: func(settings *install.Settings, scope install.Scope, self string) install.Plan {
			return settings.Install(scope.Handler(self))
		},
	})
}

func uninstallCommand(in *invocation) *cobra.Command {
	return settingsCommand(in, settingsEdit{
		name: "uninstall", short: "Remove the hook from Claude Code's settings",
		done: "Removed from %s\n", idle: "Not registered in %s\n",
		plan: func(settings *install.Settings, _ install.Scope, _ string) install.Plan { return settings.Uninstall() },
	})
}

// settingsEdit is what sets install and uninstall apart.
type settingsEdit struct {
	name, short string
	done, idle  string // formats that take the file
	plan        func(settings *install.Settings, scope install.Scope, self string) install.Plan
}

func settingsCommand(in *invocation, e settingsEdit) *cobra.Command {
	command := &cobra.Command{
		Use: e.name, Short: e.short, Args: cobra.NoArgs,
		Long: e.short + ". Without a flag these are your own settings, which hold for every project.",
	}
	project := command.Flags().Bool("project", false, "use .claude/settings.json, which the team shares")
	local := command.Flags().Bool("local", false, "use .claude/settings.local.json, for you in this project")
	dryRun := command.Flags().Bool("dry-run", false, "show the diff and change nothing")
	command.RunE = func(*cobra.Command, []string) error {
		switch {
		case *project && *local:
			return errors.New("use either --project or --local")
		case *project:
			return e.run(in, install.Project, *dryRun)
		case *local:
			return e.run(in, install.Local, *dryRun)
		}
		return e.run(in, install.User, *dryRun)
	}
	return command
}

func (e settingsEdit) run(in *invocation, scope install.Scope, dryRun bool) error {
	place, err := rules.Locate(in.dir)
	if err != nil {
		return err
	}
	if scope == install.User && place.ConfigDir == "" {
		return errors.New("cannot find your settings: set HOME or CLAUDE_CONFIG_DIR")
	}
	self, err := install.Self()
	if err != nil {
		return err
	}
	settings, err := install.Open(scope.File(place), self)
	if err != nil {
		return fmt.Errorf("%w. Nothing was changed", err)
	}
	plan := e.plan(settings, scope, self)
	file := display.Line(place.Show(plan.Path))
	switch {
	case plan.Idle():
		_, err = fmt.Fprintf(in.stdout, e.idle, file)
	case dryRun:
		_, err = fmt.Fprint(in.stdout, edit.Diff(place.Launch, plan.Change))
	default:
		if err = plan.Apply(); err == nil {
			_, err = fmt.Fprintf(in.stdout, e.done, file)
		}
	}
	return err
}
