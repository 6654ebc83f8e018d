package usage

import (
	"cmp"
	"time"

	"github.com/cespare/xxhash/v2"

	"rulekeeper/internal/events"
)

// key stands for a line of a transcript. A conversation goes by its first line, which its forks share.
type key uint64

func keyOf(entry *events.Entry, fallback string) key {
	return key(xxhash.Sum64String(cmp.Or(entry.UUID, fallback)))
}

// tally adds up entries. It keeps a key for each line that it counts, and none of their text.
type tally struct {
	checkouts
	report  Report
	archive *events.Archive

	counted       map[key]bool
	conversations map[key]bool
	origins       map[key]key // A fork that is made after a compaction begins with that.
	starts        []int
	subagents     []int
	rules         map[string]*Rule // by the resolved path of the original file
}

// progress is what one transcript has shown so far.
type progress struct {
	started      bool // The first request is past.
	instructions *int
	recordsLoads bool
	held         map[string]bool // the rules in its context, if it does not record them
}

func (t *tally) add(entry *events.Entry, conversation key, progress *progress) {
	if id := keyOf(entry, ""); entry.Compacted && id != conversation {
		t.origins[id] = conversation
	}
	if entry.Instructions != nil && !progress.started {
		progress.instructions = new(int)
		for _, text := range entry.Instructions {
			*progress.instructions += t.Tokenizer.Count(text)
		}
	}
	first := entry.Input > 0 && !progress.started
	progress.started = progress.started || first || entry.Compacted
	loaded, inferred := t.loads(entry, progress)
	if entry.Time.Before(t.report.Since) {
		return
	}
	t.conversations[conversation] = true
	t.report.Transcripts.span(entry.Time)
	read := t.filesRead(entry)
	if !first && len(entry.Blocks)+len(entry.Sent)+len(read)+len(loaded) == 0 || t.repeats(entry) {
		return
	}
	if first && entry.Subagent {
		t.subagents = append(t.subagents, entry.Input)
	} else if first {
		t.starts = append(t.starts, entry.Input)
		if latest := t.report.FirstTurn.Latest; latest == nil || entry.Time.After(latest.Time) {
			t.report.FirstTurn.Latest = &Start{Time: entry.Time, Tokens: entry.Input, Instructions: progress.instructions}
		}
	}
	for _, path := range loaded {
		t.arrive(path, entry, conversation).Loads++
	}
	if inferred {
		t.report.Transcripts.InferredLoads += len(loaded)
	}
	for _, path := range read {
		t.arrive(path, entry, conversation).Reads++
	}
	for _, sent := range entry.Sent {
		t.deliver(sent, entry, conversation)
	}
	for _, block := range entry.Blocks {
		t.report.Blocks.add(block)
	}
}

// repeats reports whether a copy of this line was counted before.
func (t *tally) repeats(entry *events.Entry) bool {
	id := keyOf(entry, "")
	seen := t.counted[id]
	t.counted[id] = true
	return seen && entry.UUID != ""
}

// distinct counts conversations, each together with its forks.
func (t *tally) distinct(conversations map[key]bool) int {
	roots := map[key]bool{}
	for conversation := range conversations {
		for range len(t.origins) { // Damaged files could form a circle.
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
