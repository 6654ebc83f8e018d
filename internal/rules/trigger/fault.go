package trigger

import (
	"slices"
	"strings"

	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules/pattern"
)

// hostTools are the tools that the host has, or had in the oldest version that is tested.
const hostTools = "Agent AskUserQuestion Bash CronCreate CronDelete CronList Edit EnterPlanMode EnterWorktree " +
	"ExitPlanMode ExitWorktree Glob Grep LSP ListAgents ListMcpResourcesTool Monitor MultiEdit NotebookEdit " +
	"PowerShell PushNotification Read ReadMcpResourceTool RemoteTrigger ReportFindings ScheduleWakeup SendMessage " +
	"Skill Task TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate TodoWrite ToolSearch WebFetch WebSearch " +
	"Workflow Write"

// Fault says why a trigger under before: never fires, and how it was most likely meant. Both are empty for a sound one.
// A negation has a cause but no better spelling.
func Fault(written string) (cause, better string) {
	tool, argument, ok := parse(written)
	name := strings.TrimSpace(tool)
	isKnown := func(known string) bool { return matchStars(name, known) }
	parts := Split([]string{written}, " ;|")
	switch {
	case strings.HasPrefix(written, "!"), strings.Contains(written, ")") && !strings.Contains(written, "("):
		return "is a negation or a part of one", "" // YAML takes an unquoted !Bash(git for a tag.
	case len(parts) > 1 && !slices.ContainsFunc(parts, IsFaulty):
		return "lacks a comma between its calls", strings.Join(parts, ", ")
	case !strings.Contains(written, "(") && strings.Contains(written, " "):
		return "is a command without its tool", "Bash(" + strings.TrimSuffix(written, " *") + " *)"
	case strings.Contains(tool, ".*"):
		return "is a regular expression", strings.ReplaceAll(tool, ".*", "*") + written[len(tool):]
	case !ok && argument == "":
		return "is not Tool or Tool(pattern)", name
	case !ok:
		return "is not Tool or Tool(pattern)", name + "(" + argument + ")"
	case runsCommand(tool):
		return commandFault(tool, argument)
	case phrase.Among(tool, "Skill Agent Task WebFetch") && isList(argument):
		return "holds several patterns", callsOf(tool, Split([]string{argument}, ",|")...)
	case (writesFile(tool) || tool == "Read") && hasBackslashes(argument):
		return "has backslashes, which are no separators", callsOf(tool, strings.ReplaceAll(argument, `\`, "/"))
	case strings.HasPrefix(name, "mcp__") && strings.ContainsAny(name, ":/."):
		return "names no known tool", "mcp__SERVER__TOOL"
	case strings.HasPrefix(name, "mcp__"), strings.HasPrefix(name, "*"),
		slices.ContainsFunc(strings.Fields(hostTools), isKnown):
		return "", ""
	case strings.HasPrefix(strings.ToLower(name), "mcp"):
		return "names no known tool", "mcp__SERVER__TOOL"
	case phrase.Among(strings.ToLower(name), "shell sh zsh cmd command exec run terminal"):
		return "names no known tool", "Bash" + written[len(tool):]
	}
	nearest := phrase.Nearest(name, strings.Fields(hostTools))
	if phrase.Distance(name, nearest) > 2 && name == strings.ToLower(name) && name == written {
		return "names no known tool", "Bash(" + name + " *)"
	}
	return "names no known tool", nearest + written[len(tool):]
}

func callsOf(tool string, globs ...string) string {
	for i, one := range globs {
		globs[i] = tool + "(" + strings.TrimSpace(one) + ")"
	}
	return strings.Join(globs, ", ")
}

// isList reports whether an argument is several names. The value of a named input, such as a prompt, may hold commas.
func isList(argument string) bool {
	items := Split([]string{argument}, ",|")
	return len(items) > 1 && !slices.ContainsFunc(items, func(item string) bool {
		return strings.ContainsAny(strings.TrimPrefix(item, "domain:"), ":/ ")
	})
}

// hasBackslashes reports whether a path is written as on Windows. Before a mark, a backslash is an escape.
func hasBackslashes(glob string) bool {
	_, after, found := strings.Cut(glob, `\`)
	return found && !strings.Contains(glob, "/") && !strings.HasPrefix(glob, textInput+":") &&
		strings.IndexAny(after, "[]() !#{}?") != 0
}

// commandFault is Fault for the pattern of a command.
func commandFault(tool, glob string) (cause, better string) {
	holds := func(marks ...string) bool {
		return slices.ContainsFunc(marks, func(mark string) bool {
			before, _, found := strings.Cut(glob, mark)
			return found && strings.Count(before, `"`)%2 == 0 && strings.Count(before, "'")%2 == 0
		})
	}
	calls := func(globs ...string) string { return callsOf(tool, globs...) }
	braced := strings.NewReplacer("(", "{", "|", ",", ")", "}").Replace(glob)
	choices := pattern.ExpandBraces(braced, new(pattern.NewBraceRoom()))
	program, _, _ := strings.Cut(glob, " ")
	head := strings.TrimRight(glob, " :.*$")
	switch tail := glob[len(head):]; {
	case holds("&&", "||", " | "), holds("; ") && !isInArgument(glob, "; "):
		return "joins commands, which are matched one by one",
			calls(glob[strings.LastIndexAny(strings.ReplaceAll(glob, ">&", ">>"), "&|;")+1:])
	case holds(" > ", " >> ", " 2>"):
		command, _, _ := strings.Cut(glob, ">")
		return "has a redirection, which is no part of a command", calls(strings.TrimRight(command, " 2"))
	case holds("*, ") && !isInArgument(glob, "*, "), holds("*|", ","+program+" ", ", "+program+" ", "|"+program+" "):
		return "holds several patterns", calls(Split([]string{glob}, ",|")...)
	case (holds("{") || holds("(") && holds("|")) && len(choices) > 1:
		return "holds several patterns", calls(choices...)
	case holds("|") && !holds(`\|`):
		return "holds several patterns", calls(alternatives(glob)...)
	case glob[0] == '^', tail == ".*" && phrase.Among(strings.Fields(glob)[0], "git gh npm docker"):
		return "is a regular expression", calls(strings.TrimPrefix(head, "^") + " *")
	case tail == ": *" && !strings.Contains(head, " -"):
		return "has a space after its colon", calls(head + " *")
	}
	return "", ""
}

// isInArgument reports whether a mark is part of the text that a glob looks for, as in "psql *BEGIN; DELETE*".
func isInArgument(glob, mark string) bool {
	before, after, _ := strings.Cut(glob+" ", mark)
	return strings.Contains(strings.ReplaceAll(before, "* ", ""), " *") && !strings.HasSuffix(before, " *") &&
		strings.HasSuffix(after, "* ") && !strings.HasSuffix(after, " * ")
}

// alternatives returns a glob for each choice in a word such as commit|push.
func alternatives(glob string) []string {
	bar := strings.IndexByte(glob, '|')
	start := strings.LastIndexByte(glob[:bar], ' ') + 1
	word, _, _ := strings.Cut(strings.TrimSuffix(glob[start:], ":*"), " ")
	globs := strings.Split(word, "|")
	for i, choice := range globs {
		globs[i] = glob[:start] + choice + glob[start+len(word):]
	}
	return globs
}

// IsFaulty reports whether a trigger has a Fault.
func IsFaulty(written string) bool {
	cause, _ := Fault(written)
	return cause != ""
}
