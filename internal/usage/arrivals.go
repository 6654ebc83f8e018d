package usage

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"rulekeeper/internal/events"
	"rulekeeper/internal/shell"
)

// arrivals is how one file came into contexts.
type arrivals struct {
	loads, reads  int
	last          time.Time
	conversations map[key]bool
}

// filesRead returns the Markdown files that the model asks to see. The host does not load a rule that it has read.
func (t *tally) filesRead(entry *events.Entry) []string {
	var paths []string
	for i := range entry.Calls {
		switch call := &entry.Calls[i]; call.Action() {
		case events.Reads:
			if path := call.Path(); strings.HasSuffix(path, ".md") {
				paths = append(paths, path)
			}
		case events.Runs:
			if command := call.Command(); strings.Contains(command, ".md") {
				for _, read := range shell.Analyze(command, entry.Cwd, t.Home).Reads {
					if (read.Whole || read.Loads) && strings.HasSuffix(read.Path, ".md") {
						paths = append(paths, read.Path)
					}
				}
			}
		}
	}
	return paths
}

// inferLoads returns the rules that a subagent's calls load, where its transcript does not say.
// On the hosts that leave them out, only Read loads a rule.
func (t *tally) inferLoads(entry *events.Entry, progress *progress) []string {
	progress.recordsLoads = progress.recordsLoads || entry.RecordsLoads
	if !entry.Subagent || progress.recordsLoads {
		return nil
	}
	var loaded []string
	for i := range entry.Calls {
		if call := &entry.Calls[i]; call.Action() == events.Reads {
			path := t.locate(call.Path(), entry)
			progress.held[path] = true // It may be a rule itself.
			for _, rule := range t.LoadsFor(path) {
				if !progress.held[rule.Path] {
					progress.held[rule.Path] = true
					loaded = append(loaded, rule.Path)
				}
			}
		}
	}
	return loaded
}

// wasInferred keeps a load from counting twice on a host that records it without having said that it would.
func (t *tally) wasInferred(entry *events.Entry, progress *progress) bool {
	inferred := progress.held[t.locate(entry.Loaded, entry)]
	progress.recordsLoads = true
	return inferred
}

// locate returns the original of a file that an entry names.
func (t *tally) locate(path string, entry *events.Entry) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(cmp.Or(entry.Cwd, t.Launch), path)
	}
	return strings.Clone(t.original(filepath.Clean(path))) // A key must not keep its whole line in memory.
}

func (t *tally) arrive(path string, entry *events.Entry, conversation key) *arrivals {
	path = t.locate(path, entry)
	file := t.arrivals[path]
	if file == nil {
		file = &arrivals{conversations: map[key]bool{}}
		t.arrivals[path] = file
	}
	file.conversations[conversation] = true
	file.last = later(file.last, entry.Time)
	return file
}
