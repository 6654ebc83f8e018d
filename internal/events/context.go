package events

import (
	"math"
	"strconv"
	"strings"
)

// NoHooks is the text of a settings file that turns off every hook, except those of a managed policy.
const NoHooks = `{"disableAllHooks": true}`

// ContextCommand is the name of the host's command that shows a start. A skill or command of that name replaces it.
const ContextCommand = "context"

// ContextLaunch returns the arguments and further variables with which the host prints /context, starts no MCP server
// and keeps no transcript. It reads NoHooks from the file settings, and logs to the file log.
func ContextLaunch(settings, log string) (args, env []string) {
	args = []string{
		"-p", "/" + ContextCommand, "--no-session-persistence", "--strict-mcp-config",
		"--settings", settings, "--debug-file", log,
		"--max-turns", "1", // should the prompt reach the model after all
	}
	return args, []string{"CLAUDE_CODE_DEBUG_LOG_LEVEL=debug"}
}

// Context is what /context says about a start.
type Context struct {
	Model   string
	Total   Rounded // all that the first request holds
	Reserve Rounded // kept free for compaction; zero if it is not listed
	Files   []ContextFile
	// Counted says that the numbers are the API's. When it cannot be asked, the host still succeeds:
	// 2.1.145 prints zeros, and 2.1.358 prints guesses, which it admits only in its log.
	Counted bool
}

// ContextFile is one instruction file of a start.
type ContextFile struct {
	Path   string
	Tokens Rounded
}

// Rounded is a count that may be off by Slack either way, as 1.2k is by 50.
type Rounded struct{ Value, Slack int }

// ParseContext reads the output of a ContextLaunch, and its log. It reports whether the output is that of /context.
func ParseContext(output, log string) (Context, bool) {
	var context Context
	var section string
	var hasTotal, hasPrompt bool
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		if title, ok := strings.CutPrefix(line, "### "); ok {
			section = strings.ToLower(title)
		} else if model, ok := strings.CutPrefix(line, "**Model:** "); ok {
			context.Model = model
		} else if share, ok := strings.CutPrefix(line, "**Tokens:** "); ok {
			total, _, _ := strings.Cut(share, "/")
			context.Total, hasTotal = parseRounded(total)
		}
		first, middle, last := cells(line)
		if tokens, ok := parseRounded(last); ok && section == "memory files" {
			context.Files = append(context.Files, ContextFile{Path: middle, Tokens: tokens})
		} else if tokens, ok := parseRounded(middle); ok && strings.HasSuffix(section, "category") {
			hasPrompt = hasPrompt || first == "System prompt" && tokens.Value > 0
			if strings.HasSuffix(first, " buffer") {
				context.Reserve = tokens
			}
		}
	}
	context.Counted = hasPrompt && !strings.Contains(log, "estimating locally (0 tools)")
	for _, file := range context.Files {
		context.Counted = context.Counted && file.Tokens.Value > 0
	}
	return context, hasTotal
}

// cells splits a row of three cells. The host does not escape a | in the middle one.
func cells(line string) (first, middle, last string) {
	row, ok := strings.CutPrefix(strings.TrimSuffix(line, " |"), "| ")
	first, rest, _ := strings.Cut(row, " | ")
	if end := strings.LastIndex(rest, " | "); ok && end >= 0 {
		return first, rest[:end], rest[end+len(" | "):]
	}
	return "", "", ""
}

// parseRounded reads 361, 1.2k or 1m. The host rounds to one decimal, and drops it if it is zero.
func parseRounded(text string) (Rounded, bool) {
	text = strings.TrimSpace(text)
	digits := strings.TrimRight(text, "km")
	unit := map[string]int{"": 1, "k": 1_000, "m": 1_000_000}[text[len(digits):]]
	number, err := strconv.ParseFloat(digits, 64)
	isNumber := err == nil && unit > 0 && strings.Trim(digits, "0123456789.") == ""
	return Rounded{Value: int(math.Round(number * float64(unit))), Slack: unit / 20}, isNumber
}
