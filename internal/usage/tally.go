package usage

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"rulekeeper/internal/events"
	"rulekeeper/internal/shell"
)

// key stands for a line of a transcript. A conversation goes by its first line, which its forks share.
type key uint64

func keyOf(entry *events.Entry, fallback string) key {
	return key(xxhash.Sum64String(cmp.Or(entry.UUID, fallback)))
}

// tally adds up entries. It keeps a key for each line that it counts, and none of their text.
type tally struct {
	checkouts
	since time.Time

	read          Transcripts
	counted       map[key]struct{}
	conversations map[key]bool
	origins       map[key]key // a fork that is made after a compaction begins with that
	starts        []Start
	subagents     []int
	arrivals      map[string]*arrivals // by the path of the original file
	blocks        *Blocks
}

// arrivals is how one file came into contexts.
type arrivals struct {
	loads, reads  int
	last          time.Time
	conversations map[key]bool
}

// opening is what one transcript has shown before the model's first answer.
type opening struct {
	over         bool
	instructions *int
}

func (t *tally) add(entry *events.Entry, conversation key, opening *opening) {
	if id := keyOf(entry, ""); entry.Compacted && id != conversation {
		t.origins[id] = conversation
	}
	if entry.Instructions != nil && !opening.over {
		opening.instructions = new(int)
		for _, text := range entry.Instructions {
			*opening.instructions += t.Tokenizer.Count(text)
		}
	}
	first := entry.Input > 0 && !opening.over
	opening.over = opening.over || first || entry.Compacted
	if entry.Time.Before(t.since) {
		return
	}
	t.conversations[conversation] = true
	t.read.span(entry.Time)
	read := t.filesRead(entry)
	if !first && entry.Loaded == "" && len(entry.Blocks) == 0 && len(read) == 0 || t.repeats(entry) {
		return
	}
	if first && entry.Subagent {
		t.subagents = append(t.subagents, entry.Input)
	} else if first {
		t.starts = append(t.starts, Start{Time: entry.Time, Tokens: entry.Input, Instructions: opening.instructions})
	}
	if entry.Loaded != "" {
		t.arrive(entry.Loaded, entry, conversation).loads++
	}
	for _, path := range read {
		t.arrive(path, entry, conversation).reads++
	}
	for _, block := range entry.Blocks {
		t.blocks.add(block)
	}
}

// repeats reports whether a copy of this line was counted before.
func (t *tally) repeats(entry *events.Entry) bool {
	id := keyOf(entry, "")
	_, seen := t.counted[id]
	t.counted[id] = struct{}{}
	return seen && entry.UUID != ""
}

// filesRead gives the Markdown files that the model asks to see. The host does not load a rule that it has read.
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

func (t *tally) arrive(path string, entry *events.Entry, conversation key) *arrivals {
	if !filepath.IsAbs(path) {
		path = filepath.Join(cmp.Or(entry.Cwd, t.Launch), path)
	}
	path = t.original(filepath.Clean(path))
	file := t.arrivals[path]
	if file == nil {
		file = &arrivals{conversations: map[key]bool{}}
		t.arrivals[strings.Clone(path)] = file
	}
	file.conversations[conversation] = true
	file.last = later(file.last, entry.Time)
	return file
}

// distinct counts conversations, each together with its forks.
func (t *tally) distinct(conversations map[key]bool) int {
	roots := map[key]bool{}
	for conversation := range conversations {
		for range len(t.origins) { // damaged files could form a circle
			origin, forked := t.origins[conversation]
			if !forked {
				break
			}
			conversation = origin
		}
		roots[conversation] = true
	}
	return len(roots)
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
