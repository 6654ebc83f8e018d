// Package events is Claude Code's hook protocol: its events, the replies it accepts and the transcripts it keeps.
package events

// Name identifies a hook event.
type Name string

// The events that rulekeeper acts on.
const (
	SessionStart       Name = "SessionStart"
	SubagentStart      Name = "SubagentStart"
	UserPromptSubmit   Name = "UserPromptSubmit"
	PreToolUse         Name = "PreToolUse"
	PostToolUse        Name = "PostToolUse"
	PostToolUseFailure Name = "PostToolUseFailure"
	PostToolBatch      Name = "PostToolBatch"
	InstructionsLoaded Name = "InstructionsLoaded"
)

// Registration is one entry in the host's settings. An empty matcher stands for every tool or source.
type Registration struct {
	Event   Name
	Matcher string
}

// Registrations lists what the hook should be registered for.
func Registrations() []Registration {
	return []Registration{
		{Event: SessionStart},
		{Event: SubagentStart},
		{Event: UserPromptSubmit},
		{Event: PreToolUse},
		{Event: PostToolUse},
		{Event: PostToolUseFailure},
		{Event: PostToolBatch},
		{Event: InstructionsLoaded, Matcher: "path_glob_match|nested_traversal"},
	}
}
