package hook

import (
	"os"
	"slices"
	"strings"

	"rulekeeper/internal/events"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/install"
	"rulekeeper/internal/session"
)

// registered lists what the hook is registered for. It is empty where that cannot be seen, as with --settings.
func (h *handler) registered() []events.Registration {
	if os.Getenv("CLAUDE_PLUGIN_ROOT") != "" {
		return events.Registrations()
	}
	var paths []string
	for _, settings := range h.project.Settings.Files {
		paths = append(paths, settings.Path)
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
		if file, err := install.Open(path, self); err == nil {
			for _, entry := range file.Entries() {
				lines.WriteString(string(entry.Event) + " " + entry.Matcher + "\n")
			}
		}
	}
	return lines.String()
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
