package usage

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"rulekeeper/internal/events"
	"rulekeeper/internal/fsys"
)

// scanner feeds a tally with the transcripts of one launch folder.
type scanner struct {
	*tally
	archive *events.Archive
}

// session is a conversation's transcript together with those of its subagents.
type session struct {
	judged, foreign bool
	conversation    key
}

func (s *scanner) scan(ctx context.Context, store string) error {
	folders, err := os.ReadDir(store)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, folder := range folders {
		if s.mayHold(folder.Name()) {
			s.scanFolder(ctx, filepath.Join(store, folder.Name()))
		}
	}
	return errors.Join(err, ctx.Err())
}

// scanFolder reads each SESSION.jsonl, and then what lies beneath each SESSION/subagents.
func (s *scanner) scanFolder(ctx context.Context, dir string) {
	entries, err := os.ReadDir(dir)
	s.skip(err)
	sessions := map[string]session{}
	for _, entry := range entries {
		if id, ok := strings.CutSuffix(entry.Name(), ".jsonl"); ok && ctx.Err() == nil {
			sessions[id] = s.scanFile(filepath.Join(dir, entry.Name()), filepath.Base(dir), session{})
		}
	}
	for _, entry := range entries {
		if !entry.IsDir() || sessions[entry.Name()].foreign {
			continue
		}
		subagents := filepath.Join(dir, entry.Name(), "subagents")
		_ = filepath.WalkDir(subagents, func(path string, _ fs.DirEntry, err error) error {
			s.skip(err)
			if strings.HasSuffix(path, ".jsonl") {
				sessions[entry.Name()] = s.scanFile(path, filepath.Base(dir), sessions[entry.Name()])
			}
			return ctx.Err() // The caller reports it.
		})
	}
}

// scanFile reads one transcript of a session, and returns what is then known of that.
func (s *scanner) scanFile(path, folder string, of session) session {
	file, size, err := fsys.Open(path)
	if err != nil {
		s.skip(err)
		return of
	}
	defer file.Close()
	if info, err := file.Stat(); of.foreign || err == nil && info.ModTime().Before(s.since) {
		return of
	}
	progress := progress{held: map[string]bool{}}
	damaged, err := s.archive.Read(file, func(entry *events.Entry) bool {
		if !of.judged {
			of = session{judged: true, foreign: !s.owns(folder, entry.Cwd), conversation: keyOf(entry, path)}
		}
		if !of.foreign {
			s.add(entry, of.conversation, &progress)
		}
		return !of.foreign
	})
	s.skip(err)
	if !of.foreign {
		s.read.Files++
		s.read.Bytes += size
		s.read.DamagedLines += damaged
	}
	return of
}

// skip notes what could not be read. The host deletes old transcripts at any time.
func (s *scanner) skip(err error) {
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.read.Unreadable = append(s.read.Unreadable, err.Error())
	}
}
