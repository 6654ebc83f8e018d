package hook

import (
	"os"
	"slices"
	"time"

	"rulekeeper/internal/events"
	"rulekeeper/internal/jstext"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/shell"
)

// maxPath is the longest path that the hook looks at. Linux and macOS open no longer one.
const maxPath = 4096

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

func readCall(event *events.Event) call {
	var c call
	switch action := event.Action(); action {
	case events.Writes, events.Edits:
		if path := filePath(event); path != "" && !event.Failed() {
			text, creates := event.Content()
			c.writes = []write{{path: path, creates: creates, whole: action == events.Writes, size: jstext.Chars(text)}}
		}
	case events.Runs:
		c.Effects = shellEffects(event)
		c.Writes = slices.DeleteFunc(c.Writes, func(w shell.Write) bool { return len(w.Path) > maxPath })
		c.Reads = slices.DeleteFunc(c.Reads, func(r shell.Read) bool { return len(r.Path) > maxPath })
		c.Removes = slices.DeleteFunc(c.Removes, func(path string) bool { return len(path) > maxPath })
		for _, target := range c.Writes {
			if target.Kind != shell.Copy && (event.Name == events.PreToolUse || wasWritten(target.Path, event)) {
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

func shellEffects(event *events.Event) shell.Effects {
	home, _ := os.UserHomeDir()
	effects := shell.Analyze(event.Command(), event.Cwd, home)
	// After a success the event's cwd has followed the command's cd, unless the host has set it back.
	if event.Name == events.PostToolUse && effects.ChangesDir {
		undone := shell.AnalyzeFinished(event.Command(), event.Cwd, home)
		if slices.ContainsFunc(undone.Writes, func(w shell.Write) bool { return wasWritten(w.Path, event) }) || len(effects.Writes) == 0 {
			return undone
		}
	}
	return effects
}

// wasWritten tells a finished command's real targets from those of a branch that it did not reach.
func wasWritten(path string, event *events.Event) bool {
	const slack = time.Minute // for clocks, and for other hooks that ran first
	info, err := os.Stat(path)
	return err == nil && time.Since(info.ModTime()) < event.Duration+slack
}

// filePath gives the absolute path of the file that a tool names.
func filePath(event *events.Event) string {
	home, _ := os.UserHomeDir()
	place := rules.Place{Launch: event.Cwd, Home: home}
	path := place.ExpandHome(event.Path())
	if path == "" || len(path) > maxPath {
		return ""
	}
	return place.Abs(path)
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

// editsInPlace reports whether the call ran a script over a file. With no earlier size, that is taken to have shrunk it.
func (c call) editsInPlace(path string) bool {
	return slices.ContainsFunc(c.Writes, func(w shell.Write) bool { return w.Path == path && w.Kind == shell.InPlace })
}
