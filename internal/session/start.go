package session

import (
	"slices"

	"rulekeeper/internal/events"
	"rulekeeper/internal/fsys"
)

// start gives a context the map unless it has it, and the user the standing errors.
func (s *step) start() {
	c := s.context
	c.endTurn()
	var dropped []string
	switch s.Start.Source {
	case events.AfterCompact:
		dropped = s.labels(c.loadedPaths())
		c.announceCompaction(s.now, s.state.HasSubagents())
		c.ruleMap = 0
		c.resetForCompaction()
	case events.AfterClear:
		clear(c.rules)
		c.taskKeywords = ""
		c.ruleMap = 0
		c.resetNotices()
	}
	s.reply.ToUser = append(s.reply.ToUser, s.Start.Errors...)
	if !s.Start.Bare {
		s.startWithFiles()
		s.tellModel(droppedText(dropped))
	}
	// The host drops the reply to the start of a subagent that a message resumes.
	if s.Name == events.SubagentStart && s.state.find(s.Agent).data == "" {
		s.sendAhead(s.briefedNeeds())
	}
}

func (s *step) startWithFiles() {
	c := s.context
	c.startFiles = slices.Clone(s.Start.Copies)
	for _, path := range s.Start.Files {
		c.startFiles = append(c.startFiles, fsys.VersionOfText(path))
	}
	if s.Name == events.SubagentStart {
		c.inherit(s.state.open(""), s.Start.Fork)
	}
	if version := fsys.VersionOfText(s.Start.Map); version != c.ruleMap {
		c.ruleMap = version
		s.tellModel(s.Start.Map)
	}
}

// inherit gives a subagent the main conversation's start files, which the host does not read again.
// A fork gets all else that the conversation has too.
func (c *context) inherit(parent *context, fork bool) {
	c.startFiles = append(c.startFiles, parent.startFiles...)
	slices.Sort(c.startFiles)
	c.startFiles = slices.Compact(c.startFiles)
	if fork && c.ruleMap == 0 {
		parent.keepRules(func(e entry) bool { return e.status == present && !e.setAside })
		c.rules = parent.rules
		c.noticed = parent.noticed
		c.ruleMap = parent.ruleMap
	}
}

func (s *step) labels(paths []string) []string {
	var labels []string
	for _, path := range paths {
		if label := s.Start.Label(path); label != "" && !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
	}
	return labels
}
