package trigger

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"rulekeeper/internal/phrase"
)

// hostTools are the tools that the host has, or had in the oldest version that is tested.
const hostTools = "Agent AskUserQuestion Bash CronCreate CronDelete CronList Edit EnterPlanMode EnterWorktree " +
	"ExitPlanMode ExitWorktree Glob Grep LSP ListAgents ListMcpResourcesTool Monitor MultiEdit NotebookEdit " +
	"PowerShell PushNotification Read ReadMcpResourceTool RemoteTrigger ReportFindings ScheduleWakeup SendMessage " +
	"Skill Task TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate TodoWrite ToolSearch WebFetch WebSearch " +
	"Workflow Write"

// Fault says why a trigger under before: never fires, and how it was most likely meant. Both are empty for a sound one.
func Fault(written string) (cause, better string) {
	tool, argument, ok := parse(written)
	name := strings.TrimSpace(tool)
	isKnown := func(known string) bool { return matchStars(name, known) }
	holds := func(operators ...string) bool {
		isBare := func(operator string) bool {
			before, _, found := strings.Cut(argument, operator)
			return found && strings.Count(before, `"`)%2 == 0 && strings.Count(before, "'")%2 == 0
		}
		return runsCommand(tool) && slices.ContainsFunc(operators, isBare)
	}
	parts := Split([]string{written}, " ;|")
	switch {
	case len(parts) > 1 && !slices.ContainsFunc(parts, isFaulty):
		return "lacks a comma between its calls", strings.Join(parts, ", ")
	case !strings.Contains(written, "(") && strings.Contains(written, " "):
		return "is a command without its tool", "Bash(" + strings.TrimSuffix(written, " *") + " *)"
	case strings.Contains(tool, ".*"):
		return "is a regular expression", strings.ReplaceAll(tool, ".*", "*") + written[len(tool):]
	case !ok && argument == "":
		return "is not Tool or Tool(pattern)", name
	case !ok:
		return "is not Tool or Tool(pattern)", name + "(" + argument + ")"
	case holds("&&", "||", " | ", "; "):
		last := argument[strings.LastIndexAny(strings.ReplaceAll(argument, ">&", ">>"), "&|;")+1:]
		return "joins commands, which are matched one by one", tool + "(" + strings.TrimSpace(last) + ")"
	case holds(" > ", " >> ", " 2>"):
		command, _, _ := strings.Cut(argument, ">")
		return "has a redirection, which is no part of a command", tool + "(" + strings.TrimRight(command, " 2") + ")"
	case strings.HasPrefix(name, "mcp__"), strings.HasPrefix(name, "*"),
		slices.ContainsFunc(strings.Fields(hostTools), isKnown):
		return "", ""
	case strings.HasPrefix(strings.ToLower(name), "mcp"):
		return "names no known tool", "mcp__SERVER__TOOL"
	case phrase.Among(strings.ToLower(name), "shell sh zsh cmd command exec run terminal"):
		return "names no known tool", "Bash" + written[len(tool):]
	}
	distance := func(known string) int {
		return levenshtein.ComputeDistance(strings.ToLower(name[:min(len(name), 40)]), strings.ToLower(known))
	}
	nearest := slices.MinFunc(strings.Fields(hostTools), func(a, b string) int { return distance(a) - distance(b) })
	if distance(nearest) > 2 && name == strings.ToLower(name) && name == written {
		return "names no known tool", "Bash(" + name + " *)"
	}
	return "names no known tool", nearest + written[len(tool):]
}

func isFaulty(written string) bool {
	cause, _ := Fault(written)
	return cause != ""
}
