package shell

import (
	"slices"
	"strings"
)

// unnamed stands for a folder whose name is not known.
const unnamed = "\x01"

// AnalyzeFinished is Analyze for a command of which only the folder that it ended in is known. That is the cwd of
// PostToolUse, whereas PreToolUse and PostToolUseFailure give the folder that it starts in. It undoes the command's
// cd, and leaves out the paths that depend on what cannot be undone.
func AnalyzeFinished(command, end, home string) Effects {
	if !strings.Contains(command, "cd") && !strings.Contains(command, "pushd") && !strings.Contains(command, "popd") {
		return Analyze(command, end, home)
	}
	style := styleOf(end)
	effects, _ := analyze(command, style, startDir(command, style, style.resolve("", end), home), home)
	unknown := func(path string) bool { return strings.Contains(path, unnamed) }
	effects.Writes = slices.DeleteFunc(effects.Writes, func(w Write) bool { return unknown(w.Path) })
	effects.Reads = slices.DeleteFunc(effects.Reads, func(r Read) bool { return unknown(r.Path) })
	effects.Removes = slices.DeleteFunc(effects.Removes, unknown)
	return effects
}

// startDir follows the command from a made-up folder, to learn how far up it goes and which way down.
func startDir(command string, style pathStyle, end, home string) string {
	const levels = 16
	root := ""
	if style.windows {
		root = "C:"
	}
	_, reached := analyze(command, style, root+strings.Repeat("/"+unnamed, levels), home)
	kept := strings.Count(reached, unnamed)
	down := reached[strings.LastIndex(reached, unnamed)+1:]
	shared, ok := strings.CutSuffix(end, down)
	if kept == 0 || kept > levels || !ok {
		shared, kept = root, 0
	}
	return style.resolve("", shared+strings.Repeat("/"+unnamed, levels-kept)+"/")
}
