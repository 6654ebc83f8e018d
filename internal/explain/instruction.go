package explain

import (
	"fmt"
	"path/filepath"
	"slices"

	"rulekeeper/internal/checks/headers"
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
}

// Pattern is one of a rule's patterns, with the number of files that load the rule through it.
type Pattern struct {
	Pattern string `json:"pattern"`
	Files   int    `json:"files"`
}

const onDemand = "on-demand"

// instruction gives nil for an ordinary file.
func (e *Explainer) instruction(path string) (*Instruction, error) {
	found := &Instruction{When: "never", Patterns: []Pattern{}, Covers: []string{}, Faults: []string{}}
	file := e.Find(path)
	home, named := rules.HomeOf(path)
	if file == nil && !named {
		file = e.nestedImport(path)
	}
	if file != nil {
		found.When, found.Why, found.Tokens = "start", when(e.Project, file), file.Tokens
		for _, fault := range headers.Faults(e.Project, file) {
			if fault.Effect != headers.Unquoted {
				found.Faults = append(found.Faults, fmt.Sprintf("Line %d: %s. %s", fault.Line, fault.Cause, fault.Remedy))
			}
		}
		if file.AtStart {
			return found, nil
		}
		found.When = onDemand
		return found, e.cover(found, file)
	}
	if skill := e.SkillAt(path); skill != nil {
		found.When, found.Why, found.Tokens = "on-use", whenUsed(skill), skill.Tokens
		return found, nil
	}
	for _, skip := range e.Skipped {
		if rest, beneath := fsys.Within(skip.Path, path); beneath && (rest == "" || skip.From == nil) {
			found.Why = whySkipped(e.Project, skip)
			return found, nil
		}
	}
	if _, entry := e.Resolve(path); !named || entry.Type == fsys.Missing {
		return nil, nil
	}
	found.Why = whyUnseen(e.Project, path, home)
	return found, nil
}

// nestedImport finds a file that the instructions of a folder around it import.
func (e *Explainer) nestedImport(path string) *rules.File {
	real, _ := e.Resolve(path)
	for dir := filepath.Dir(path); ; dir = filepath.Dir(dir) {
		if rest, inside := fsys.Within(e.Launch, dir); !inside || rest == "" {
			return nil
		}
		nested := e.Nested(dir)
		if at := slices.IndexFunc(nested, func(file *rules.File) bool { return file.Path == real }); at >= 0 {
			return nested[at]
		}
	}
}

func (e *Explainer) cover(found *Instruction, file *rules.File) error {
	names, err := e.Files()
	through := map[string]int{}
	for _, path := range e.candidates(file, names) {
		pattern, covered := file.Covers(path)
		if _, inside := fsys.Within(e.Launch, path); covered && inside && path != file.Path {
			found.Covers = append(found.Covers, e.Show(path))
			through[pattern]++
		}
	}
	if file.Scoped {
		for _, pattern := range file.Written {
			found.Patterns = append(found.Patterns, Pattern{pattern, through[pattern]})
		}
	}
	return err
}

// candidates gives sorted, absolute paths, among them all that a file covers.
func (e *Explainer) candidates(file *rules.File, names []string) []string {
	if !e.InRepository(file.Base) { // a list cannot try the patterns of a folder above its root
		paths := make([]string, len(names))
		for i, name := range names {
			paths[i] = filepath.Join(e.Root, name)
		}
		return paths
	}
	if e.list == nil {
		e.list = rules.NewFileList(e.Root, names)
	}
	return slices.Compact(slices.Sorted(e.list.Covered(file)))
}
