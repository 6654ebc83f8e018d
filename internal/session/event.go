package session

import (
	"rulekeeper/internal/config"
	"rulekeeper/internal/events"
	"rulekeeper/internal/fsys"
)

// Event is a message from the host, with what the project says about it.
type Event struct {
	Name   events.Name
	Agent  string       // empty in the main conversation
	Prompt string       // identifies the user's prompt
	ID     fsys.Version // of a start or a prompt; the same for the copy that a second registration gets

	Launch   string // the project's folder; it and all else about the project are unset for an event that needs none
	Gate     config.Gate
	Turns    Turns                    // going by the settings; it is not needed once the state KnowsTurns
	Triggers *Triggers                // nil if they are as they were
	ForText  func(text string) []Need // returns the rules for the keywords in a text
	Problem  string                   // what is wrong with the configuration
	Said     events.Reply             // by the watch; the step adds to it
	CanRead  func() bool

	Start     Start      // of a SessionStart or SubagentStart
	Needs     []Need     // the rules that the call should be composed with, or that the prompt calls for
	Sightings []Sighting // what a finished call or a prompt showed of rules

	Call         string       // identifies the tool call
	Input        fsys.Version // of its tool and input
	ReadOnly     bool         // it can change nothing
	Composed     int          // the characters that the model wrote for its files
	HostAttaches bool         // the host loads the rules for its files when it runs
	Planning     bool         // it is made in plan mode
	Brief        Brief

	// Got reports whether the result that a PostToolBatch shows for a call holds what was claimed.
	Got func(Claim) bool
	// Loaded is the file of an InstructionsLoaded. Older hosts do not say which context that is about.
	Loaded       string
	NamesContext bool
}

// Triggers is what the project's rules and skills wait for, besides files.
type Triggers struct {
	Tools       []string // the tools whose calls can matter, as patterns
	HasKeywords bool
}

// Brief is a call's task for a subagent.
type Brief struct {
	AgentType string
	Keywords  string // those in its text that rules wait for
}

// Claim says that the result of a call holds some lines of a rule, or all of its text if it names none.
type Claim struct {
	Path  string
	Call  string
	Lines events.Excerpt
}

// Turns says whether the host tells the hook where a turn ends, which it does with PostToolBatch.
type Turns uint8

// What is known of Turns.
const (
	TurnsUnknown    Turns = iota
	TurnsUnreported       // the hook is not registered for it, or a turn has passed without it
	TurnsPromised         // the hook is registered for it
	turnsReported         // one has arrived
)

// Start describes a context that begins, or goes on after a pause or a compaction.
type Start struct {
	Source    string
	AgentType string
	Bare      bool           // the context gets none of the project's instructions
	Fork      bool           // it begins as a copy of the main conversation
	Files     []string       // the start files
	Copies    []fsys.Version // the Rule.Copy of each
	Map       string
	Errors    []string // sentences for the user on what is already wrong
	// Label returns the name by which the model knows the rule at a path, or "" if that is no scoped rule.
	Label func(path string) string
}

// Rule is an instruction file that loads on demand, or a skill.
type Rule struct {
	Path  string       // with its links resolved
	Name  string       // as the host came upon it
	Copy  fsys.Version // the same for the rule under a new name, or in a worktree
	Label string       // as the model is shown it
	Skill string       // the name to give the Skill tool, if the model is to fetch it that way
	Lines int
	Chars int

	// Most events need neither of these, so they are functions. Text is nil for a file that may not be quoted.
	MapLine func() string
	Text    func() string
}

// Trigger is what calls for a rule.
type Trigger struct {
	Kind    TriggerKind
	Subject string // a file as the model is shown it, or a trigger as it is written
}

// TriggerKind sorts the triggers by what the gate does about them.
type TriggerKind uint8

// The kinds of Trigger.
const (
	NewFile     TriggerKind = iota // the model composes a file that is missing or empty
	ChangedFile                    // the model composes a change to a file, or has done so
	ShownFile                      // a command has shown a file in a way for which the host loads no rule
	Call                           // a call matches a trigger under before:
	Keyword                        // a prompt or a brief holds a keyword
	Likely                         // a prompt names a file, or a tool is being loaded, for which the rule will be needed
)

// Need is a rule, and one thing that calls for it.
type Need struct {
	Rule    Rule
	Trigger Trigger
}

// Sighting is one way in which a finished call brings the model and a rule together.
type Sighting struct {
	Rule  Rule
	Kind  SightingKind
	Lines events.Excerpt // what was shown of a rule that was Opened, or Printed in part
}

// SightingKind says what became of a rule in a call.
type SightingKind uint8

// The kinds of Sighting.
const (
	Attached SightingKind = iota // the call touched a file for which the host loads the rule
	Opened                       // it touched the rule itself, which the host then never loads
	Printed                      // its output holds the rule, or some Lines of it
	Invoked                      // it used the rule as a skill
	Authored                     // the model wrote every word of the rule
)
