package explain

import (
	"fmt"
	"path/filepath"
	"slices"

	"rulekeeper/internal/checks"
	"rulekeeper/internal/checks/headers"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
)

// Instruction describes a target that is itself a rule, a CLAUDE.md, an import, a skill or an agent.
type Instruction struct {
	When     string    `json:"when"` // start, on-demand, on-use or never
	Why      string    `json:"why"`
	Tokens   int       `json:"tokens"`
	Patterns []Pattern `json:"patterns"`
	Covers   []string  `json:"covers"` // the repository's files that load it on demand
	Faults   []string  `json:"faults"` // where its header does not do what it says
	Before   []string  `json:"before"`
	Keywords []string  `json:"keywords"`

	coversNothing bool // This is so although it is meant to cover files.
}

// Pattern is one of a rule's patterns, with the number of files that load the rule through it.
type Pattern struct {
	Pattern string `json:"pattern"`
	Files   int    `json:"files"`
}

// instruction returns nil for an ordinary file.
func (e *Explainer) instruction(path string) (*Instruction, error) {
	real, entry := e.Resolve(path)
	if file := e.FindAround(path); file != nil {
		found := &Instruction{When: "start", Why: when(e.Project, file), Tokens: file.Tokens}
		for _, fault := range headers.Lint(e.Project, file) {
			if fault.Check != headers.GlobUnquoted {
				found.add(fault)
			}
		}
		e.addTriggers(found, real, file.Document, false)
		if file.AtStart {
			return found, nil
		}
		found.When = "on-demand"
		if file.NamesOnlyItself() {
			return found, nil
		}
		return found, e.cover(found, file)
	}
	if skill := e.SkillAt(path); skill != nil {
		known := e.Skills() // Only these show that another takes its place.
		if at := slices.IndexFunc(known, func(other *rules.Skill) bool { return other.Path == real }); at >= 0 {
			skill = known[at]
		}
		found := &Instruction{When: "on-use", Why: whenUsed(skill), Tokens: skill.Tokens}
		if skill.Status >= rules.TurnedOff {
			found.When = "never"
		}
		e.addTriggers(found, real, skill.Document, true)
		return found, nil
	}
	if skip, ok := e.SkipOf(path); ok {
		return &Instruction{When: "never", Why: whySkipped(e.Project, skip)}, nil
	}
	if home, named := rules.HomeOf(path); named && entry.Type != fsys.Missing {
		return &Instruction{When: "never", Why: e.whyUnseen(path, home)}, nil
	}
	return nil, nil
}

func (e *Explainer) addTriggers(found *Instruction, path string, document *rules.Document, isSkill bool) {
	triggers := document.Triggers
	if triggers.Empty() {
		return
	}
	found.Before = triggers.Before
	found.Keywords = triggers.Keywords
	if slices.ContainsFunc(e.WithTriggers(), func(one rules.Triggered) bool { return one.Path == path }) {
		found.Why += " The hook brings it in " + triggers.Describe() + "."
	} else {
		found.add(diag.Finding{Message: "Its triggers have no effect: they hold only for a skill in use, " +
			"and for a rule that does not load at start. In a subfolder, git must track the file itself."})
	}
	for _, fault := range checks.BrokenTriggers(path, document, isSkill) {
		found.add(fault)
	}
}

func (i *Instruction) add(fault diag.Finding) {
	if fault.Line > 0 {
		fault.Message = fmt.Sprintf("Line %d: %s", fault.Line, fault.Message)
	}
	i.Faults = append(i.Faults, fault.Message)
}

func (e *Explainer) cover(found *Instruction, file *rules.File) error {
	names, err := e.Files()
	through := map[string]int{}
	for _, name := range names {
		path := filepath.Join(e.Root, name)
		pattern, covered := file.Covers(path)
		if covered && fsys.Holds(e.Launch, path) && path != file.Path {
			found.Covers = append(found.Covers, e.Show(path))
			through[pattern]++
		}
	}
	found.coversNothing = len(found.Covers) == 0
	if file.Scoped {
		for _, pattern := range file.Written {
			found.Patterns = append(found.Patterns, Pattern{Pattern: pattern, Files: through[pattern]})
		}
	}
	return err
}
