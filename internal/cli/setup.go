package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"rulekeeper/internal/checks"
	"rulekeeper/internal/display"
	"rulekeeper/internal/doctor"
	"rulekeeper/internal/edit"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/install"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/settings"
)

func settingsCommand(in *invocation, name, short string) *cobra.Command {
	command := &cobra.Command{
		Use: name, Short: short, Args: cobra.NoArgs,
		Long: short + ". Without a flag these are your own settings, which hold for every project.",
	}
	project := command.Flags().Bool("project", false, "use .claude/settings.json, which the team shares")
	local := command.Flags().Bool("local", false, "use .claude/settings.local.json, for you in this project")
	dryRun := command.Flags().Bool("dry-run", false, "show the diff and change nothing")
	command.RunE = func(*cobra.Command, []string) error {
		scope := settings.User
		switch {
		case *project && *local:
			return errors.New("use either --project or --local")
		case *project:
			scope = settings.Project
		case *local:
			scope = settings.Local
		}
		return editSettings(in, scope, name == "install", *dryRun)
	}
	return command
}

func editSettings(in *invocation, scope settings.Scope, registers, dryRun bool) error {
	place, errPlace := rules.Locate(in.dir)
	self, errSelf := install.Self()
	switch {
	case errPlace != nil || errSelf != nil:
		return cmp.Or(errPlace, errSelf)
	case scope == settings.User && place.ConfigDir == "":
		return errors.New("cannot find your settings: set HOME or CLAUDE_CONFIG_DIR")
	case registers && scope != settings.Project && strings.Contains(filepath.ToSlash(self), "/_npx/"):
		return errors.New("this copy lies in npx's cache, and the hook would fail once that is cleared. " +
			"Run npm install -g rulekeeper, and install with that copy")
	case registers && scope == settings.User && isProjectsCopy(place, self):
		return errors.New("this copy lies in this project's node_modules, and the hook would fail in all projects once " +
			"that is gone. Add --project or --local, or run: npm install -g rulekeeper")
	}
	done := "Registered in %s"
	idle := "Already registered in %s"
	file, err := install.Open(place.SettingsFile(scope), self)
	if err == nil && registers {
		err = file.Install(install.HandlerFor(scope, self))
	} else if err == nil {
		done = "Removed from %s"
		idle = "Not registered in %s"
		file.Uninstall()
	}
	if err != nil {
		return fmt.Errorf("%w. Nothing was changed", err)
	}
	change := file.Change()
	if !change.IsNoop() && !dryRun {
		if err := file.Save(); err != nil {
			return err
		}
	}
	return in.printPage(func(page *display.Page) {
		switch {
		case change.IsNoop():
			page.Linef(idle, place.Show(change.Path))
		case dryRun && !place.TrustedSettings(change.Path):
			page.Linef("%s would change. It leads outside the repository, so no diff is shown.", place.Show(change.Path))
		case dryRun:
			page.Raw(edit.Diff(place.Launch, change))
		default:
			page.Linef(done, place.Show(change.Path))
		}
		if !registers {
			drawRemaining(page, place, self, change.Path)
		}
	})
}

// drawRemaining names the files other than the edited one that register the hook, and says how to remove it there.
func drawRemaining(page *display.Page, place rules.Place, self, edited string) {
	project, _ := rules.Load(place, rules.Options{}) // Past a limit, it still has its settings.
	atTop := settings.File{Scope: settings.Project, Path: settings.Project.Path(project.Root)}
	seen := []string{edited}
	for _, file := range append(install.HookFiles(project.Settings), atTop) {
		entries, _ := install.EntriesIn(file.Path, self) // The host runs no hook of a file that it cannot read.
		isSeen := slices.ContainsFunc(seen, func(path string) bool { return install.SameFile(path, file.Path) })
		if len(entries) == 0 || isSeen {
			continue
		}
		seen = append(seen, file.Path)
		dir := page.Dir
		if file.Path != place.SettingsFile(file.Scope) { // It belongs to the repository's top.
			dir = filepath.ToSlash(filepath.Dir(filepath.Dir(file.Path)))
		}
		page.Linef("Still registered in %s. %s", place.Show(file.Path), install.Remedy("uninstall", file.Scope, dir))
	}
}

func isProjectsCopy(place rules.Place, self string) bool {
	checkout := place.FindCheckout()
	name, _ := fsys.Within(checkout.Root, self)
	at := strings.Index(name, "node_modules/")
	// Outside a repository, the launch folder may be one above the global packages.
	return checkout.Root != place.Home && (at == 0 || at > 0 && checkout.GitDir != "")
}

func doctorCommand(in *invocation) *cobra.Command {
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check that the hook is registered and runs",
		Long: "Check that the hook is registered, then send a real event through the registered command\n" +
			"on a scratch project and show the warning that comes back. Exits with 1 if something is wrong.",
		Args: cobra.NoArgs,
	}
	out := in.output(command)
	command.RunE = func(*cobra.Command, []string) error {
		place, err := rules.Locate(in.dir)
		if err != nil {
			return err
		}
		report := doctor.Examine(place, filepath.ToSlash(in.dir), checks.IDs())
		return out.printVerdict(report, !report.Healthy)
	}
	return command
}
