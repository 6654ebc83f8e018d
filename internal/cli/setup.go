package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"rulekeeper/internal/display"
	"rulekeeper/internal/edit"
	"rulekeeper/internal/install"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/settings"
)

func setupCommands(in *invocation) []*cobra.Command {
	return []*cobra.Command{installCommand(in), uninstallCommand(in), doctorCommand(in)}
}

func installCommand(in *invocation) *cobra.Command {
	return settingsCommand(in, settingsEdit{
		name: "install", short: "Register the hook in Claude Code's settings",
		done: "Registered in %s", idle: "Already registered in %s",
		plan: func(file *install.File, scope settings.Scope, self string) install.Plan {
			return file.Install(install.HandlerFor(scope, self))
		},
	})
}

func uninstallCommand(in *invocation) *cobra.Command {
	return settingsCommand(in, settingsEdit{
		name: "uninstall", short: "Remove the hook from Claude Code's settings",
		done: "Removed from %s", idle: "Not registered in %s",
		plan: func(file *install.File, _ settings.Scope, _ string) install.Plan { return file.Uninstall() },
	})
}

// settingsEdit is what sets install and uninstall apart.
type settingsEdit struct {
	name, short string
	done, idle  string // These formats take the file.
	plan        func(file *install.File, scope settings.Scope, self string) install.Plan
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
			return e.run(in, settings.Project, *dryRun)
		case *local:
			return e.run(in, settings.Local, *dryRun)
		}
		return e.run(in, settings.User, *dryRun)
	}
	return command
}

func (e settingsEdit) run(in *invocation, scope settings.Scope, dryRun bool) error {
	place, err := rules.Locate(in.dir)
	if err != nil {
		return err
	}
	if scope == settings.User && place.ConfigDir == "" {
		return errors.New("cannot find your settings: set HOME or CLAUDE_CONFIG_DIR")
	}
	self, err := install.Self()
	if err != nil {
		return err
	}
	file, err := install.Open(place.SettingsFile(scope), self)
	if err != nil {
		return fmt.Errorf("%w. Nothing was changed", err)
	}
	plan := e.plan(file, scope, self)
	if !plan.Idle() && !dryRun {
		if err := plan.Apply(); err != nil {
			return err
		}
	}
	return in.printPage(func(page *display.Page) {
		switch {
		case plan.Idle():
			page.Linef(e.idle, place.Show(plan.Path))
		case dryRun && !place.TrustedSettings(plan.Path):
			page.Linef("%s would change. It leads outside the repository, so no diff is shown.", place.Show(plan.Path))
		case dryRun:
			page.Raw(edit.Diff(place.Launch, plan.Change))
		default:
			page.Linef(e.done, place.Show(plan.Path))
		}
	})
}
