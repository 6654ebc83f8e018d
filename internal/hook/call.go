package hook

import (
	"os"
	"slices"
	"time"

	"rulekeeper/internal/events"
	"rulekeeper/internal/jstext"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/shell"
	"rulekeeper/internal/watch"
)

// maxPath is the longest path that the hook looks at. Linux and macOS open no longer one.
const maxPath = 4096

// call is what one tool call does to files, whichever tool it uses.
type call struct {
	shell.Effects
	writes  []write        // of content that the model composed
	targets []watch.Target // every file that it names as changed
}

type write struct {
	path    string
	creates bool // if the file is missing
	whole   bool // it replaces the file
	size    int  // in characters
}

func readCall(event *events.Event) call {
	action := event.Action()
	if action == events.Runs {
		return readCommand(event)
	}
	path := filePath(event)
	if action != events.Writes && action != events.Edits || path == "" || event.Failed() {
		return call{}
	}
	text, creates := event.Content()
	return call{
		writes:  []write{{path: path, creates: creates, whole: action == events.Writes, size: jstext.Chars(text)}},
		targets: []watch.Target{{Path: path, Before: event.Original()}},
	}
}

func readCommand(event *events.Event) call {
	c := call{Effects: shellEffects(event)}
	c.Reads = slices.DeleteFunc(c.Reads, func(r shell.Read) bool { return len(r.Path) > maxPath })
	for _, path := range c.Removes {
		if len(path) <= maxPath {
			c.targets = append(c.targets, watch.Target{Path: path})
		}
	}
	for _, w := range c.Writes {
		composed := w.Kind != shell.Copy
		if len(w.Path) > maxPath || composed && event.IsAfterCall() && !wasWritten(w.Path, event) {
			continue
		}
		c.targets = append(c.targets, watch.Target{Path: w.Path, InPlace: w.Kind == shell.InPlace})
		if composed {
			c.writes = append(c.writes, write{
				path:    w.Path,
				creates: w.Kind != shell.InPlace,
				whole:   w.Kind == shell.Replace,
				size:    w.Size,
			})
		}
	}
	return c
}

func shellEffects(event *events.Event) shell.Effects {
	home, _ := os.UserHomeDir()
	effects := shell.Analyze(event.Command(), event.Cwd, home)
	// After a success the event's cwd has followed the command's cd, unless the host has set it back.
	if event.Name == events.PostToolUse && effects.ChangesDir {
		undone := shell.AnalyzeFinished(event.Command(), event.Cwd, home)
		wrote := slices.ContainsFunc(undone.Writes, func(w shell.Write) bool { return wasWritten(w.Path, event) })
		if wrote || len(effects.Writes) == 0 {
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

// filePath returns the absolute path of the file that a tool names.
func filePath(event *events.Event) string {
	home, _ := os.UserHomeDir()
	place := rules.Place{Launch: event.Cwd, Home: home}
	path := place.ExpandHome(event.Path())
	if path == "" || len(path) > maxPath {
		return ""
	}
	return place.Abs(path)
}
