// Package doctor finds out whether the hook is registered for a launch folder, and whether it runs.
package doctor

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/display"
	"rulekeeper/internal/events"
	"rulekeeper/internal/install"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/settings"
	"rulekeeper/internal/workspace"
)

type examination struct {
	Report

	place   rules.Place
	self    string
	program string   // Commands start with this, so that they work from where the user is.
	dropped bool     // The host drops a file that may register rulekeeper.
	sources []source // They are in the host's order, weakest first.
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
	e := examination{place: place, self: self, program: display.Program(dir)}
	opened, err := workspace.Open(place, "", checkIDs...)
	if err != nil {
		e.problem("the hook is off in this project: %v.", err)
	}
	host := place.ReadSettings()
	for _, file := range host.Files {
		e.addSource(file)
	}
	for _, plugin := range host.Plugins() {
		if plugin.Name == "rulekeeper" {
			e.addSource(settings.File{Scope: settings.Plugin, Path: plugin.HooksFile()})
		}
	}
	e.checkSwitches(host)
	e.checkEvents(opened.Project)
	for _, source := range e.sources {
		e.tryCommands(source)
	}
	if err := canRecord(cache.Default()); err != nil {
		e.problem("the hook cannot keep its state (%v), so it holds no call. "+
			"Make that folder writable, or set XDG_CACHE_HOME.", err)
	}
	opened.FindMisnamed()
	for _, finding := range opened.Problems {
		finding.Path = place.Show(finding.Path)
		e.problem("%v", finding)
	}
	e.Healthy = len(e.Problems) == 0
	return e.Report
}

func (e *examination) problem(format string, args ...any) {
	e.Problems = append(e.Problems, fmt.Sprintf(format, args...))
}

func (e *examination) note(format string, args ...any) {
	e.Notes = append(e.Notes, fmt.Sprintf(format, args...))
}

func (e *examination) addSource(found settings.File) {
	path := e.place.Show(found.Path)
	file, err := install.Open(found.Path, e.self)
	ours := err == nil && len(file.Entries()) > 0
	switch {
	case err != nil && found.Scope != settings.Plugin && !e.place.TrustedSettings(found.Path):
		e.problem("%s leads outside the repository to a file that is not valid settings.", path)
	case err != nil:
		e.problem("%v. Claude Code ignores such a file.", err)
	case found.Fault != "" && ours:
		e.problem("Claude Code ignores %s, with the hooks in it, because %s. Correct that.", path, found.Fault)
	case found.Fault != "":
		e.note("Claude Code ignores %s, because %s.", path, found.Fault)
	case ours:
		e.sources = append(e.sources, source{scope: found.Scope, path: path, entries: file.Entries()})
	}
	e.dropped = e.dropped || err != nil || ours && found.Fault != ""
}

// remedy says how to bring a file's entries up to date.
func (e *examination) remedy(s source) string {
	switch s.scope {
	case settings.User:
		return "Run: " + e.program + " install"
	case settings.Plugin:
		return "Update the plugin."
	case settings.Managed:
		return "Ask its administrator to update it."
	default:
		return "Run: " + e.program + " install --" + string(s.scope)
	}
}

// checkSwitches looks for the settings that turn hooks off.
func (e *examination) checkSwitches(host *settings.Settings) {
	scope := settings.User
	if slices.ContainsFunc(e.sources, func(s source) bool { return s.scope == settings.Managed }) {
		scope = settings.Managed
	}
	file, key := host.HooksOff(scope)
	switch {
	case key == "":
	case file.Path == "":
		e.problem("%s is set in the environment, so Claude Code runs no hook. Unset it.", key)
	case file.Scope == settings.Managed:
		e.problem("%s sets %s, so Claude Code runs no hook of yours. Ask its administrator.", e.place.Show(file.Path), key)
	default:
		e.problem("%s sets %s, so Claude Code runs no hook. Remove that key.", e.place.Show(file.Path), key)
	}
}

func (e *examination) checkEvents(project *rules.Project) {
	if len(e.sources) == 0 {
		if !e.dropped {
			e.explainAbsence()
		}
		return
	}
	var registered []events.Registration
	for _, source := range e.sources {
		for _, entry := range source.entries {
			registered = append(registered, entry.Registration)
		}
		at := slices.IndexFunc(source.entries, func(entry install.Entry) bool { return entry.Handler.Obstacle() != "" })
		if at >= 0 {
			e.problem("%s sets %q on rulekeeper's %s hook, so Claude Code skips it or does not wait for its answer. %s",
				source.path, source.entries[at].Handler.Obstacle(), source.entries[at].Event, e.remedy(source))
		}
	}
	var missing []string
	for _, wanted := range events.Registrations() {
		// Only a matcher for everything matches a made-up name.
		if !slices.Contains(registered, wanted) && !install.Receives(registered, wanted.Event, "anything") {
			missing = append(missing, string(wanted.Event))
		}
	}
	remedy := e.remedy(e.sources[len(e.sources)-1])
	report := e.note
	if !install.Receives(registered, events.PostToolUse, "Write") ||
		!install.Receives(registered, events.SessionStart, "startup") {
		report = e.problem
	}
	if missing != nil {
		report("rulekeeper misses all or some %s events. %s", strings.Join(missing, ", "), remedy)
	}
	if gap := install.TriggerGap(project, registered); gap != "" {
		e.problem("%s %s", gap, remedy)
	}
}

func (e *examination) explainAbsence() {
	top := settings.Project.Path(e.place.FindCheckout().Root)
	file, err := install.Open(top, e.self)
	if err != nil || len(file.Entries()) == 0 {
		e.problem("rulekeeper is not registered. Run: %s install", e.program)
		return
	}
	e.problem("rulekeeper is registered in %s, but Claude Code ignores those hooks when it is launched in a subfolder. "+
		"Launch it at the top, or run: %s install", e.place.Show(top), e.program)
}

// tryCommands runs each distinct command in a file.
func (e *examination) tryCommands(source source) {
	first := len(e.Registrations)
	for _, entry := range source.entries {
		handler := entry.Handler
		at := slices.IndexFunc(e.Registrations[first:], func(r Registration) bool {
			return r.Command == handler.Command && slices.Equal(r.Args, handler.Args)
		})
		if at >= 0 {
			e.Registrations[first+at].Events = append(e.Registrations[first+at].Events, string(entry.Event))
			continue
		}
		e.Registrations = append(e.Registrations, Registration{
			Scope: source.scope, Path: source.path, Events: []string{string(entry.Event)},
			Command: handler.Command, Args: handler.Args, Warning: e.try(source, handler),
		})
	}
}

func (e *examination) try(source source, handler install.Handler) (warning string) {
	program := handler.Program()
	linksHere := handler.Args != nil && filepath.IsAbs(program) && install.SameFile(program, e.self)
	another := program != "rulekeeper" && program != e.self && !linksHere
	// A cloned repository can bring both these files and a program called rulekeeper.
	if another && (source.scope == settings.Project || source.scope == settings.Local) {
		e.problem("%s names %s, which is not this binary, and doctor runs no program that a project chooses. %s",
			source.path, program, e.remedy(source))
		return ""
	}
	if local := handler.ProjectCopy(e.place.Launch); install.SameFile(local, e.self) {
		handler = install.HandlerFor(settings.User, e.self)
	} else if local != "" {
		e.note("%s runs %s, and doctor runs no program that a project chooses. To try it, run: npx %s doctor",
			source.path, e.place.Show(local), e.program)
		return ""
	}
	warning, err := probe(handler)
	switch {
	case errors.Is(err, errNotTried):
		e.problem("the command in %s %v. Set TMPDIR to a folder that you can write to.", source.path, err)
	case err != nil && program == "rulekeeper" && handler.Shell == "":
		e.problem("the command in %s %v. It needs a current rulekeeper on PATH, in ~/.local/bin or in node_modules.",
			source.path, err)
	case err != nil:
		e.problem("the command in %s %v. %s", source.path, err, e.remedy(source))
	case another && handler.Args != nil:
		e.note("%s names %s, which is not this binary. %s", source.path, program, e.remedy(source))
	}
	return warning
}
