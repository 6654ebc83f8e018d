package git

import (
	"context"
	"errors"
	"io"
	"strconv"
	"strings"
)

const maxPending = 1024

// ErrNoObject says that git lacks a file's content.
var ErrNoObject = errors.New("git has no copy of it, as in a partial clone")

// Objects reads files from git's store in the background, so that asking does not wait for an answer.
type Objects struct {
	git     *stream
	pending chan *Object
	drained chan struct{}
}

// Object is a file's content, which may still be on its way.
type Object struct {
	ready chan struct{}
	text  string
	size  int64
	err   error
}

// OpenObjects starts a reader that keeps the text of files of at most limit bytes. The caller closes it.
func OpenObjects(ctx context.Context, checkout Checkout, limit int64) (*Objects, error) {
	git, err := ask("cat-file", "--batch").start(ctx, checkout)
	if err != nil {
		return nil, err
	}
	objects := &Objects{git: git, pending: make(chan *Object, maxPending), drained: make(chan struct{})}
	go func() {
		defer close(objects.drained)
		for next := range objects.pending {
			next.err = next.readFrom(git, limit)
			close(next.ready)
		}
	}()
	return objects, nil
}

// Request asks for the object with an id.
func (o *Objects) Request(id string) *Object {
	wanted := &Object{ready: make(chan struct{})}
	o.pending <- wanted
	_, _ = io.WriteString(o.git.stdin, id+"\n") // If git is gone, the read says so.
	return wanted
}

// Close ends git.
func (o *Objects) Close() {
	close(o.pending)
	<-o.drained
	_ = o.git.finish() // Every answer was checked as it came.
}

// Wait returns the content and its size. The text is empty if the size is over the reader's limit.
func (o *Object) Wait() (text string, size int64, err error) {
	<-o.ready
	return o.text, o.size, o.err
}

// readFrom takes the next answer: "ID blob SIZE" on a line, then the content and a line break.
func (o *Object) readFrom(git *stream, limit int64) (err error) {
	header, _ := git.ReadString('\n')
	_, size, _ := strings.Cut(strings.TrimSpace(header), " blob ")
	if o.size, err = strconv.ParseInt(size, 10, 64); err != nil {
		return ErrNoObject
	}
	if o.size > limit {
		_, err = io.CopyN(io.Discard, git, o.size+1)
		return err
	}
	content := make([]byte, o.size+1)
	_, err = io.ReadFull(git, content)
	o.text = string(content[:o.size])
	return err
}
