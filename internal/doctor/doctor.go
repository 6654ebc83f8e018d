// Package doctor finds out whether the hook is registered for a launch folder, and whether it runs.
package doctor

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/config"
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
	sources []source // They are in the host's order, weakest first.
}

// source is a file from which the host takes hooks of rulekeeper's.
type source struct {
	scope   settings.Scope
	path    string // It is spelled for the user.
	entries []install.Entry
}

// Examine diagnoses a launch at a place. self is the running binary, and the configuration may name checkIDs.
func Examine(place rules.Place, self string, checkIDs []string) Report {
	e := examination{place: place, self: self}
	host := place.ReadSettings()
	for _, file := range host.Files {
		e.addSource(file.Scope, file.Path)
	}
	for _, plugin := range host.Plugins() {
		if plugin.Name == "rulekeeper" {
			e.addSource(settings.Plugin, plugin.HooksFile())
		}
	}
	e.checkSwitches(host)
	e.checkEvents()
	for _, source := range e.sources {
		e.tryCommands(source)
	}
	e.checkConfiguration(checkIDs)
	e.Healthy = len(e.Problems) == 0
	return e.Report
}

func (e *examination) problem(format string, args ...any) {
	e.Problems = append(e.Problems, fmt.Sprintf(format, args...))
}

func (e *examination) note(format string, args ...any) {
	e.Notes = append(e.Notes, fmt.Sprintf(format, args...))
}

func (e *examination) addSource(scope settings.Scope, path string) {
	file, err := install.Open(path, e.self)
	switch {
	case err != nil && scope != settings.Plugin && !e.place.TrustedSettings(path):
		e.problem("%s leads outside the repository to a file that is not valid settings.", e.place.Show(path))
	case err != nil:
		e.problem("%v. Claude Code ignores such a file.", err)
	case len(file.Entries()) > 0:
		e.sources = append(e.sources, source{scope: scope, path: e.place.Show(path), entries: file.Entries()})
	}
}

// remedy says how to bring the file's entries up to date.
func (s source) remedy() string {
	switch s.scope {
	case settings.User:
		return "Run: rulekeeper install"
	case settings.Plugin:
		return "Update the plugin."
	case settings.Managed:
		return "Ask its administrator to update it."
	default:
		return "Run: rulekeeper install --" + string(s.scope)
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
	case file.Scope == settings.Managed:
		e.problem("%s sets %s, so Claude Code runs no hook of yours. Ask its administrator.", e.place.Show(file.Path), key)
	default:
		e.problem("%s sets %s, so Claude Code runs no hook. Remove that key.", e.place.Show(file.Path), key)
	}
}

func (e *examination) checkEvents() {
	if len(e.sources) == 0 {
		e.explainAbsence()
		return
	}
	matchers := map[events.Name][]string{}
	for _, source := range e.sources {
		for _, entry := range source.entries {
			matchers[entry.Event] = append(matchers[entry.Event], entry.Matcher)
		}
	}
	var missing []string
	for _, wanted := range events.Registrations() {
		if !slices.Contains(matchers[wanted.Event], "") && !slices.Contains(matchers[wanted.Event], wanted.Matcher) {
			missing = append(missing, string(wanted.Event))
		}
	}
	report := e.note
	if matchers[events.PostToolUse] == nil || matchers[events.SessionStart] == nil {
		report = e.problem
	}
	if missing != nil {
		strongest := e.sources[len(e.sources)-1]
		report("rulekeeper misses all or some %s events. %s", strings.Join(missing, ", "), strongest.remedy())
	}
}

func (e *examination) explainAbsence() {
	top := settings.Project.Path(e.place.FindCheckout().Root)
	file, err := install.Open(top, e.self)
	if err != nil || len(file.Entries()) == 0 {
		e.problem("rulekeeper is not registered. Run: rulekeeper install")
		return
	}
	e.problem("rulekeeper is registered in %s, but Claude Code ignores those hooks when it is launched in a subfolder. "+
		"Launch it at the top, or run: rulekeeper install", e.place.Show(top))
}

// tryCommands runs each distinct command in a file.
func (e *examination) tryCommands(source source) {
	first := len(e.Registrations)
	for _, entry := range source.entries {
		handler := entry.Handler
		at := slices.IndexFunc(e.Registrations[first:], func(r Registration) bool {
			return handler.RunsLike(install.Handler{Command: r.Command, Args: r.Args})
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
			source.path, program, source.remedy())
		return ""
	}
	warning, err := probe(handler)
	switch {
	case err != nil && program == "rulekeeper":
		e.problem("the command in %s %v. It needs a current rulekeeper on PATH: install.sh puts one in ~/.local/bin.",
			source.path, err)
	case err != nil:
		e.problem("the command in %s %v. %s", source.path, err, source.remedy())
	case another && handler.Args != nil:
		e.note("%s names %s, which is not this binary. %s", source.path, program, source.remedy())
	}
	return warning
}

func (e *examination) checkConfiguration(checkIDs []string) {
	_, findings := workspace.Configure(e.place, checkIDs)
	for _, path := range workspace.ConfigPaths(e.place) {
		findings = append(findings, config.Misnamed(path)...)
	}
	for _, finding := range findings {
		finding.Path = e.place.Show(finding.Path)
		e.problem("%v", finding)
	}
}
