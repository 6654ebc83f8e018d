package git

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"os/exec"
)

// stream is a running git whose output is read as it comes.
type stream struct {
	*bufio.Reader
	query   query
	command *exec.Cmd
	stdin   io.WriteCloser
	stderr  bytes.Buffer
}

func (q query) start(ctx context.Context, checkout Checkout) (*stream, error) {
	s := &stream{query: q, command: q.command(ctx, checkout)}
	s.command.Stderr = &s.stderr
	stdout, err := s.command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	s.Reader = bufio.NewReaderSize(stdout, 64<<10)
	if s.stdin, err = s.command.StdinPipe(); err != nil {
		return nil, err
	}
	return s, s.command.Start()
}

// finish waits for git to end.
func (s *stream) finish() error {
	_ = s.stdin.Close()
	if err := s.command.Wait(); err != nil {
		return s.query.failure(err, &s.stderr)
	}
	return nil
}
