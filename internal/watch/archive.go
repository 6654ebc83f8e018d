package watch

import (
	"io"
	"os"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/fsys"
)

// maxArchive is the size past which the next start with new texts begins the archive anew.
const maxArchive = 16 << 20

// archive keeps the texts that a project's files had, one after another in a file of the cache. Checking every file
// at a start would take a hundred times as long. When a text is lost, the old faults of its file are told once more.
type archive struct {
	path string
	file *os.File
}

// span is a text in the archive. The zero value is none.
type span struct {
	end     int64
	size    int64
	version fsys.Version
}

func (s *span) fields(codec *cache.Codec) {
	cache.Number(codec, &s.end)
	cache.Number(codec, &s.size)
	cache.Number(codec, &s.version)
}

func (w Watch) archive() *archive {
	if w.Folder == "" {
		return &archive{}
	}
	return &archive{path: w.Folder.Path("texts", w.Project.Launch)}
}

func (a *archive) isUsable() bool { return fsys.Disk{}.Stat(a.path).Type == fsys.Regular }

func (a *archive) trim() {
	if (fsys.Disk{}).Stat(a.path).Size > maxArchive {
		_ = os.Remove(a.path)
	}
}

// open leaves the file nil if it fails, and every use of that is an error.
func (a *archive) open() *os.File {
	if a.file == nil {
		a.file, _ = os.OpenFile(a.path, os.O_RDWR|os.O_CREATE|os.O_APPEND|fsys.NoWait, 0o600)
	}
	return a.file
}

func (a *archive) close() { _ = a.file.Close() }

// put appends in one write, so that other sessions can do the same at once.
func (a *archive) put(text string) span {
	if _, err := a.open().WriteString(text); err != nil {
		return span{}
	}
	end, _ := a.file.Seek(0, io.SeekCurrent)
	return span{end: end, size: int64(len(text)), version: fsys.VersionOfText(text)}
}

func (a *archive) get(at span) (string, bool) {
	data := make([]byte, at.size)
	_, err := a.open().ReadAt(data, at.end-at.size)
	text := string(data)
	return text, err == nil && fsys.VersionOfText(text) == at.version
}
