package hook

import (
	"os"
	"slices"
	"strings"

	"rulekeeper/internal/config"
	"rulekeeper/internal/display"
	"rulekeeper/internal/events"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/install"
	"rulekeeper/internal/rules/settings"
	"rulekeeper/internal/session"
)

// registered lists what the hook is registered for. It is empty where that cannot be seen, as with --settings.
func (h *handler) registered() []events.Registration {
	var paths []string
	if plugin := os.Getenv("CLAUDE_PLUGIN_ROOT"); plugin != "" {
		paths = append(paths, settings.Installed{Dir: plugin}.HooksFile())
	}
	for _, file := range h.project.Settings.Files {
		if file.Fault == "" {
			paths = append(paths, file.Path)
		}
	}
	var all []events.Registration
	version := fsys.VersionAt(paths...)
	stored := h.project.Memo().Remember("registered", version, func() string { return readEntries(paths) })
	for line := range strings.Lines(stored) {
		name, matcher, _ := strings.Cut(strings.TrimSpace(line), " ")
		all = append(all, events.Registration{Event: events.Name(name), Matcher: matcher})
	}
	return all
}

// readEntries returns a line for each of the hook's entries in some settings files.
func readEntries(paths []string) string {
	self, _ := os.Executable()
	var lines strings.Builder
	for _, path := range paths {
		entries, _ := install.EntriesIn(path, self) // The host runs no hook of a file that it cannot read.
		for _, entry := range entries {
			lines.WriteString(string(entry.Event) + " " + entry.Matcher + "\n")
		}
	}
	return lines.String()
}

// triggerGap returns a sentence on the triggers that cannot work with what is registered, or "".
func (h *handler) triggerGap() string {
	if len(h.project.WithTriggers()) == 0 || h.project.Config.Gate == config.GateOff {
		return ""
	}
	registered := h.registered()
	if len(registered) == 0 {
		return ""
	}
	if gap := install.TriggerGap(h.project.Project, registered); gap != "" {
		return gap + " Run `" + display.Program(".") + " install`."
	}
	return ""
}

// turns returns what the settings promise about PostToolBatch.
func (h *handler) turns() session.Turns {
	registered := h.registered()
	switch {
	case slices.ContainsFunc(registered, func(r events.Registration) bool { return r.Event == events.PostToolBatch }):
		return session.TurnsPromised
	case len(registered) > 0:
		return session.TurnsUnreported
	}
	return session.TurnsUnknown
}
