package history

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
)

// The modes in git's trees that are not a regular file's.
const (
	deletedMode   = "000000"
	linkMode      = "120000"
	submoduleMode = "160000"
)

// snapshot is the tree of one commit as a fsys.Source, kept current by applying each commit's changes.
// It notes what the rule model asks about, and so knows whether a change can alter the answer.
type snapshot struct {
	root    string
	objects *store
	files   map[string]*change // by their paths in the repository
	folders map[string]*folder // likewise; the top is ""
	clock   uint64             // counts the changes to folders, to give them versions

	asked map[string]bool
	stale bool
	err   error
}

type folder struct {
	names   map[string]int // how many files lie at or beneath each name
	changed uint64
	listed  bool // at any time: the model remembers a list, and does not ask again
}

func newSnapshot(root string, objects *store) *snapshot {
	return &snapshot{root: root, objects: objects, files: map[string]*change{}, folders: map[string]*folder{}, asked: map[string]bool{}, stale: true}
}

func (s *snapshot) apply(c change) {
	s.stale = s.stale || s.asked[c.path]
	_, existed := s.files[c.path]
	if c.mode != deletedMode {
		s.files[c.path] = &c
		if !existed {
			s.count(c.path, 1)
		}
	} else if existed {
		delete(s.files, c.path)
		s.count(c.path, -1)
	}
}

// count enters or removes a file in every folder above it.
func (s *snapshot) count(path string, step int) {
	for path != "" {
		slash := strings.LastIndexByte(path, '/')
		dir, name := path[:max(slash, 0)], path[slash+1:]
		parent := s.folders[dir]
		if parent == nil {
			parent = &folder{names: map[string]int{}}
			s.folders[dir] = parent
		}
		before := parent.names[name]
		if parent.names[name] += step; before+step == 0 {
			delete(parent.names, name)
		}
		if before == 0 || before+step == 0 {
			s.clock++
			parent.changed, s.stale = s.clock, s.stale || parent.listed || s.asked[path]
		}
		path = dir
	}
}

// Stat implements fsys.Source. Nothing exists outside the repository, and a submodule is an empty folder.
func (s *snapshot) Stat(path string) fsys.Entry {
	name, inside := fsys.Within(s.root, path)
	if !inside {
		return fsys.Entry{}
	}
	s.asked[name] = true
	file, dir := s.files[name], s.folders[name]
	switch {
	case name == ".git" || file != nil && file.mode == submoduleMode:
		return fsys.Entry{Type: fsys.Folder}
	case file != nil && file.mode == linkMode:
		return fsys.Entry{Type: fsys.Link}
	case file != nil:
		return fsys.Entry{Type: fsys.Regular, Size: s.fetch(name).size, Version: fsys.VersionOfText(file.id)}
	case dir != nil && len(dir.names) > 0:
		return fsys.Entry{Type: fsys.Folder, Version: fsys.VersionOfText("folder").With(dir.changed)}
	}
	return fsys.Entry{}
}

// List implements fsys.Source.
func (s *snapshot) List(path string) ([]string, error) {
	name, _ := fsys.Within(s.root, path)
	dir := s.folders[name]
	if dir == nil {
		return nil, nil
	}
	dir.listed = true
	return slices.Sorted(maps.Keys(dir.names)), nil
}

// Read implements fsys.Source.
func (s *snapshot) Read(path string, limit int64) (string, error) {
	name, inside := fsys.Within(s.root, path)
	if !inside || s.files[name] == nil || s.fetch(name).size > min(limit, rules.MaxFileSize) {
		return "", fs.ErrNotExist
	}
	return s.fetch(name).text, nil
}

// ReadLink implements fsys.Source.
func (s *snapshot) ReadLink(path string) (string, error) { return s.Read(path, rules.MaxFileSize) }

// expect asks ahead for what a coming commit does to the files that the model reads now.
func (s *snapshot) expect(c commit) {
	for i, change := range c.changes {
		if s.asked[change.path] && change.mode != deletedMode && change.mode != submoduleMode {
			c.changes[i].object = s.objects.request(change.id)
		}
	}
}

// fetch waits for a file's object. The model takes a file that it cannot read for one that the host skips, so
// a failure is kept for the caller.
func (s *snapshot) fetch(name string) *object {
	file := s.files[name]
	if file.object == nil {
		file.object = s.objects.request(file.id)
	}
	if <-file.object.ready; file.object.err != nil && s.err == nil {
		s.err = fmt.Errorf("cannot read %s: %w", name, file.object.err)
	}
	return file.object
}
