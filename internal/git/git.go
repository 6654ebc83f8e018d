// Package git answers questions about a repository. It is the only package that starts git, and git only reads:
// it fetches nothing, runs no program that the repository names, and ends with the caller's context.
package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

const (
	// timeout bounds an answer where the caller sets no earlier deadline. A stream has only the caller's.
	timeout = 2 * time.Minute
	// pipeGrace bounds the wait for a child of a killed git that still holds its output open.
	pipeGrace = 100 * time.Millisecond
)

type deadlineKey struct{}

// Until returns a context in which no answer is waited for past a time. Unlike context.WithDeadline it starts no timer,
// and so wakes no thread, unless git is asked.
func Until(deadline time.Time) context.Context {
	return context.WithValue(context.Background(), deadlineKey{}, deadline)
}

// query is one run of git.
type query struct {
	options  []string // git's own, before the subcommand
	args     []string
	env      []string
	stdin    string
	optional bool
}

func ask(args ...string) query { return query{args: args} }

// askIfUsable is ask for a question whose answer is empty where there is no repository, or no git.
func askIfUsable(args ...string) query { return query{args: args, optional: true} }

func (q query) command(ctx context.Context, checkout Checkout) *exec.Cmd {
	readOnly := []string{
		"-C", checkout.Root, "--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull,
	}
	command := exec.CommandContext(ctx, "git", slices.Concat(readOnly, q.options, q.args)...)
	command.Env = append(environment(), q.env...)
	command.WaitDelay = pipeGrace
	return command
}

// environment drops git's variables, since a commit hook inherits some that name another repository or index.
// Those that say where git and the user's settings are stay: CI sets safe.directory through them.
func environment() []string {
	kept := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(variable), "=")
		isSetting := strings.HasPrefix(name, "GIT_CONFIG_") && name != "GIT_CONFIG_PARAMETERS"
		return strings.HasPrefix(name, "GIT_") && !isSetting && name != "GIT_EXEC_PATH"
	})
	// A partial clone would fetch what it lacks. Older versions of git heed only the list of protocols.
	return append(kept, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")
}

// output returns what git prints.
func (q query) output(ctx context.Context, checkout Checkout) (string, error) {
	if q.optional && !usable(checkout) {
		return "", nil
	}
	deadline, ok := ctx.Value(deadlineKey{}).(time.Time)
	if !ok {
		deadline = time.Now().Add(timeout)
	}
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	var stdout, stderr bytes.Buffer
	command := q.command(ctx, checkout)
	command.Stdout = &stdout
	command.Stderr = &stderr
	if q.stdin != "" {
		command.Stdin = strings.NewReader(q.stdin)
	}
	if err := command.Run(); err != nil {
		return "", q.failure(cmp.Or(ctx.Err(), err), &stderr)
	}
	return stdout.String(), nil
}

// line returns an answer of one line.
func (q query) line(ctx context.Context, checkout Checkout) (string, error) {
	out, err := q.output(ctx, checkout)
	return strings.TrimSpace(out), err
}

// list returns the items of an answer that ends each with a NUL.
func (q query) list(ctx context.Context, checkout Checkout) ([]string, error) {
	out, err := q.output(ctx, checkout)
	return items(out), err
}

func items(answer string) []string {
	if answer == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(answer, "\x00"), "\x00")
}

// failure returns git's complaint as the error, if it made one.
func (q query) failure(err error, stderr *bytes.Buffer) error {
	if complaint := strings.TrimSpace(stderr.String()); complaint != "" {
		err = errors.New(complaint)
	}
	return fmt.Errorf("git %s: %w", q.args[0], err)
}

// foundNothing reports whether git answered "none", which it does with status 1 and no complaint.
func foundNothing(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}

// usable reports whether there is a repository, and a git to ask about it.
func usable(checkout Checkout) bool {
	if checkout.GitDir == "" {
		return false
	}
	_, err := exec.LookPath("git")
	return err == nil
}
