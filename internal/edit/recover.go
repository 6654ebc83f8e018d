package edit

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/fsys"
)

const pendingKind = "pending"

// notePending stores changes to several files while they are made, for Recover. It returns what removes the note.
func notePending(folder cache.Folder, changes []Change) (forget func()) {
	if len(changes) < 2 || folder != cache.Default() { // Other users may reach the temporary files.
		return func() {}
	}
	path := folder.Path(pendingKind, changes[0].Path)
	data, _ := json.Marshal(changes)     // Paths and bytes always encode.
	_ = folder.Write(path, string(data)) // Without the note a kill still loses no text.
	return func() { _ = os.Remove(path) }
}

// Recover takes back what a killed run wrote in a project, so that the next run finds the files as that one did.
// If any of them has been edited since, all stay as they are.
func Recover(root string) error {
	folder, release, err := lock()
	if err != nil {
		return err
	}
	defer release()
	if folder != cache.Default() {
		return nil
	}
	names, _ := fsys.Disk{}.List(string(folder))
	for _, name := range names {
		if !strings.HasPrefix(name, pendingKind) {
			continue
		}
		path := filepath.Join(string(folder), name)
		data, _ := folder.Read(path)
		var changes []Change
		if json.Unmarshal([]byte(data), &changes) != nil || !fsys.Holds(root, changes[0].Path) {
			continue
		}
		if err := writeAll(reversal(changes), write); err != nil {
			return err
		}
		_ = os.Remove(path)
	}
	return nil
}

// reversal returns what undoes the changes that were made, the last first, if some were made and the others were not.
func reversal(changes []Change) []Change {
	var undo []Change
	for _, change := range slices.Backward(changes) {
		current, err := Read(change.Path)
		switch {
		case err == nil && sameContent(current, change.After):
			undo = append(undo, Change{Path: change.Path, Before: change.After, After: change.Before, Mode: change.Mode})
		case err != nil || !sameContent(current, change.Before):
			return nil
		}
	}
	if len(undo) == len(changes) {
		return nil
	}
	return undo
}
