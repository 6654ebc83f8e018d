package hosttest

import "time"

// Script is what the user types and what the model answers.
type Script struct {
	// Prompts go to one conversation, each when the one before is answered. The default is one prompt.
	// They may be commands such as /compact and /clear.
	Prompts []string
	// Resume ends the host after each prompt, and starts it again with --continue.
	Resume bool

	// Turns answer the main conversation's requests, one each. After them the model only says that it is done.
	Turns []Turn
	// SubTurns answer the requests of subagents that were started with Agent.
	SubTurns []Turn
	// Pause is how long each answer takes. The host's transcript lags behind a model that answers at once.
	Pause time.Duration
	// OnRequest runs when a request arrives, before it is answered. Calls do not overlap.
	OnRequest func(Request)

	Args []string // further arguments for the host
	Env  []string // further NAME=value pairs
}

// Turn is one answer of the model. An empty one ends the reply to a prompt, or serves as a compaction's summary.
type Turn struct {
	Calls []Call
	// FullWindow makes the host compact after this turn. The summary uses up the next turn, which should be empty.
	FullWindow bool
}

// Call is one use of a tool.
type Call struct {
	Tool  string
	Input map[string]any
}

// Do is a turn with these calls.
func Do(calls ...Call) Turn { return Turn{Calls: calls} }

// With returns the call with one more input, such as limit or isolation.
func (c Call) With(name string, value any) Call {
	c.Input[name] = value
	return c
}

// Read reads a file.
func Read(path string) Call { return Call{"Read", map[string]any{"file_path": path}} }

// Write creates or replaces a file.
func Write(path, content string) Call {
	return Call{"Write", map[string]any{"file_path": path, "content": content}}
}

// Edit replaces text in a file.
func Edit(path, old, replacement string) Call {
	return Call{"Edit", map[string]any{"file_path": path, "old_string": old, "new_string": replacement}}
}

// Bash runs a shell command.
func Bash(command string) Call { return Call{"Bash", map[string]any{"command": command}} }

// subagentPrompt tells the model's server which conversation a request belongs to.
const subagentPrompt = "Play the subagent's turns."

// Agent starts a subagent of a kind such as general-purpose or Explore, and waits while it plays Script.SubTurns.
func Agent(kind string) Call {
	return Call{"Agent", map[string]any{
		"subagent_type": kind, "description": "Scripted work", "prompt": subagentPrompt, "run_in_background": false,
	}}
}
