// Package explain says which instructions load for a file, and when an instruction file loads.
package explain

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/events"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/order"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/trigger"
)

// Answer is what explain finds for all its targets.
type Answer struct {
	Targets []Target `json:"targets"`
	Start   int      `json:"start_tokens"`
	Tokens  int      `json:"tokens"` // what touching all the targets adds; each file loads once
}

// Question is a path, a call or a prompt. A path is absolute, and a folder's may end in a separator.
type Question struct {
	Kind Kind
	Text string
}

// Kind says what a Question is about.
type Kind string

// The kinds of Question.
const (
	Path   Kind = "path"
	Call   Kind = "call"
	Prompt Kind = "prompt"
)

// Target is the answer to one Question.
type Target struct {
	Kind        Kind         `json:"kind"`
	Path        string       `json:"path"` // or the call or the prompt
	Exists      bool         `json:"exists"`
	Folder      bool         `json:"folder"`
	Outside     bool         `json:"outside"` // of the launch folder, where nothing loads on demand
	Tokens      int          `json:"tokens"`
	Loads       []Load       `json:"loads"`
	Instruction *Instruction `json:"instruction,omitempty"`

	doubt string // This says that a call may be mistyped.
}

// Load is a file that touching a target adds.
type Load struct {
	Path    string `json:"path"`
	Tokens  int    `json:"tokens"`
	Pattern string `json:"pattern"`         // or the trigger; empty for a nested file, which needs none
	Files   int    `json:"files,omitempty"` // how many of a folder's files load it
	Cut     bool   `json:"cut"`             // too long to be sent whole with a 200k window

	lead string // This stands before a trigger.
}

// Explainer answers for one project.
type Explainer struct {
	*rules.Project
	// Dir is the launch folder as the user named it.
	Dir string
	// Files lists the repository's files, relative to Root. It is called only when a target needs them.
	Files func() ([]string, error)
}

// Explain answers the questions in their order.
func (e *Explainer) Explain(questions []Question) (Answer, error) {
	answer := Answer{Start: e.StartTokens()}
	counted := map[string]bool{}
	for _, question := range questions {
		target, err := e.target(question)
		if err != nil {
			return Answer{}, err
		}
		order.Sort(target.Loads, func(a, b Load) int { return cmp.Or(b.Tokens-a.Tokens, cmp.Compare(a.Path, b.Path)) })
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

func (e *Explainer) target(question Question) (Target, error) {
	target := Target{Kind: question.Kind, Path: question.Text}
	switch question.Kind {
	case Prompt:
		paths := slices.Sorted(maps.Keys(maps.Collect(e.PathsIn(question.Text))))
		target.Loads = e.loads("keyword ", e.LoadsForPrompt(question.Text), paths...)
		for _, load := range e.loads("before ", e.LoadsForSkill(events.TypedSkill(question.Text))) {
			if !slices.ContainsFunc(target.Loads, func(other Load) bool { return other.Path == load.Path }) {
				target.Loads = append(target.Loads, load)
			}
		}
	case Call:
		call, err := trigger.ParseCall(question.Text, e.Launch, e.Home)
		if err != nil {
			return target, err
		}
		target.Loads = e.loads("before ", e.LoadsForCall(call), call.Paths()...)
		if cause, better := trigger.Fault(call.Tool); cause != "" {
			target.doubt = fmt.Sprintf("%s %s.", call.Tool, cause)
			if better != "" {
				target.doubt += " Did you mean " + better + "?"
			}
		}
	case Path:
		return e.pathTarget(question.Text)
	}
	return target, nil
}

// loads returns what some triggers and some paths bring in, each file once. The lead names the kind of trigger.
func (e *Explainer) loads(lead string, fired []rules.Triggered, paths ...string) []Load {
	found := map[string]Load{}
	for _, path := range slices.Backward(paths) {
		for _, match := range e.LoadsFor(path) {
			found[match.Path] = e.load(match)
		}
	}
	for _, one := range fired {
		found[one.Path] = Load{Path: e.Show(one.Path), Tokens: one.Tokens, Pattern: one.Trigger, lead: lead}
	}
	return slices.Collect(maps.Values(found))
}

func (e *Explainer) pathTarget(written string) (target Target, err error) {
	path := filepath.Clean(written)
	real, entry := e.Resolve(path)
	inside := fsys.Holds(e.Launch, path) && fsys.Holds(e.Launch, real)
	target = Target{Kind: Path, Path: e.Show(path), Exists: entry.Type != fsys.Missing, Outside: !inside}
	if path == e.Launch {
		target.Path = "."
	}
	target.Folder = entry.Type == fsys.Folder || !target.Exists && strings.HasSuffix(written, fsys.Separator)
	if target.Folder {
		target.Loads, err = e.folderLoads(path, real)
		target.Outside = target.Outside && len(target.Loads) == 0 // A folder above holds the launch folder too.
		return target, err
	}
	target.Loads = e.loads("", nil, path)
	target.Instruction, err = e.instruction(path)
	return target, err
}

func (e *Explainer) load(match rules.Match) Load {
	cut := match.Chars > rules.CutAt200k
	return Load{Path: e.Show(match.Path), Tokens: match.Tokens, Pattern: match.Pattern, Cut: cut}
}
