package rulemap

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"rulekeeper/internal/edit"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/jstext"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/rules"
)

const (
	beginMarker = "<!-- rulekeeper: map begin -->"
	endMarker   = "<!-- rulekeeper: map end -->"

	// ownLines matches every line that this or an earlier version writes into the map.
	ownLines = `^(|<!-- rulekeeper: map (begin|end) -->|Scoped rules\. .*:|In CODE|- and [\d,]+ more; .*` +
		`|- CODE( \(.*\))?([:;, …]|CODE|in|before|about)*)$`
)

// WrittenSpan returns the bytes of the written map in a text, from its first marker to the end of its last.
func WrittenSpan(text *markdown.Document) (markdown.Range, bool) {
	found := markers(text)
	if len(found) != 2 || text.Slice(found[0]) != beginMarker || text.Slice(found[1]) != endMarker {
		return markdown.Range{}, false
	}
	return markdown.Range{Start: found[0].Start, End: found[1].End}, true
}

// markers returns our comments, which count only on lines of their own.
func markers(text *markdown.Document) []markdown.Range {
	var found []markdown.Range
	for _, comment := range text.Comments {
		line := jstext.Trim(text.Slice(text.LineAt(comment.Start)))
		if line == beginMarker || line == endMarker {
			found = append(found, comment)
		}
	}
	return found
}

// Write returns the change that puts the map into the launch folder's start file, or brings it up to date there.
// listed is as for Project.Shared. preferred may name the start file for a new map.
func Write(
	ctx context.Context, project *rules.Project, listed []string, budget int, preferred string,
) (edit.Change, error) {
	change, err := holder(ctx, project, preferred)
	if err != nil {
		return edit.Change{}, err
	}
	// The file is for teammates, so it names neither the user's own rules nor any path outside the launch folder.
	shared, err := project.Shared(ctx, listed)
	if err != nil {
		return edit.Change{}, err
	}
	isElsewhere := func(rule *rules.File) bool { return rule.Base != project.Launch }
	scoped := slices.DeleteFunc(slices.Clone(shared.Scoped), isElsewhere)
	block := beginMarker + "\n" + endMarker
	if body := fit(project, scoped, budget, true).Text; body != "" {
		block = beginMarker + "\n" + body + "\n" + endMarker
	}
	text := string(change.Before)
	ending := edit.LineEnding(text)
	block = strings.ReplaceAll(block, "\n", ending)

	name := project.Show(change.Path)
	before := project.Parse(text).Markdown()
	switch span, found := WrittenSpan(before); {
	case found:
		if foreign := strings.TrimRight(foreignLines(before.Slice(span)), "\r\n"); foreign != "" {
			block += ending + ending + foreign
		}
		text = text[:span.Start] + block + text[span.End:]
	case len(markers(before)) > 0:
		return edit.Change{}, fmt.Errorf("%s must have one line %s and, after it, one line %s", name, beginMarker, endMarker)
	default:
		for text != "" && !strings.HasSuffix(text, ending+ending) {
			text += ending
		}
		text += block + ending
	}
	if _, found := WrittenSpan(project.Parse(text).Markdown()); !found {
		return edit.Change{}, fmt.Errorf("%s ends inside a code fence or a comment; close it first", name)
	}
	change.After = []byte(text)
	return change, nil
}

// CheckHolder says why no file of a project can hold the map, if none can.
func CheckHolder(ctx context.Context, project *rules.Project) error {
	_, err := holder(ctx, project, "")
	return err
}

// holder returns the path and the text of the file for the map: the one that has it, or else the launch folder's
// first start file. Where there is none, it is a new one.
func holder(ctx context.Context, project *rules.Project, preferred string) (edit.Change, error) {
	file := writtenIn(project)
	if wish := project.Find(preferred); file == nil && preferred != "" && wish != nil && wish.AtStart {
		file = wish
	}
	for _, start := range project.Start {
		isMain := start.ImportedBy == nil && (start.Kind == rules.ClaudeMD || start.Kind == rules.AgentsMD)
		if file == nil && isMain && isOwn(project, start) {
			file = start
		}
	}
	if file != nil {
		return edit.Change{Path: file.Path, Before: []byte(file.Text())}, nil
	}
	name := newHolder(ctx, project)
	path, entry := project.Resolve(filepath.Join(project.Launch, name))
	names, _ := fsys.Disk{}.List(project.Launch) // The launch folder has just been read.
	twin := slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
	switch {
	case !project.InRepository(path):
		return edit.Change{}, fmt.Errorf("%s leads outside the project, to %s", name, path)
	case entry.Type != fsys.Missing:
		text, err := project.Read(path)
		return edit.Change{Path: path, Before: append([]byte{}, text...)}, err
	case twin >= 0:
		return edit.Change{}, fmt.Errorf("on macOS and Windows a new %s would be one file with %s; rename that first",
			name, names[twin])
	}
	return edit.Change{Path: path}, nil
}

// newHolder returns the name for a new start file. A CLAUDE.md would keep every AGENTS.md from loading.
func newHolder(ctx context.Context, project *rules.Project) string {
	const agents = "AGENTS.md"
	nested, _ := project.NestedNames(ctx) // Without git's answer, the edit's own proof still refuses.
	if slices.ContainsFunc(nested, func(name string) bool { return filepath.Base(name) == agents }) ||
		slices.ContainsFunc(project.Start, func(file *rules.File) bool { return file.Kind == rules.AgentsMD }) {
		return agents
	}
	return "CLAUDE.md"
}

func isOwn(project *rules.Project, file *rules.File) bool {
	return file.Owner == rules.Team && file.Base == project.Launch && project.InRepository(file.Path)
}

// writtenIn returns the start file with our markers, if there is one.
func writtenIn(project *rules.Project) *rules.File {
	for _, file := range project.Start {
		if isOwn(project, file) && len(markers(file.Markdown())) > 0 {
			return file
		}
	}
	return nil
}

// IsWritten reports whether a start file holds our markers.
func IsWritten(project *rules.Project) bool { return writtenIn(project) != nil }

// foreignLines returns the lines of a written map that are none of ours: someone has added or extended them.
func foreignLines(written string) string {
	ours := regexp.MustCompile(strings.ReplaceAll(ownLines, "CODE", "`[^`]*`"))
	foreign := ""
	for line := range strings.Lines(written) {
		if !ours.MatchString(strings.TrimSpace(line)) {
			foreign += line
		}
	}
	return foreign
}
