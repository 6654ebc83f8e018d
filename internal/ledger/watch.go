package ledger

import (
	"rulekeeper/internal/cache"
	"rulekeeper/internal/fsys"
)

// Watch is how the instruction files stood when the hook last looked.
type Watch struct {
	Version     fsys.Version // of all the files, so that they are compared only when one has changed
	StartTokens int
	Folders     []string // the folders with nested instructions that the session has come upon
	files       string
}

// Seen is one file in a Watch.
type Seen struct {
	Hash    uint64
	Tokens  int
	AtStart bool
	Broken  int // its imports that do not load
}

// Files gives the files by the VersionOfText of their paths, which would make the ledger four times as large.
func (w *Watch) Files() map[fsys.Version]Seen {
	files := map[fsys.Version]Seen{}
	cache.Decode(w.files, seenFields(&files))
	return files
}

// SetFiles replaces the files.
func (w *Watch) SetFiles(files map[fsys.Version]Seen) { w.files = cache.Encode(seenFields(&files)) }

func seenFields(files *map[fsys.Version]Seen) func(*cache.Codec) {
	return func(c *cache.Codec) {
		cache.Map(c, files, cache.Number, func(c *cache.Codec, seen *Seen) {
			cache.Number(c, &seen.Hash)
			cache.Number(c, &seen.Tokens)
			cache.Bool(c, &seen.AtStart)
			cache.Number(c, &seen.Broken)
		})
	}
}

func (w *Watch) fields(c *cache.Codec) {
	cache.Number(c, &w.Version)
	cache.Number(c, &w.StartTokens)
	cache.Slice(c, &w.Folders, cache.String)
	cache.String(c, &w.files)
}
