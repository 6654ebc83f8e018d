package checks

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/git"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/rules"
)

var sourceLinesGuard = &lint.Check{
	ID:    "source-lines",
	Level: diag.Error,
	Summary: "With `guards.source-lines`: a text file that matches `files` has more lines than `limit`. Of several " +
		"limits, the lowest counts.",
	Help: "The model reads a file to change it, and pays for all of it. Split the file. After `rulekeeper " +
		"baseline`, an old one may grow by 2% at most.",
	Needs: lint.Text,
	Run:   runSourceLines,
}

func runSourceLines(p *lint.Pass) {
	limits := map[string]int{}
	for _, guard := range p.Config.Guards.SourceLines {
		reportIdle(p, guard.Origin, guard.Files)
		for _, name := range guardedNames(p, guard.Files) {
			limits[name] = min(guard.Limit, cmp.Or(limits[name], guard.Limit))
		}
	}
	for name, limit := range limits {
		path, size, ok := plainFile(p, name)
		if !ok || 0 < size && size <= int64(limit) { // A file that a partial clone lacks has no size.
			continue
		}
		lines, err := linesOfFile(p, path, size)
		p.Fail(err)
		if lines > limit && inWholeRun(p, name) {
			p.Report(diag.Finding{Path: path, Line: limit + 1, Size: lines, Message: fmt.Sprintf(
				"This file has %s, over the limit of %s, and the model pays for all of them to read it. "+
					"Split it into smaller files.", display.Count(lines, "line"), display.Number(limit))})
		}
	}
}

// linesOfFile counts in the project's text, which may be an earlier one or come from git. A huge file is read from the
// disk in pieces.
func linesOfFile(p *lint.Pass, path string, size int64) (int, error) {
	if size <= rules.MaxFileSize {
		text, err := p.Source().Read(path, rules.MaxFileSize)
		if err != nil {
			return 0, fmt.Errorf("cannot read %s: %w", p.Show(path), err)
		}
		return countTextLines(strings.NewReader(text))
	}
	file, _, err := fsys.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return linesOfLeftOut(p, path, size)
	}
	if err != nil {
		return 0, err
	}
	defer file.Close()
	return countTextLines(file)
}

// linesOfLeftOut asks git for a huge file that a sparse checkout leaves out. One that was deleted has no lines.
func linesOfLeftOut(p *lint.Pass, path string, size int64) (int, error) {
	const largest = 256 << 20 // Git's answer is held in memory.
	if size > largest {
		return 0, fmt.Errorf("cannot count the lines of %s, which is over 256 MiB and not checked out", p.Show(path))
	}
	leftOut, err := git.LeftOut(p.Context, p.Checkout, size)
	if leftOut == nil || err != nil {
		return 0, err
	}
	defer leftOut.Close()
	text, _ := leftOut.Read(path, size)
	lines, err := countTextLines(strings.NewReader(text))
	return lines, cmp.Or(leftOut.Err(), err)
}

// countTextLines finds no lines in a binary file, which has a NUL early on.
func countTextLines(text io.Reader) (int, error) {
	reader := bufio.NewReader(text)
	if start, _ := reader.Peek(reader.Size()); bytes.IndexByte(start, 0) >= 0 {
		return 0, nil
	}
	lines := 0
	continued := false
	for {
		_, unfinished, err := reader.ReadLine()
		if errors.Is(err, io.EOF) {
			return lines, nil
		}
		if err != nil {
			return 0, err
		}
		if !continued {
			lines++
		}
		continued = unfinished
	}
}
