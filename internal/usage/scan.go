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

// session is a conversation's transcript together with those of its subagents.
type session struct {
	judged, foreign bool
	conversation    key
}

// scan reads the transcripts of the launch folder.
func (t *tally) scan(ctx context.Context, store string) error {
	folders, err := os.ReadDir(store)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, folder := range folders {
		if t.mayHold(folder.Name()) {
			t.scanFolder(ctx, filepath.Join(store, folder.Name()))
		}
	}
	return errors.Join(err, ctx.Err())
}

// scanFolder reads each SESSION.jsonl, and then what lies beneath each SESSION/subagents.
func (t *tally) scanFolder(ctx context.Context, dir string) {
	entries, err := os.ReadDir(dir)
	t.skip(err)
	sessions := map[string]session{}
	for _, entry := range entries {
		if id, ok := strings.CutSuffix(entry.Name(), ".jsonl"); ok && ctx.Err() == nil {
			sessions[id] = t.scanFile(filepath.Join(dir, entry.Name()), filepath.Base(dir), session{})
		}
	}
	for _, entry := range entries {
		if !entry.IsDir() || sessions[entry.Name()].foreign {
			continue
		}
		subagents := filepath.Join(dir, entry.Name(), "subagents")
		_ = filepath.WalkDir(subagents, func(path string, _ fs.DirEntry, err error) error {
			t.skip(err)
			if strings.HasSuffix(path, ".jsonl") {
				sessions[entry.Name()] = t.scanFile(path, filepath.Base(dir), sessions[entry.Name()])
			}
			return ctx.Err() // The caller reports it.
		})
	}
}

// scanFile reads one transcript of a session, and returns what is then known of that.
func (t *tally) scanFile(path, folder string, of session) session {
	file, size, err := fsys.Open(path)
	if err != nil {
		t.skip(err)
		return of
	}
	defer file.Close()
	if info, err := file.Stat(); of.foreign || err == nil && info.ModTime().Before(t.since) {
		return of
	}
	progress := progress{held: map[string]bool{}}
	damaged, err := t.archive.Read(file, func(entry *events.Entry) bool {
		if !of.judged {
			of = session{judged: true, foreign: !t.owns(folder, entry.Cwd), conversation: keyOf(entry, path)}
		}
		if !of.foreign {
			t.add(entry, of.conversation, &progress)
		}
		return !of.foreign
	})
	t.skip(err)
	if !of.foreign {
		t.read.Files++
		t.read.Bytes += size
		t.read.DamagedLines += damaged
	}
	return of
}

// skip notes what could not be read. The host deletes old transcripts at any time.
func (t *tally) skip(err error) {
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.read.Unreadable = append(t.read.Unreadable, err.Error())
	}
}
