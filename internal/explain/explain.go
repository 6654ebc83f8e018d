// Package explain says which instructions load for a file, and when an instruction file loads.
package explain

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
)

// Answer is what explain finds for all its targets.
type Answer struct {
	Targets []Target `json:"targets"`
	Start   int      `json:"start_tokens"`
	Tokens  int      `json:"tokens"` // what touching all the targets adds; each file loads once
}

// Target is a file or a folder that was asked about.
type Target struct {
	Path        string       `json:"path"`
	Exists      bool         `json:"exists"`
	Folder      bool         `json:"folder"`
	Outside     bool         `json:"outside"` // of the launch folder, where nothing loads on demand
	Tokens      int          `json:"tokens"`
	Loads       []Load       `json:"loads"`
	Instruction *Instruction `json:"instruction,omitempty"`
}

// Load is a file that touching a target adds.
type Load struct {
	Path    string `json:"path"`
	Tokens  int    `json:"tokens"`
	Pattern string `json:"pattern"`         // empty for a nested file, which needs none
	Files   int    `json:"files,omitempty"` // how many of a folder's files load it
	Cut     bool   `json:"cut"`             // too long to be sent whole with a 200k window
}

// Explainer answers for one project.
type Explainer struct {
	*rules.Project
	// Dir is the launch folder as the user named it.
	Dir string
	// Files lists the repository's files, relative to Root. It is called only when a target needs them.
	Files func() ([]string, error)
}

// Explain answers for absolute paths. One that ends in a separator is a folder, even if it does not exist yet.
func (e *Explainer) Explain(paths []string) (Answer, error) {
	answer := Answer{Start: e.StartTokens()}
	counted := map[string]bool{}
	for _, path := range paths {
		target, err := e.target(path)
		if err != nil {
			return Answer{}, err
		}
		slices.SortFunc(target.Loads, func(a, b Load) int { return cmp.Or(b.Tokens-a.Tokens, cmp.Compare(a.Path, b.Path)) })
		for _, load := range target.Loads {
			target.Tokens += load.Tokens
			if !counted[load.Path] {
				counted[load.Path] = true
				answer.Tokens += load.Tokens
			}
		}
		answer.Targets = append(answer.Targets, target)
	}
	return answer, nil
}

func (e *Explainer) target(written string) (target Target, err error) {
	path := filepath.Clean(written)
	real, entry := e.Resolve(path)
	inside := fsys.Holds(e.Launch, path) && fsys.Holds(e.Launch, real)
	target = Target{Path: e.Show(path), Exists: entry.Type != fsys.Missing, Outside: !inside}
	if path == e.Launch {
		target.Path = "."
	}
	target.Folder = entry.Type == fsys.Folder || !target.Exists && strings.HasSuffix(written, fsys.Separator)
	if target.Folder {
		target.Loads, err = e.folderLoads(path, real)
		target.Outside = target.Outside && len(target.Loads) == 0 // A folder above holds the launch folder too.
		return target, err
	}
	for _, match := range e.LoadsFor(path) {
		target.Loads = append(target.Loads, e.load(match))
	}
	target.Instruction, err = e.instruction(path)
	return target, err
}

func (e *Explainer) load(match rules.Match) Load {
	cut := match.Chars > rules.CutAt200k
	return Load{Path: e.Show(match.Path), Tokens: match.Tokens, Pattern: match.Pattern, Cut: cut}
}
