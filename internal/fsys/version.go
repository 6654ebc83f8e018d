package fsys

import (
	"encoding/binary"
	"path/filepath"
	"time"

	"github.com/cespare/xxhash/v2"
)

// Version differs whenever the thing it was taken from does.
type Version uint64

// Unsettled is the version of a file changed so lately that a further change could leave the same timestamps.
// Nothing is remembered for it.
const Unsettled Version = 0

const (
	absent Version = 1

	fineTick   = 20 * time.Millisecond // above the timer tick of Linux and Windows
	coarseTick = 2 * time.Second       // file systems that store whole seconds, or two
)

// settled returns the version of a file that last changed at some time and has these other marks.
func settled(changed time.Time, marks ...uint64) Version {
	tick := fineTick
	if changed.Nanosecond() == 0 {
		tick = coarseTick
	}
	if time.Since(changed) < tick {
		return Unsettled
	}
	return Version(changed.UnixNano() | 1).With(marks...)
}

// VersionAt returns one version for all these paths, which may be missing.
func VersionAt(paths ...string) Version { return absent.WithFiles(paths...) }

// WithFiles returns a version that also depends on what is at these paths.
func (v Version) WithFiles(paths ...string) Version {
	for _, path := range paths {
		entry := Disk{}.Stat(path)
		if entry.Type == Link {
			target, _ := filepath.EvalSymlinks(path)
			entry = Disk{}.Stat(target)
		}
		v = v.WithEntry(entry)
	}
	return v
}

// WithEntry is WithFiles for a path that has been looked at, with its links followed.
func (v Version) WithEntry(entry Entry) Version {
	if entry.Type != Missing && entry.Version == Unsettled {
		return Unsettled
	}
	return v.With(uint64(entry.Version))
}

// VersionOfText returns a version that depends on nothing but text.
func VersionOfText(text string) Version { return absent.With(xxhash.Sum64String(text)) }

// With returns a version that also depends on the values.
func (v Version) With(values ...uint64) Version {
	if v == Unsettled {
		return Unsettled
	}
	data := binary.LittleEndian.AppendUint64(make([]byte, 0, 64), uint64(v))
	for _, value := range values {
		data = binary.LittleEndian.AppendUint64(data, value)
	}
	return Version(xxhash.Sum64(data)) | 2 // never one of the two reserved values
}
