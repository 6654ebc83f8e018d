package fsys

import (
	"encoding/binary"
	"io/fs"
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

// Info describes what is at a path. Take it before reading the content.
type Info struct {
	Type    fs.FileMode // 0 for a regular file
	Size    int64
	Version Version
}

// settled gives the version of a file that last changed at some time and has these other marks.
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

// VersionAt gives one version for all these paths, which may be missing.
func VersionAt(paths ...string) Version {
	version := absent
	for _, path := range paths {
		own := absent
		info, ok := Lstat(path)
		if info.Type == fs.ModeSymlink {
			target, _ := filepath.EvalSymlinks(path)
			info, ok = Lstat(target)
		}
		if ok {
			own = info.Version
		}
		if own == Unsettled {
			return Unsettled
		}
		version = version.With(uint64(own))
	}
	return version
}

// VersionOfText gives a version that depends on nothing but text.
func VersionOfText(text string) Version { return absent.With(xxhash.Sum64String(text)) }

// With gives a version that also depends on the values.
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
