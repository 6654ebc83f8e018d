package hook

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rulekeeper/internal/events"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/shell"
)

// call is what one tool call does to files, whichever tool it uses.
type call struct {
	writes []write // of content that the model composed
	shell.Effects
}

type write struct {
	path    string
	creates bool // if the file is missing
	whole   bool // it replaces the file
	appends bool
	size    int // in characters
}

// readCall resolves a call's paths against cwd.
func readCall(event *events.Event, cwd string) call {
	var c call
	switch action := event.Action(); action {
	case events.Writes, events.Edits:
		if path := filePath(event); path != "" {
			text, creates := event.Content()
			c.writes = []write{{path: path, creates: creates, whole: action == events.Writes, size: rules.Chars(text)}}
		}
	case events.Runs:
		home, _ := os.UserHomeDir()
		c.Effects = shell.Analyze(event.Command(), cwd, home)
		for _, target := range c.Writes {
			if target.Kind != shell.Copy {
				c.writes = append(c.writes, write{
					path: target.Path, size: target.Size,
					creates: target.Kind != shell.InPlace, whole: target.Kind == shell.Replace, appends: target.Kind == shell.Append,
				})
			}
		}
	case events.Unknown, events.Inert, events.Reads:
	}
	return c
}

// filePath gives the absolute path of the file that a tool names.
func filePath(event *events.Event) string {
	path := event.Path()
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		home, _ := os.UserHomeDir()
		path = filepath.Join(home, rest)
	}
	if path == "" {
		return ""
	}
	return rules.Place{Launch: event.Cwd}.Abs(path)
}

// finishedCall gives what a call that has ended really did.
func (h *handler) finishedCall() call {
	c := readCall(&h.event, h.event.Cwd)
	if h.event.Action() != events.Runs {
		if h.event.Name == events.PostToolUseFailure {
			c.writes = nil
		}
		return c
	}
	// The event's cwd is the one after the command's cd. The one before is that of the last event.
	if c.ChangesDir {
		for _, before := range []string{h.context.Cwd, h.project.Launch} {
			if earlier := readCall(&h.event, before); before != "" && earlier.foundItsFiles() {
				c = earlier
				break
			}
		}
	}
	// A command that failed, or took another branch, leaves a target as it was.
	began := time.Now().Add(-h.event.Duration - time.Minute)
	c.writes = slices.DeleteFunc(c.writes, func(w write) bool {
		info, err := os.Stat(w.path)
		return err != nil || info.ModTime().Before(began)
	})
	return c
}

func (c call) foundItsFiles() bool {
	exists := func(path string) bool {
		_, err := os.Stat(path)
		return err == nil
	}
	return slices.ContainsFunc(c.Writes, func(w shell.Write) bool { return exists(w.Path) }) ||
		slices.ContainsFunc(c.Reads, func(r shell.Read) bool { return exists(r.Path) })
}

// targets lists every path that the call names as changed, also those whose content the model did not compose.
func (c call) targets() []string {
	paths := slices.Clone(c.Removes)
	for _, w := range c.writes {
		paths = append(paths, w.path)
	}
	for _, w := range c.Writes {
		if w.Kind == shell.Copy {
			paths = append(paths, w.Path)
		}
	}
	return paths
}
