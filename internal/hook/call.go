package hook

import (
	"os"
	"runtime"
	"slices"
	"time"

	"rulekeeper/internal/events"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/jstext"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/shell"
	"rulekeeper/internal/watch"
)

const (
	slack = 2 * time.Second // between the end of a call and the start of the hook
	tick  = 10 * time.Millisecond
)

// call is what one tool call does to files, whichever tool it uses.
type call struct {
	shell.Effects
	writes []write
}

// write is a file that a call changes.
type write struct {
	watch.Target
	composed bool // the model wrote the content
	creates  bool // if the file is missing
	whole    bool // it replaces the file
	size     int  // in characters
}

// readCall takes the time at which a finished call began, to tell what it wrote from what it only named.
func readCall(event *events.Event, began time.Time) call {
	home, _ := os.UserHomeDir()
	var c call
	switch action := event.Action(); action {
	case events.Inert, events.Reads:
		c.ReadOnly = true
	case events.Writes, events.Edits:
		if path := filePath(event); path != "" && !event.Failed() {
			w := write{Target: watch.Target{Path: path, Before: event.Original()}, composed: true}
			text, creates := event.Content()
			w.creates = creates
			w.whole = action == events.Writes
			w.size = jstext.Chars(text)
			c.writes = []write{w}
		}
	case events.Runs:
		dialect := shell.DialectOf(event.Tool())
		c = callOf(dialect.Analyze(event.Command(), event.Cwd, home), event, began)
		// After a success the event's cwd has followed the command's cd, unless the host has set it back.
		if event.Name == events.PostToolUse && c.ChangesDir {
			undone := callOf(dialect.AnalyzeFinished(event.Command(), event.Cwd, home), event, began)
			if len(c.writes) == 0 || len(undone.writes) > 0 {
				return undone
			}
		}
	case events.Unknown:
		if event.IsAfterCall() && event.IsMCP() {
			c.addChanged(shell.NamedIn(event.InputText(), event.Cwd, home), began)
		}
	}
	return c
}

// callOf keeps only the writes that the disk shows once a command has run, since it may not have reached them all.
func callOf(effects shell.Effects, event *events.Event, began time.Time) call {
	c := call{Effects: effects}
	for _, w := range effects.Writes {
		// Windows keeps no time that shows a copy or a move.
		isTrusted := runtime.GOOS == "windows" && w.Kind == shell.Copy && !event.Failed()
		wasCopied := isTrusted && fsys.Disk{}.Stat(w.Path).Type != fsys.Missing
		wasMoved := w.Folder != "" && changedSince(fsys.Disk{}.Stat(w.Folder), began)
		if !event.IsAfterCall() || wasCopied || wasMoved || isWrittenSince(w.Path, began) {
			c.writes = append(c.writes, write{
				Target:   watch.Target{Path: w.Path, InPlace: w.Kind == shell.InPlace},
				composed: w.Composed(),
				creates:  w.Kind != shell.InPlace,
				whole:    w.Kind == shell.Replace,
				size:     w.Size,
			})
		}
	}
	if event.IsAfterCall() {
		c.addChanged(effects.Named(), began)
	}
	return c
}

// addChanged adds those of the files that a call only named which changed while it ran.
func (c *call) addChanged(named []string, began time.Time) {
	for _, path := range named {
		isListed := func(w write) bool { return w.Path == path }
		if isWrittenSince(path, began) && !slices.ContainsFunc(c.writes, isListed) {
			c.writes = append(c.writes, write{Target: watch.Target{Path: path, InPlace: true}})
		}
	}
}

func isWrittenSince(path string, began time.Time) bool {
	entry := fsys.Disk{}.Stat(path)
	return (entry.Type == fsys.Regular || entry.Type == fsys.Link) && changedSince(entry, began)
}

// changedSince allows for a file system whose clock ticks slowly, or that stores whole seconds.
func changedSince(entry fsys.Entry, began time.Time) bool {
	margin := tick
	if entry.Changed%int64(time.Second) == 0 {
		margin = 2 * time.Second
	}
	return entry.Changed >= began.Add(-margin).UnixNano()
}

// filePath returns the absolute path of the file that a tool names.
func filePath(event *events.Event) string {
	home, _ := os.UserHomeDir()
	place := rules.Place{Launch: event.Cwd, Home: home}
	path := place.ExpandHome(event.Path())
	if path == "" || len(path) > fsys.MaxPath {
		return ""
	}
	return place.Abs(path)
}

// targets lists every file that the call names as changed.
func (c *call) targets() []watch.Target {
	var targets []watch.Target
	for _, path := range c.Removes {
		targets = append(targets, watch.Target{Path: path})
	}
	for _, w := range c.writes {
		targets = append(targets, w.Target)
	}
	return targets
}
