// Package doctor finds out whether the hook is registered for a launch folder, and whether it runs.
package doctor

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/config"
	"rulekeeper/internal/display"
	"rulekeeper/internal/events"
	"rulekeeper/internal/install"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/settings"
	"rulekeeper/internal/workspace"
)

// checker fills a Report.
type checker struct {
	Report

	place       rules.Place
	self        string
	dir         string   // It is the launch folder as the user named it.
	hasTriggers bool     // Some rule or skill of the project has one, and the gate is on.
	dropped     bool     // The host drops a file that may register rulekeeper.
	sources     []source // They are in the host's order, weakest first.
}

// source is a file from which the host takes hooks of rulekeeper's.
type source struct {
	scope   settings.Scope
	path    string // It is spelled for the user.
	entries []install.Entry
}

// Examine diagnoses a launch at a place, which the user named as dir. The configuration may name the checkIDs.
func Examine(place rules.Place, dir string, checkIDs []string) Report {
	self, _ := install.Self() // Without it, entries are known by their name alone.
	c := checker{place: place, self: self, dir: dir}
	opened, err := workspace.Open(place, checkIDs...)
	if err != nil {
		c.problem("the hook is off in this project: %v.", err)
	}
	c.hasTriggers = err == nil && len(opened.WithTriggers()) > 0
	if c.hasTriggers && opened.Config.Gate == config.GateOff {
		c.hasTriggers = false
		c.note("the configuration says gate: off, so no trigger brings its rule.")
	}
	host := opened.Settings
	for _, file := range install.HookFiles(host) {
		c.addSource(file)
	}
	c.checkSwitches(host)
	c.checkEvents(opened.Project)
	for _, source := range c.sources {
		c.tryCommands(source)
	}
	if err := canRecord(cache.FolderFor(host.CacheHome())); err != nil {
		c.problem("the hook cannot keep its state (%v), so it holds no call. "+
			"Make that folder writable, or set XDG_CACHE_HOME.", err)
	}
	opened.FindMisnamed()
	for _, finding := range opened.Problems {
		finding.Path = place.Show(finding.Path)
		c.problem("%v", finding)
	}
	c.Healthy = len(c.Problems) == 0
	return c.Report
}

func (c *checker) problem(format string, args ...any) {
	c.Problems = append(c.Problems, fmt.Sprintf(format, args...))
}

func (c *checker) note(format string, args ...any) {
	c.Notes = append(c.Notes, fmt.Sprintf(format, args...))
}

func (c *checker) addSource(found settings.File) {
	path := c.place.Show(found.Path)
	entries, err := install.EntriesIn(found.Path, c.self)
	ours := len(entries) > 0
	switch {
	case err != nil && found.Scope != settings.Plugin && !c.place.TrustedSettings(found.Path):
		c.problem("%s leads outside the repository to a file that is not valid settings.", path)
	case err != nil:
		c.problem("%v. Claude Code ignores such a file.", err)
	case found.Fault != "" && ours:
		c.problem("Claude Code ignores %s, with the hooks in it, because %s. Correct that.", path, found.Fault)
	case found.Fault != "":
		c.note("Claude Code ignores %s, because %s.", path, found.Fault)
	case ours:
		c.sources = append(c.sources, source{scope: found.Scope, path: path, entries: entries})
	}
	c.dropped = c.dropped || err != nil || ours && found.Fault != ""
}

func (c *checker) remedy(scope settings.Scope) string { return install.Remedy("install", scope, c.dir) }

// checkSwitches looks for the settings that turn hooks off.
func (c *checker) checkSwitches(host *settings.Settings) {
	scope := settings.User
	if slices.ContainsFunc(c.sources, func(s source) bool { return s.scope == settings.Managed }) {
		scope = settings.Managed
	}
	file, key := host.HooksOff(scope)
	switch {
	case key == "":
	case file.Path == "":
		c.problem("%s is set in the environment, so Claude Code runs no hook. Unset it.", key)
	case file.Scope == settings.Managed:
		c.problem("%s sets %s, so Claude Code runs no hook of yours. Ask its administrator.", c.place.Show(file.Path), key)
	default:
		c.problem("%s sets %s, so Claude Code runs no hook. Remove that key.", c.place.Show(file.Path), key)
	}
}

func (c *checker) checkEvents(project *rules.Project) {
	if len(c.sources) == 0 {
		if !c.dropped {
			c.explainAbsence()
		}
		return
	}
	var registered []events.Registration
	for _, source := range c.sources {
		for _, entry := range source.entries {
			registered = append(registered, entry.Registration)
		}
		at := slices.IndexFunc(source.entries, func(entry install.Entry) bool { return entry.Handler.Obstacle() != "" })
		if at >= 0 {
			c.problem("%s sets %q on rulekeeper's %s hook, so Claude Code skips it or does not wait for its answer. %s",
				source.path, source.entries[at].Handler.Obstacle(), source.entries[at].Event, c.remedy(source.scope))
		}
	}
	var missing []string
	for _, wanted := range events.Registrations() {
		// Only a matcher for everything matches a made-up name.
		if !slices.Contains(registered, wanted) && !install.Receives(registered, wanted.Event, "anything") {
			missing = append(missing, string(wanted.Event))
		}
	}
	remedy := c.remedy(c.sources[len(c.sources)-1].scope) // The last is the strongest.
	report := c.note
	if !install.Receives(registered, events.PostToolUse, "Write") ||
		!install.Receives(registered, events.SessionStart, "startup") {
		report = c.problem
	}
	if missing != nil {
		report("rulekeeper misses all or some %s events. %s", strings.Join(missing, ", "), remedy)
	}
	if gap := install.TriggerGap(project, registered); gap != "" && c.hasTriggers {
		c.problem("%s %s", gap, remedy)
	}
}

func (c *checker) explainAbsence() {
	top := settings.Project.Path(c.place.FindCheckout().Root)
	if entries, _ := install.EntriesIn(top, c.self); len(entries) == 0 {
		c.problem("rulekeeper is not registered. %s", c.remedy(settings.User))
		return
	}
	c.problem("rulekeeper is registered in %s, but Claude Code ignores those hooks when it is launched in a subfolder. "+
		"Launch it at the top, or run: %s install", c.place.Show(top), display.Program(c.dir))
}

// tryCommands runs each distinct command in a file.
func (c *checker) tryCommands(source source) {
	var distinct []Registration
	for _, entry := range source.entries {
		handler := entry.Handler
		at := slices.IndexFunc(distinct, func(r Registration) bool {
			return r.Command == handler.Command && slices.Equal(r.Args, handler.Args)
		})
		if at >= 0 {
			distinct[at].Events = append(distinct[at].Events, string(entry.Event))
			continue
		}
		distinct = append(distinct, Registration{
			Scope: source.scope, Path: source.path, Events: []string{string(entry.Event)},
			Command: handler.Command, Args: handler.Args, Warning: c.try(source, handler),
		})
	}
	c.Registrations = append(c.Registrations, distinct...)
}

func (c *checker) try(source source, handler install.Handler) (warning string) {
	program := handler.Program()
	linksHere := handler.Args != nil && filepath.IsAbs(program) && install.SameFile(program, c.self)
	another := program != "rulekeeper" && program != c.self && !linksHere
	remedy := c.remedy(source.scope)
	// A cloned repository can bring both these files and a program called rulekeeper.
	if another && (source.scope == settings.Project || source.scope == settings.Local) {
		c.problem("%s names %s, which is not this binary, and doctor runs no program that a project chooses. %s",
			source.path, program, remedy)
		return ""
	}
	if local := handler.ProjectCopy(c.place.Launch); install.SameFile(local, c.self) {
		handler = install.HandlerFor(settings.User, c.self)
	} else if local != "" {
		c.note("%s runs %s, and doctor runs no program that a project chooses. To try it, run: npx %s doctor",
			source.path, c.place.Show(local), strings.TrimPrefix(display.Program(c.dir), "npx "))
		return ""
	}
	reply, err := probe(handler)
	warning, _, _ = strings.Cut(reply, "\n\nrulekeeper: ")
	switch {
	case errors.Is(err, errNotTried):
		c.problem("the command in %s %v. Set TMPDIR to a folder that you can write to.", source.path, err)
	case err != nil && program == "rulekeeper" && handler.Shell == "":
		c.problem("the command in %s %v. It needs a current rulekeeper on PATH, in ~/.local/bin or in node_modules.",
			source.path, err)
	case err != nil:
		c.problem("the command in %s %v. %s", source.path, err, remedy)
	case c.hasTriggers && len(events.Deliveries(reply)) == 0:
		advice := "Update the one on PATH, in ~/.local/bin or in node_modules."
		if program != "rulekeeper" {
			advice += " " + remedy
		}
		c.problem("the command in %s runs an older rulekeeper, which ignores this project's triggers. %s",
			source.path, advice)
	case another && handler.Args != nil:
		c.note("%s names %s, which is not this binary. %s", source.path, program, remedy)
	}
	return warning
}
