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
func (t *tally) scanFile(path, folder string, known session) session {
	file, size, err := fsys.Open(path)
	if err != nil {
		t.skip(err)
		return known
	}
	defer file.Close()
	if info, err := file.Stat(); known.foreign || err == nil && info.ModTime().Before(t.report.Since) {
		return known
	}
	progress := progress{held: map[string]bool{}}
	damaged, err := t.archive.Read(file, func(entry *events.Entry) bool {
		if !known.judged {
			known = session{judged: true, foreign: !t.owns(folder, entry.Cwd), conversation: keyOf(entry, path)}
		}
		if !known.foreign {
			t.add(entry, known.conversation, &progress)
		}
		return !known.foreign
	})
	t.skip(err)
	if !known.foreign {
		t.report.Transcripts.Files++
		t.report.Transcripts.Bytes += size
		t.report.Transcripts.DamagedLines += damaged
	}
	return known
}

// skip notes what could not be read. The host deletes old transcripts at any time.
func (t *tally) skip(err error) {
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.report.Transcripts.Unreadable = append(t.report.Transcripts.Unreadable, err.Error())
	}
}
