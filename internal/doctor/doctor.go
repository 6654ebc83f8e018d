// Package doctor finds out whether the hook is registered for a launch folder, and whether it runs.
package doctor

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/checks"
	"rulekeeper/internal/config"
	"rulekeeper/internal/events"
	"rulekeeper/internal/install"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/workspace"
)

// Report is the diagnosis.
type Report struct {
	Healthy       bool           `json:"healthy"`
	Registrations []Registration `json:"registrations"`
	Problems      []string       `json:"problems"` // each makes it unhealthy
	Notes         []string       `json:"notes"`
}

// Registration is one command in one file, and what came back when it was run.
type Registration struct {
	Scope   install.Scope `json:"scope"`
	Path    string        `json:"path"`
	Events  []events.Name `json:"events"`
	Command string        `json:"command"`
	Args    []string      `json:"args,omitempty"`
	Warning string        `json:"warning,omitempty"`
}

type examination struct {
	Report

	place rules.Place
	self  string
}

// Examine diagnoses a launch at a place. self is the running binary.
func Examine(place rules.Place, self string) Report {
	e := examination{place: place, self: self}
	e.Report = Report{Registrations: []Registration{}, Problems: []string{}, Notes: []string{}}
	sources := e.settingsFiles()
	e.checkSwitches(sources)
	sources = append(sources, e.plugins(sources)...)
	e.checkEvents(sources)
	for _, source := range sources {
		e.tryCommands(source)
	}
	e.checkConfiguration()
	e.Healthy = len(e.Problems) == 0
	return e.Report
}

func (e *examination) problem(format string, args ...any) {
	e.Problems = append(e.Problems, fmt.Sprintf(format, args...))
}

func (e *examination) note(format string, args ...any) {
	e.Notes = append(e.Notes, fmt.Sprintf(format, args...))
}

// checkSwitches looks for the settings that turn hooks off.
func (e *examination) checkSwitches(sources []source) {
	for _, source := range slices.Backward(sources) {
		if source.scope == managed && source.Get("allowManagedHooksOnly").Bool() && len(source.Entries()) == 0 {
			e.problem("%s sets allowManagedHooksOnly, so Claude Code runs no hook of yours. Ask its administrator to add rulekeeper.",
				e.place.Show(source.Path))
		}
		if disabled := source.Get("disableAllHooks"); disabled.IsBool() {
			if disabled.Bool() {
				e.problem("%s sets disableAllHooks, so Claude Code runs no hook. Remove that key.", e.place.Show(source.Path))
			}
			return
		}
	}
}

func (e *examination) checkEvents(sources []source) {
	var entries []install.Entry
	upgrade := ""
	for _, source := range sources {
		if own := source.Entries(); len(own) > 0 {
			entries, upgrade = append(entries, own...), source.remedy()
		}
	}
	if ignored := e.ignoredAtTop(); ignored != "" && len(entries) == 0 {
		e.problem("rulekeeper is registered in %s, but Claude Code ignores those hooks when it is launched in a subfolder. "+
			"Launch it at the top, or run: rulekeeper install", ignored)
		return
	}
	if len(entries) == 0 {
		e.problem("rulekeeper is not registered. Run: rulekeeper install")
		return
	}
	var lacking []string
	report := e.note
	for _, wanted := range events.Registrations() {
		if slices.ContainsFunc(entries, func(entry install.Entry) bool {
			return entry.Event == wanted.Event && (entry.Matcher == "" || entry.Matcher == wanted.Matcher)
		}) {
			continue
		}
		lacking = append(lacking, string(wanted.Event))
		essential := wanted.Event == events.PostToolUse || wanted.Event == events.SessionStart
		if essential && !slices.ContainsFunc(entries, func(entry install.Entry) bool { return entry.Event == wanted.Event }) {
			report = e.problem
		}
	}
	if lacking != nil {
		report("rulekeeper misses all or some %s events. %s", strings.Join(lacking, ", "), upgrade)
	}
}

// tryCommands runs each distinct command in a file.
func (e *examination) tryCommands(source source) {
	for entries := source.Entries(); len(entries) > 0; {
		handler := entries[0].Handler
		found := Registration{Scope: source.scope, Path: e.place.Show(source.Path), Command: handler.Command, Args: handler.Args}
		entries = slices.DeleteFunc(entries, func(entry install.Entry) bool {
			same := entry.Handler.RunsLike(handler)
			if same {
				found.Events = append(found.Events, entry.Event)
			}
			return same
		})
		found.Warning = e.try(source, handler)
		e.Registrations = append(e.Registrations, found)
	}
}

func (e *examination) try(source source, handler install.Handler) (warning string) {
	file, program := e.place.Show(source.Path), handler.Program()
	linksHere := handler.Args != nil && filepath.IsAbs(program) && install.SameFile(program, e.self)
	another := program != "rulekeeper" && program != e.self && !linksHere
	// A cloned repository can bring both these files and a program called rulekeeper.
	if another && (source.scope == install.Project || source.scope == install.Local) {
		e.problem("%s names %s, which is not this binary, and doctor runs no program that a project chooses. %s",
			file, program, source.remedy())
		return ""
	}
	warning, err := probe(handler)
	switch {
	case err != nil && program == "rulekeeper":
		e.problem("the command in %s %v. It needs a current rulekeeper on PATH: install.sh puts one in ~/.local/bin.", file, err)
	case err != nil:
		e.problem("the command in %s %v. %s", file, err, source.remedy())
	case another && handler.Args != nil:
		e.note("%s names %s, which is not this binary. %s", file, program, source.remedy())
	}
	return warning
}

func (e *examination) checkConfiguration() {
	paths := workspace.ConfigPaths(e.place)
	_, problems := config.Load(checks.IDs(), paths...)
	for _, path := range paths {
		problems = append(problems, config.Misnamed(path)...)
	}
	for _, problem := range problems {
		problem.Path = e.place.Show(problem.Path)
		e.problem("%v", problem)
	}
}
