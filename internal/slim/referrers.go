package slim

import (
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/rules"
)

// Referrer is a line in another instruction or a skill that names a section in its old place.
type Referrer struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Section string `json:"section"`
	MovedTo string `json:"moved_to"`
}

// mention is the ways to name one section that moved, in lower case.
type mention struct {
	title, anchor string
	Referrer
}

// Referrers finds the lines that still name a moved section in its source.
func (o *Outcome) Referrers() []Referrer {
	var found []Referrer
	for _, source := range o.placement.origins {
		found = append(found, source.referrers(o)...)
	}
	return found
}

func (s *Source) referrers(outcome *Outcome) []Referrer {
	var mentions []mention
	for i, name := range s.Markdown.Anchors() {
		section := s.Markdown.Sections[i]
		if to := outcome.placement.targets[s.id(s.pieceAt(section.Start))]; to != nil && section.Title != "" {
			moved := Referrer{Section: section.Title, MovedTo: s.Show(to.name)}
			mentions = append(mentions, mention{title: strings.ToLower(section.Title), anchor: "#" + name, Referrer: moved})
		}
	}
	seen := map[string]bool{s.Path: true}
	names := []string{strings.ToLower(filepath.Base(s.Path))}
	if s.File != nil {
		names = append(names, strings.ToLower(filepath.Base(s.File.Name)))
	}
	var found []Referrer
	if len(mentions) == 0 {
		return found
	}
	for _, path := range instructionPaths(outcome.After, s.repoFiles) {
		if seen[path] {
			continue
		}
		seen[path] = true
		text, _ := outcome.After.Read(path) // the host cannot follow a reference in an unreadable file either
		number := 0
		for line := range strings.Lines(strings.ToLower(text)) {
			number++
			namesFile := slices.ContainsFunc(names, func(name string) bool { return strings.Contains(line, name) })
			if !namesFile && !strings.Contains(line, "section") && !strings.Contains(line, "§") {
				continue
			}
			line = strings.ReplaceAll(line, "`", "")
			if at := slices.IndexFunc(mentions, func(m mention) bool { return m.isIn(line, namesFile) }); at >= 0 {
				referrer := mentions[at].Referrer
				referrer.Path = s.Show(path)
				referrer.Line = number
				found = append(found, referrer)
			}
		}
	}
	return found
}

// isIn takes a title of one word for a reference only beside the file's name.
func (m mention) isIn(line string, namesFile bool) bool {
	if namesFile {
		return strings.Contains(line, m.anchor) || strings.Contains(line, m.title)
	}
	return strings.Contains(m.title, " ") && strings.Contains(line, m.title) && !strings.HasPrefix(line, "#")
}

func instructionPaths(project *rules.Project, files []string) []string {
	var paths []string
	for _, file := range slices.Concat(project.Start, project.OnDemand(files)) {
		paths = append(paths, file.Path)
	}
	for _, skill := range project.Skills() {
		paths = append(paths, skill.Path)
	}
	return paths
}
