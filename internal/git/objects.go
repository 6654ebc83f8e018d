package git

import (
	"errors"
	"io"
	"strconv"
	"strings"
)

// blob is a file's content. The text is empty if the file is over the reader's limit.
type blob struct {
	text string
	size int64
}

// readBlob asks a running git cat-file --batch for an object. It answers "ID blob SIZE" on a line, and then with the
// content and a line break.
func readBlob(objects *stream, id string, limit int64) (*blob, error) {
	_, _ = io.WriteString(objects.stdin, id+"\n") // If git is gone, the read says so.
	header, _ := objects.ReadString('\n')
	_, digits, _ := strings.Cut(strings.TrimSpace(header), " blob ")
	size, err := strconv.ParseInt(digits, 10, 64)
	if err != nil {
		return &blob{}, errors.New("git has no copy of it, as in a partial clone; nothing is fetched, so use a full clone")
	}
	if size > limit {
		_, err = io.CopyN(io.Discard, objects, size+1)
		return &blob{size: size}, err
	}
	content := make([]byte, size+1)
	_, err = io.ReadFull(objects, content)
	return &blob{text: string(content[:size]), size: size}, err
}
