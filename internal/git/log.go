package git

import (
	"context"
	"strconv"
	"strings"
)

// The modes in git's trees that are not a regular file's.
const (
	deletedMode   = "000000"
	linkMode      = "120000"
	submoduleMode = "160000"
)

// Commit is one step along the first parents, with what it changed.
type Commit struct {
	ID      string
	Date    string // as 2006-01-02
	Subject string
	Changes []Change
}

// Change is the new mode and object of a path.
type Change struct {
	Path string
	Mode string
	ID   string

	content *blob // This is nil until it is asked for.
}

// IsLink reports whether the path becomes a symbolic link.
func (c Change) IsLink() bool { return c.Mode == linkMode }

// Head reports whether there is a commit yet, and whether the clone lacks the oldest ones.
func Head(ctx context.Context, checkout Checkout) (exists, shallow bool, err error) {
	out, err := ask("rev-parse", "--is-shallow-repository", "--verify", "--quiet", "HEAD").output(ctx, checkout)
	if foundNothing(err) {
		return false, false, nil
	}
	return err == nil, strings.HasPrefix(out, "true"), err
}

// Log visits the commits up to HEAD, oldest first, as git prints them. A merge brings all that its branch changed.
func Log(ctx context.Context, checkout Checkout, visit func(Commit) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// The options pin down what a user's settings could alter.
	q := ask("log", "--first-parent", "--diff-merges=first-parent", "--reverse", "--root", "--raw", "-z", "--no-abbrev",
		"--no-renames", "--no-relative", "--no-color", "--no-show-signature", "--encoding=UTF-8", "--format=%H %cs %s",
		"HEAD", "--")
	q.env = []string{"GIT_FLUSH=0"} // Otherwise git writes once for each commit.
	log, err := q.start(ctx, checkout)
	if err != nil {
		return err
	}
	var current Commit
	for {
		record, err := log.ReadString(0)
		record = strings.TrimSuffix(strings.TrimPrefix(record, "\n"), "\x00")
		if fields := strings.SplitN(record, " ", 5); strings.HasPrefix(record, ":") && len(fields) == 5 {
			path, _ := log.ReadString(0)
			change := Change{Path: strings.TrimSuffix(path, "\x00"), Mode: fields[1], ID: fields[3]}
			current.Changes = append(current.Changes, change)
			continue
		}
		if current.ID != "" {
			if err := visit(current); err != nil {
				cancel()
				_ = log.finish() // It only says that git was stopped.
				return err
			}
		}
		if err != nil {
			return log.finish()
		}
		id, rest, _ := strings.Cut(record, " ")
		date, subject, _ := strings.Cut(rest, " ")
		current = Commit{ID: id, Date: date, Subject: subject}
	}
}

// RecentChanges returns the files of each of the last commits that changed something in a folder, newest first and
// without merges. The folder and the files are relative to the root, which is "".
func RecentChanges(ctx context.Context, checkout Checkout, folder string, count int) ([][]string, error) {
	args := []string{
		"log", "--no-merges", "--root", "--name-only", "-z", "--no-renames", "--no-relative", "--no-color", "--no-follow",
		"--no-show-signature", "--format=%x00", "--max-count=" + strconv.Itoa(count), "--ignore-missing", "HEAD", "--",
	}
	if folder != "" {
		args = append(args, ":(literal)"+folder)
	}
	out, err := askIfUsable(args...).output(ctx, checkout)
	var commits [][]string
	for commit := range strings.SplitSeq(out, "\x00\x00\n") {
		if names := strings.Trim(commit, "\x00"); names != "" {
			commits = append(commits, strings.Split(names, "\x00"))
		}
	}
	return commits, err
}
