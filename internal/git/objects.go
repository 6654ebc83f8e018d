package git

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
)

// maxPending keeps the unanswered requests within the smallest pipe, so that asking never blocks.
const maxPending = 60

// objects reads files from a running git cat-file --batch. Git works on a request while nobody waits for it yet.
type objects struct {
	*stream
	limit   int64
	pending []*blob
	buffer  []byte
}

// blob is a file's content. The text is empty if the file is over the reader's limit.
type blob struct {
	text    string
	size    int64
	err     error
	arrived bool
}

func (o *objects) request(id string) *blob {
	if len(o.pending) == maxPending {
		o.await(o.pending[0])
	}
	wanted := &blob{}
	o.pending = append(o.pending, wanted)
	_, _ = io.WriteString(o.stdin, id+"\n") // If git is gone, the read says so.
	return wanted
}

// await reads the answers, which come in order, up to the wanted one.
func (o *objects) await(wanted *blob) {
	for !wanted.arrived {
		next := o.pending[0]
		o.pending = o.pending[1:]
		next.err = o.read(next)
		next.arrived = true
	}
}

// read takes the next answer: "ID blob SIZE" on a line, then the content and a line break.
func (o *objects) read(next *blob) (err error) {
	header, _ := o.ReadString('\n')
	_, size, _ := strings.Cut(strings.TrimSpace(header), " blob ")
	if next.size, err = strconv.ParseInt(size, 10, 64); err != nil {
		return errors.New("git has no copy of it, as in a partial clone; nothing is fetched, so use a full clone")
	}
	if next.size > o.limit {
		_, err = io.CopyN(io.Discard, o, next.size+1)
		return err
	}
	o.buffer = slices.Grow(o.buffer[:0], int(next.size)+1)[:next.size+1]
	_, err = io.ReadFull(o, o.buffer)
	next.text = string(o.buffer[:next.size])
	return err
}
