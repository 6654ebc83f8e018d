package rulemap

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/edit"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/rules"
)

const (
	beginMarker = "<!-- rulekeeper: map begin -->"
	endMarker   = "<!-- rulekeeper: map end -->"
)

// Span gives the bytes of the written map in a text, from its first marker to the end of its last.
// Markers count only on lines of their own, outside code.
func Span(text string) (start, end int, ok bool) {
	begins, ends := markerOffsets(text)
	if len(begins) != 1 || len(ends) != 1 || ends[0] < begins[0] {
		return 0, 0, false
	}
	return begins[0], ends[0] + len(endMarker), true
}

func markerOffsets(text string) (begins, ends []int) {
	if !strings.Contains(text, "<!-- rulekeeper: map ") {
		return nil, nil
	}
	fences := markdown.Parse(text, 0).Fences
	offset := len(text) - len(strings.TrimPrefix(text, "\ufeff"))
	for line := range strings.Lines(text[offset:]) {
		fenced := slices.ContainsFunc(fences, func(fence markdown.Fence) bool { return fence.Start <= offset && offset < fence.End })
		switch marker := strings.TrimRight(line, " \t\r\n"); {
		case marker == beginMarker && !fenced:
			begins = append(begins, offset)
		case marker == endMarker && !fenced:
			ends = append(ends, offset)
		}
		offset += len(line)
	}
	return begins, ends
}

// Write gives the change that puts the map into the launch folder's CLAUDE.md, or brings it up to date there.
func Write(ctx context.Context, project *rules.Project, budget int) (edit.Change, error) {
	path, text, err := holder(project)
	if err != nil {
		return edit.Change{}, err
	}
	change := edit.Change{Path: path}
	if _, entry := project.Resolve(path); entry.Type != fsys.Missing {
		change.Before = append([]byte{}, text...)
	}
	// The file is for teammates, so it names neither the user's own rules nor any path outside the launch folder.
	scoped, err := rules.Shared(ctx, project, project.Scoped)
	if err != nil {
		return edit.Change{}, err
	}
	scoped = slices.DeleteFunc(scoped, func(rule *rules.File) bool { return rule.Base != project.Launch })
	ending := edit.LineEnding(text)
	block := strings.Join(slices.DeleteFunc([]string{beginMarker, fit(project, scoped, budget, true).Text, endMarker}, func(part string) bool { return part == "" }), "\n")
	block = strings.ReplaceAll(block, "\n", ending)

	start, end, found := Span(text)
	switch begins, ends := markerOffsets(text); {
	case found:
		text = text[:start] + block + text[end:]
	case len(begins)+len(ends) > 0:
		return edit.Change{}, fmt.Errorf("%s must have one line %s and, after it, one line %s", project.Show(path), beginMarker, endMarker)
	default:
		for text != "" && !strings.HasSuffix(text, ending+ending) {
			text += ending
		}
		text += block + ending
	}
	if _, _, found := Span(text); !found {
		return edit.Change{}, fmt.Errorf("%s ends inside a code fence; close it first", project.Show(path))
	}
	change.After = []byte(text)
	return change, nil
}

// holder picks the file for the map: the one that has it, or else the launch folder's first start file.
// That may be AGENTS.md, which a new CLAUDE.md would keep from loading.
func holder(project *rules.Project) (path, text string, err error) {
	if file := writtenIn(project); file != nil {
		path = file.Path
	} else if at := slices.IndexFunc(project.Start, func(file *rules.File) bool {
		return isOwn(project, file) && file.ImportedBy == nil && (file.Kind == rules.ClaudeMD || file.Kind == rules.AgentsMD)
	}); at >= 0 {
		path = project.Start[at].Path
	} else {
		var entry fsys.Entry
		if path, entry = project.Resolve(filepath.Join(project.Launch, "CLAUDE.md")); !project.InRepository(path) {
			return "", "", fmt.Errorf("CLAUDE.md leads outside the project, to %s", path)
		}
		if entry.Type == fsys.Missing {
			if at := slices.IndexFunc(project.Start, func(file *rules.File) bool { return file.Kind == rules.AgentsMD }); at >= 0 {
				return "", "", fmt.Errorf("a new CLAUDE.md would keep %s from loading; create an AGENTS.md here first", project.Show(project.Start[at].Name))
			}
			return path, "", nil
		}
	}
	text, err = project.Read(path)
	return path, text, err
}

func isOwn(project *rules.Project, file *rules.File) bool {
	return file.Owner == rules.Team && file.Base == project.Launch && project.InRepository(file.Path)
}

// writtenIn gives the start file with our markers, if there is one.
func writtenIn(project *rules.Project) *rules.File {
	for _, file := range project.Start {
		if isOwn(project, file) && hasMarker(project, file) {
			return file
		}
	}
	return nil
}

func hasMarker(project *rules.Project, file *rules.File) bool {
	text, _ := project.Read(file.Path)
	begins, _ := markerOffsets(text)
	return len(begins) > 0
}

// Refresh adds to changes whatever keeps a written map current after them, and gives the project as it will then be.
func Refresh(ctx context.Context, project *rules.Project, budget int, changes []edit.Change) ([]edit.Change, *rules.Project, error) {
	after, err := applied(project, changes)
	if err != nil || writtenIn(after) == nil {
		return changes, after, err
	}
	refresh, err := Write(ctx, after, budget)
	if err != nil || refresh.Idle() {
		return changes, after, err
	}
	changes = slices.Clone(changes)
	if at := slices.IndexFunc(changes, func(change edit.Change) bool {
		real, _ := project.Resolve(change.Path)
		return real == refresh.Path
	}); at >= 0 {
		changes[at].After = refresh.After
	} else {
		changes = append(changes, refresh)
	}
	after, err = applied(project, changes)
	return changes, after, err
}

func applied(project *rules.Project, changes []edit.Change) (*rules.Project, error) {
	texts := map[string]string{}
	for _, change := range changes {
		texts[change.Path] = string(change.After)
	}
	return project.With(texts)
}
