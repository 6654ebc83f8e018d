package fsys

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"sync"
	"syscall"
)

// NoWait keeps opening a FIFO from blocking.
const NoWait = syscall.O_NONBLOCK

// Open opens a regular file for reading and returns its size. A FIFO or a device is refused without waiting for it.
func Open(path string) (*os.File, int64, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|NoWait, 0)
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = &fs.PathError{Op: "read", Path: path, Err: errors.New("not a regular file")}
	}
	if err != nil {
		return nil, 0, errors.Join(err, file.Close())
	}
	return file, info.Size(), nil
}

// ReadFile returns the text of a regular file of at most limit bytes.
func ReadFile(path string, limit int64) (string, error) {
	file, size, err := Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	if size > limit {
		return "", &fs.PathError{Op: "read", Path: path, Err: fmt.Errorf("larger than %d bytes", limit)}
	}
	return readText(file, size)
}

// ReadStart returns the first bytes of a regular file, at most limit of them.
func ReadStart(path string, limit int64) (string, error) {
	file, size, err := Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return readText(file, min(size, limit))
}

// chunks are kept for the next read. On the stack, one would make every hook event grow that.
var chunks = sync.Pool{New: func() any { return new([16 << 10]byte) }}

// readText does not make the text twice, because memory that is touched for the first time is what reading costs.
func readText(file *os.File, size int64) (string, error) {
	chunk := chunks.Get().(*[16 << 10]byte)
	defer chunks.Put(chunk)
	var text strings.Builder
	text.Grow(int(size))
	if _, err := io.CopyBuffer(&text, io.LimitReader(file, size), chunk[:]); err != nil {
		return "", err
	}
	return text.String(), nil
}
