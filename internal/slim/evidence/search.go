package evidence

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"runtime"
	"slices"

	"rulekeeper/internal/parallel"
	"rulekeeper/internal/phrase"
)

const (
	maxRead       = 512 << 10 // The start of a longer file shows what it is about.
	maxLineLength = 300       // Lines that are longer on average were written by a program.
	maxNotice     = 300       // A generator says so within this many bytes.
)

// Search reads the files once, and notes which of them hold each of the names. progress may be nil.
func (r *Repository) Search(ctx context.Context, tree fs.FS, names []string, progress func(done, total int)) error {
	if len(names) == 0 {
		return nil
	}
	wanted := make(map[string]int, len(names))
	var isWantedShape [1 << 16]bool
	for i, name := range names {
		wanted[name] = i
		isWantedShape[shapeOf([]byte(name))] = true
	}
	held := make([][]int, len(r.files))
	defined := make([][]int, len(r.files))
	workers := runtime.GOMAXPROCS(0)
	parallel.Times(workers, func(worker int) {
		buffer := make([]byte, maxRead)
		lastHolder := slices.Repeat([]int{-1}, len(names))
		for id := worker; id < len(r.files) && ctx.Err() == nil; id += workers {
			if worker == 0 && progress != nil {
				progress(id, len(r.files))
			}
			var previous []byte
			for word := range identifiers(readCode(tree, r.files[id], buffer)) {
				before := previous
				previous = word
				if !isWantedShape[shapeOf(word)] {
					continue
				}
				name, ok := wanted[string(word)]
				if ok && lastHolder[name] != id {
					lastHolder[name] = id
					held[id] = append(held[id], name)
				}
				if ok && isDefining(before) {
					defined[id] = append(defined[id], name)
				}
			}
		}
	})
	if err := ctx.Err(); err != nil {
		return err
	}
	for id := range held {
		for _, name := range held[id] {
			r.holders[names[name]] = append(r.holders[names[name]], id)
		}
		for _, name := range defined[id] {
			r.definers[names[name]] = append(r.definers[names[name]], id)
		}
	}
	return nil
}

// shapeOf mixes a word's length with three of its bytes. That rules most words out at less cost than a lookup.
func shapeOf(word []byte) uint16 {
	return uint16(word[0])<<9 ^ uint16(word[len(word)/2])<<5 ^ uint16(word[len(word)-1]) ^ uint16(len(word))*2531
}

// isDefining reports whether a word stands before a name where that is defined, in one of the common languages.
func isDefining(word []byte) bool {
	switch string(word) {
	case "class", "struct", "interface", "trait", "enum", "def", "func", "function":
		return true
	}
	return false
}

// readCode returns the start of a file that a person wrote as code. Any other file, a link, and one that cannot be
// read are no evidence.
func readCode(tree fs.FS, f file, buffer []byte) []byte {
	if !f.isCode() {
		return nil
	}
	if info, err := fs.Lstat(tree, f.path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	opened, err := tree.Open(f.path)
	if err != nil {
		return nil
	}
	defer opened.Close()
	size, _ := io.ReadFull(opened, buffer) // Most files end before the buffer does.
	text := buffer[:size]
	isPacked := size > maxLineLength*(bytes.Count(text, []byte("\n"))+1)
	if isPacked || bytes.IndexByte(text, 0) >= 0 || phrase.Generated.In(string(text[:min(size, maxNotice)])) {
		return nil
	}
	return text
}
