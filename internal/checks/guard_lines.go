package checks

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	"rulekeeper/internal/lint"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
)

var sourceLinesGuard = lint.Check{
	ID:    "source-lines",
	Level: diag.Error,
	Trigger: "With `guards.source-lines`: a text file that matches `files` has more lines than `limit`. Of several " +
		"limits, the lowest counts.",
	Advice: "The model reads a file to change it, and pays for all of it. Split the file. After `rulekeeper " +
		"baseline`, old ones may only shrink.",
	Needs: lint.Text,
	Run:   runSourceLines,
}

func runSourceLines(p *lint.Pass) {
	if len(p.Config.Guards.SourceLines) == 0 {
		return
	}
	limits := map[string]int{}
	for _, guard := range p.Config.Guards.SourceLines {
		for _, name := range guardedNames(p, guard.Files) {
			limits[name] = min(guard.Limit, cmp.Or(limits[name], guard.Limit))
		}
	}
	buffer := make([]byte, 32<<10)
	for name, limit := range limits {
		path, size, ok := plainFile(p, name)
		if !ok || size <= int64(limit) {
			continue
		}
		lines, err := countTextLines(path, buffer)
		if p.Fail(err); lines > limit && inWholeRun(p, name) {
			p.Report(diag.Finding{Path: path, Line: limit + 1, Size: lines, Message: fmt.Sprintf(
				"This file has %s, over the limit of %s, and the model pays for all of them to read it. Split it into smaller files.",
				display.Count(lines, "line"), display.Number(limit))})
		}
	}
}

// countTextLines reads a file of any size in pieces. A binary file, which has a NUL early on, has no lines.
func countTextLines(path string, buffer []byte) (int, error) {
	file, _, err := fsys.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	lines, last := 0, byte('\n')
	for first := true; ; first = false {
		n, err := file.Read(buffer)
		if errors.Is(err, io.EOF) {
			if last != '\n' {
				lines++
			}
			return lines, nil
		}
		if err != nil || first && bytes.IndexByte(buffer[:n], 0) >= 0 {
			return 0, err
		}
		lines, last = lines+bytes.Count(buffer[:n], []byte{'\n'}), buffer[n-1]
	}
}
