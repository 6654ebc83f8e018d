package history

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"rulekeeper/internal/git"
)

// process is a running git whose output is read as it comes.
type process struct {
	*bufio.Reader
	command *exec.Cmd
	stdin   io.WriteCloser
	stderr  bytes.Buffer
}

func startGit(ctx context.Context, root string, args ...string) (*process, error) {
	p := &process{command: git.Command(ctx, root, args...)}
	// A partial clone would fetch what it lacks over the network. Without GIT_FLUSH, git log writes once for each commit.
	p.command.Env = append(os.Environ(), "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_FLUSH=0")
	p.command.Stderr = &p.stderr
	stdout, err := p.command.StdoutPipe()
	if err == nil {
		p.Reader = bufio.NewReaderSize(stdout, 64<<10)
		p.stdin, err = p.command.StdinPipe()
	}
	if err != nil {
		return nil, err
	}
	return p, p.command.Start()
}

// finish waits for git to end. Its complaint becomes the error.
func (p *process) finish() error {
	_ = p.stdin.Close()
	if err := p.command.Wait(); err != nil {
		return fmt.Errorf("git: %w: %s", err, bytes.TrimSpace(p.stderr.Bytes()))
	}
	return nil
}

// commit is one step along the first parents, with what it changed.
type commit struct {
	id, date, subject string
	changes           []change
}

// change gives a path a new mode and object. The mode of a deleted file is all zeros.
type change struct {
	path, mode, id string
	object         *object // once it has been asked for
}

// readLog sends the commits up to HEAD, oldest first. A merge brings all that its branch changed.
// The options pin down what a user's configuration could alter.
func readLog(ctx context.Context, root string, commits chan<- commit) error {
	log, err := startGit(ctx, root, "log", "--first-parent", "--diff-merges=first-parent", "--reverse", "--root", "--raw", "-z",
		"--no-abbrev", "--no-renames", "--no-relative", "--no-color", "--no-show-signature", "--encoding=UTF-8", "--format=%H %cs %s", "HEAD", "--")
	if err != nil {
		return err
	}
	var current commit
	for {
		record, err := log.ReadString(0)
		record = strings.TrimSuffix(strings.TrimPrefix(record, "\n"), "\x00")
		if fields := strings.SplitN(record, " ", 5); strings.HasPrefix(record, ":") && len(fields) == 5 {
			path, _ := log.ReadString(0)
			current.changes = append(current.changes, change{path: strings.TrimSuffix(path, "\x00"), mode: fields[1], id: fields[3]})
			continue
		}
		if current.id != "" {
			select {
			case commits <- current:
			case <-ctx.Done():
			}
		}
		if err != nil {
			return log.finish()
		}
		id, rest, _ := strings.Cut(record, " ")
		date, subject, _ := strings.Cut(rest, " ")
		current = commit{id: id, date: date, subject: subject}
	}
}
