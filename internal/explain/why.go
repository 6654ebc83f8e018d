package explain

import (
	"fmt"
	"path/filepath"
	"strings"

	"rulekeeper/internal/checks/headers"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/rules"
)

// when says in a sentence when an instruction file loads.
func when(project *rules.Project, file *rules.File) string {
	base := "the launch folder"
	if file.Base != project.Launch {
		base = project.Show(file.Base) + "/"
	}
	switch {
	case file.OnRequest():
		return "It is on request: nothing loads it, and the map tells the model when to read it."
	case file.NamesOnlyItself():
		return "It names only itself under paths:, so no other file loads it."
	case file.Scoped:
		return "It loads with the first file that matches one of its patterns, which are relative to " + base + "."
	case !file.AtStart:
		return "It loads with the first file beneath " + base + "."
	case file.ImportedBy != nil && file.ImportedBy.Scoped:
		return "It loads at every start, because " + project.Show(file.ImportedBy.Path) +
			" imports it: a rule's paths: do not hold for its imports."
	case file.ImportedBy != nil:
		return "It loads at every start, because " + project.Show(file.ImportedBy.Path) + " imports it."
	case headers.IgnoresScope(project, file):
		return "It loads at every start, because Claude Code ignores the patterns in its header."
	}
	return "It loads at every start (" + project.Why(file) + ")."
}

func whenUsed(skill *rules.Skill) string {
	switch {
	case skill.Status == rules.TurnedOff:
		return "It never loads: the settings turn it off."
	case skill.Status == rules.Replaced:
		return "It never loads: another one named " + skill.Name + " takes its place."
	case skill.Kind == rules.Agent:
		return "It is the prompt of the agent " + skill.Name + ", and loads when that agent starts."
	case skill.Status == rules.WaitsForPath:
		return "The model does not know of it, and cannot use it, until it reads or writes a file that matches " +
			strings.Join(skill.Written, ", ") + ". Even then its body loads only when /" + skill.Name + " is used."
	case skill.Status == rules.InSubfolder:
		return "The model does not know of it until it reads or writes a file in its part of the project. " +
			"Even then its body loads only when /" + skill.Name + " is used."
	case skill.Status == rules.ManualOnly:
		return "It is not listed at start. Its body loads when you type /" + skill.Name + "."
	case skill.Status == rules.NameOnly:
		return "Only its name is listed at start. Its body loads when /" + skill.Name + " is used."
	}
	return "Its name and description are listed at start. Its body loads when /" + skill.Name + " is used."
}

func whySkipped(project *rules.Project, skip rules.Skip) string {
	cause := map[rules.Reason]string{
		rules.NotFound:       "it is missing, or a link that leads to no file",
		rules.WrongExtension: "a rule's name must end in .md, in lower case",
		rules.Outside:        "it lies, or links to something, outside the launch folder",
		rules.TooLarge:       fmt.Sprintf("it is larger than %d MiB", rules.MaxFileSize>>20),
		rules.TooDeep:        "imports are followed four hops deep, and no further",
		rules.Unreadable:     "it cannot be read",
		rules.Excluded:       skip.By + " turns it off",
	}[skip.Reason]
	if skip.From == nil {
		return "Claude Code skips it: " + cause + "."
	}
	if skip.Reason == rules.WrongExtension {
		cause = "its extension is not that of a text file"
	}
	return project.Show(skip.From.Path) + " imports it, but Claude Code skips it: " + cause + "."
}

// whyUnseen is for a file with the name of an instruction file that the host neither loads nor skips for a fault.
func (e *Explainer) whyUnseen(path, home string) string {
	real, _ := e.Resolve(path)
	text, _ := e.Read(real)
	switch {
	case e.Parse(text).Chars == 0:
		return "It never loads: apart from frontmatter and comments it is empty."
	case !fsys.Holds(e.Launch, home) && !fsys.Holds(home, e.Launch):
		name, _ := fsys.Within(home, path)
		program := display.Program(filepath.ToSlash(filepath.Join(e.Dir, fsys.Relative(e.Launch, home))))
		return "It does not load for this launch folder. Try: " + program + " explain " + display.PathWord(name)
	case filepath.Base(path) == "AGENTS.md" && e.AgentsOffBy(home) != nil:
		return "It does not load: Claude Code reads AGENTS.md only in a project, and a folder, without a CLAUDE.md, and " +
			e.Show(e.AgentsOffBy(home).Name) + " counts as one. A line @AGENTS.md in " +
			e.Show(filepath.Join(filepath.Dir(path), "CLAUDE.md")) + " imports it."
	}
	return "It does not load for this launch folder: another checkout's or another file's copy stands for it."
}
