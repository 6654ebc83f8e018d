package history

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strconv"
	"strings"

	"rulekeeper/internal/rules"
)

const maxPending = 1024

// store reads objects from one git cat-file --batch in the background, so that asking does not wait for an answer.
type store struct {
	git     *process
	pending chan *object
	drained chan struct{}
}

// object is a file's content. Its fields are set once ready is closed.
type object struct {
	ready chan struct{}
	text  string // empty if it is too large for the host
	size  int64
	err   error
}

func openStore(ctx context.Context, root string) (*store, error) {
	git, err := startGit(ctx, root, "cat-file", "--batch")
	if err != nil {
		return nil, err
	}
	s := &store{git, make(chan *object, maxPending), make(chan struct{})}
	go func() {
		defer close(s.drained)
		var scratch bytes.Buffer
		for next := range s.pending {
			next.err = next.readFrom(git, &scratch)
			close(next.ready)
		}
	}()
	return s, nil
}

func (s *store) request(id string) *object {
	wanted := &object{ready: make(chan struct{})}
	s.pending <- wanted
	_, _ = io.WriteString(s.git.stdin, id+"\n") // if git is gone, the read says so
	return wanted
}

func (s *store) close() {
	close(s.pending)
	<-s.drained
	_ = s.git.finish() // every answer was checked as it came
}

// readFrom takes the next answer: "ID blob SIZE" on a line, then the content and a line break.
func (o *object) readFrom(git *process, scratch *bytes.Buffer) (err error) {
	header, _ := git.ReadString('\n')
	_, size, _ := strings.Cut(strings.TrimSpace(header), " blob ")
	if o.size, err = strconv.ParseInt(size, 10, 64); err != nil {
		return errors.New("git has no copy of it, as in a partial clone; history fetches nothing, so use a full clone")
	}
	if o.size > rules.MaxFileSize {
		_, err = io.CopyN(io.Discard, git, o.size+1)
		return err
	}
	scratch.Reset()
	if _, err = io.CopyN(scratch, git, o.size+1); err == nil {
		o.text = string(scratch.Bytes()[:o.size])
	}
	return err
}
