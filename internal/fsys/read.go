package fsys

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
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
	content := make([]byte, size)
	n, err := io.ReadFull(file, content)
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) && !errors.Is(err, io.EOF) {
		return "", err
	}
	return string(content[:n]), nil
}

// BOM is the byte order mark, which some editors put at the start of a UTF-8 file.
const BOM = "\ufeff"

// TrimBOM returns a file's content without its byte order mark.
func TrimBOM[T string | []byte](content T) T {
	if len(content) >= len(BOM) && string(content[:len(BOM)]) == BOM {
		return content[len(BOM):]
	}
	return content
}
