package git

import (
	"context"
	"fmt"
	"io"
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
	objects objects

	mutex   sync.Mutex
	files   map[string]*Change     // by their paths in the repository
	folders map[string]*treeFolder // likewise, where the top is ""
	asked   map[string]bool
	clock   uint64 // This counts the changes to folders, which makes their versions.
	err     error
}

type treeFolder struct {
	names    map[string]int // how many listed files lie at or beneath each name
	unlisted int
	changed  uint64
	wasRead  bool
}

// OpenSnapshot returns an empty tree that can read files of up to limit bytes. The caller closes it.
func OpenSnapshot(ctx context.Context, checkout Checkout, limit int64) (*Snapshot, error) {
	git, err := ask("cat-file", "--batch").start(ctx, checkout)
	return &Snapshot{
		root: checkout.Root, objects: objects{stream: git, limit: limit},
		files: map[string]*Change{}, folders: map[string]*treeFolder{}, asked: map[string]bool{},
	}, err
}

// Close ends git.
func (s *Snapshot) Close() {
	_ = s.objects.stdin.Close()
	_, _ = io.Copy(io.Discard, s.objects) // Git does not end before its last answer is read.
	_ = s.objects.finish()                // Every answer that was needed has been checked.
}

// Err returns the first failure to read a file. A Source's reader may take that for a file which the host skips.
func (s *Snapshot) Err() error { return s.err }

// Expect has git look up those files of a coming commit that are likely to be read.
func (s *Snapshot) Expect(changes []Change) {
	for i, change := range changes {
		folder := s.folders[parentOf(change.Path)]
		likely := s.asked[change.Path] || folder != nil && folder.wasRead
		if likely && change.Mode != deletedMode && change.Mode != submoduleMode {
			changes[i].content = s.objects.request(change.ID)
		}
	}
}

// Apply changes the tree, and returns those changes that concern anything which it was ever asked about.
// Nobody may read the snapshot meanwhile, and no changed file may be unlisted.
func (s *Snapshot) Apply(changes []Change) (concerning []Change) {
	for _, change := range changes {
		concerns := s.asked[change.Path]
		_, existed := s.files[change.Path]
		switch {
		case change.Mode != deletedMode:
			s.files[change.Path] = &change
			if !existed {
				concerns = s.count(change.Path, 1) || concerns
			}
		case existed:
			delete(s.files, change.Path)
			concerns = s.count(change.Path, -1) || concerns
		}
		if concerns {
			concerning = append(concerning, change)
		}
	}
	return concerning
}

// SetListed takes a file, by its absolute path, out of its folder's listing or puts it back. It still exists.
func (s *Snapshot) SetListed(path string, listed bool) {
	name, _ := fsys.Within(s.root, path)
	step := -1
	if listed {
		step = 1
	}
	s.count(name, step)
	for ; name != ""; name = parentOf(name) {
		s.folders[parentOf(name)].unlisted -= step
	}
}

func parentOf(name string) string { return name[:max(strings.LastIndexByte(name, '/'), 0)] }

// count enters or removes a file in every folder above it, and reports whether that alters an answer.
func (s *Snapshot) count(path string, step int) (concerns bool) {
	for path != "" {
		dir := parentOf(path)
		name := strings.TrimPrefix(path[len(dir):], "/")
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
			concerns = concerns || parent.wasRead || s.asked[path]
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
	case folder != nil && len(folder.names)+folder.unlisted > 0:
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
	folder.wasRead = true
	return slices.Sorted(maps.Keys(folder.names)), nil
}

// Read implements fsys.Source.
func (s *Snapshot) Read(path string, limit int64) (string, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	name, inside := fsys.Within(s.root, path)
	file := s.files[name]
	if !inside || file == nil || s.content(file).size > min(limit, s.objects.limit) {
		return "", fs.ErrNotExist
	}
	return file.content.text, file.content.err
}

// ReadLink implements fsys.Source.
func (s *Snapshot) ReadLink(path string) (string, error) { return s.Read(path, s.objects.limit) }

func (s *Snapshot) content(file *Change) *blob {
	if file.content == nil {
		file.content = s.objects.request(file.ID)
	}
	s.objects.await(file.content)
	if file.content.err != nil && s.err == nil {
		s.err = fmt.Errorf("cannot read %s: %w", file.Path, file.content.err)
	}
	return file.content
}
