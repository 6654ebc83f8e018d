package git

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"rulekeeper/internal/fsys"
)

// Snapshot is the tree of a commit as an fsys.Source, in the place of the working tree. It moves on by applying
// changes. It notes what it is asked about, and so knows whether a change can alter any answer that it gave.
type Snapshot struct {
	root    string
	limit   int64
	objects *stream

	mutex   sync.Mutex
	files   map[string]*treeFile   // by their paths in the repository
	folders map[string]*treeFolder // likewise, where the top is ""
	asked   map[string]bool
	clock   uint64 // This counts the changes to folders, which makes their versions.
	err     error
}

type treeFile struct {
	Change
	content *blob // This is nil until it is needed.
}

type treeFolder struct {
	names   map[string]int // how many files lie at or beneath each name
	changed uint64
	listed  bool
}

// OpenSnapshot returns an empty tree that can read files of up to limit bytes. The caller closes it.
func OpenSnapshot(ctx context.Context, checkout Checkout, limit int64) (*Snapshot, error) {
	objects, err := ask("cat-file", "--batch").start(ctx, checkout)
	return &Snapshot{
		root: checkout.Root, limit: limit, objects: objects,
		files: map[string]*treeFile{}, folders: map[string]*treeFolder{}, asked: map[string]bool{},
	}, err
}

// Close ends git.
func (s *Snapshot) Close() {
	_ = s.objects.finish() // Every answer was checked as it came.
}

// Err returns the first failure to read a file. A Source's reader may take that for a file which the host skips.
func (s *Snapshot) Err() error { return s.err }

// Apply changes the tree, and reports whether that concerns anything which it was ever asked about.
// Nobody may read the snapshot meanwhile.
func (s *Snapshot) Apply(changes []Change) (concerns bool) {
	for _, change := range changes {
		concerns = concerns || s.asked[change.Path]
		_, existed := s.files[change.Path]
		switch {
		case change.Mode != deletedMode:
			s.files[change.Path] = &treeFile{Change: change}
			if !existed {
				concerns = s.count(change.Path, 1) || concerns
			}
		case existed:
			delete(s.files, change.Path)
			concerns = s.count(change.Path, -1) || concerns
		}
	}
	return concerns
}

// count enters or removes a file in every folder above it, and reports whether that alters an answer.
func (s *Snapshot) count(path string, step int) (concerns bool) {
	for path != "" {
		slash := strings.LastIndexByte(path, '/')
		dir := path[:max(slash, 0)]
		name := path[slash+1:]
		if s.folders[dir] == nil {
			s.folders[dir] = &treeFolder{names: map[string]int{}}
		}
		parent := s.folders[dir]
		before := parent.names[name]
		parent.names[name] += step
		if before+step == 0 {
			delete(parent.names, name)
		}
		if before == 0 || before+step == 0 {
			s.clock++
			parent.changed = s.clock
			concerns = concerns || parent.listed || s.asked[path]
		}
		path = dir
	}
	return concerns
}

// Stat implements fsys.Source. Nothing exists outside the repository, and a submodule is an empty folder.
func (s *Snapshot) Stat(path string) fsys.Entry {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	name, inside := fsys.Within(s.root, path)
	if !inside {
		return fsys.Entry{}
	}
	s.asked[name] = true
	file := s.files[name]
	folder := s.folders[name]
	switch {
	case name == ".git" || file != nil && file.Mode == submoduleMode:
		return fsys.Entry{Type: fsys.Folder}
	case file != nil && file.Mode == linkMode:
		return fsys.Entry{Type: fsys.Link}
	case file != nil:
		return fsys.Entry{Type: fsys.Regular, Size: s.content(file).size, Version: fsys.VersionOfText(file.ID)}
	case folder != nil && len(folder.names) > 0:
		return fsys.Entry{Type: fsys.Folder, Version: fsys.VersionOfText("folder").With(folder.changed)}
	}
	return fsys.Entry{}
}

// List implements fsys.Source.
func (s *Snapshot) List(path string) ([]string, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	name, _ := fsys.Within(s.root, path)
	folder := s.folders[name]
	if folder == nil {
		return nil, nil
	}
	folder.listed = true
	return slices.Sorted(maps.Keys(folder.names)), nil
}

// Read implements fsys.Source.
func (s *Snapshot) Read(path string, limit int64) (string, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	name, inside := fsys.Within(s.root, path)
	file := s.files[name]
	if !inside || file == nil || s.content(file).size > min(limit, s.limit) {
		return "", fs.ErrNotExist
	}
	return file.content.text, nil
}

// ReadLink implements fsys.Source.
func (s *Snapshot) ReadLink(path string) (string, error) { return s.Read(path, s.limit) }

func (s *Snapshot) content(file *treeFile) *blob {
	if file.content == nil {
		var err error
		file.content, err = readBlob(s.objects, file.ID, s.limit)
		if err != nil && s.err == nil {
			s.err = fmt.Errorf("cannot read %s: %w", file.Path, err)
		}
	}
	return file.content
}
