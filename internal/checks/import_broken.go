package checks

import (
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules"
)

var importBroken = &lint.Check{
	ID:    "import-broken",
	Level: diag.Warning,
	Summary: "An `@` import loads nothing. Its file is missing, too many imports deep or outside the project, it names " +
		"a folder, a glob or a kind of file that Claude Code does not import, its path has a space, quotes or " +
		"backslashes, or no space sets it off. `@scope/package`, `@name` and a file that git ignores are left alone.",
	Help: "Claude Code skips such an import without a word. An import names one file, relative to the file that " +
		"holds it, and a chain of imports ends after four. A space in the path needs a backslash before it.",
	Needs: lint.Text | lint.Neighbours,
	Run:   runImportBroken,
}

const proseEndings phrase.List = ".md,.mdc,.mdx,.markdown,.txt,.rst,.adoc"

func runImportBroken(p *lint.Pass) {
	misspelt := map[string][]int{}
	for _, file := range p.Selected.Files {
		if !isSample(p, file) {
			misspelt[file.Path] = reportMisspelt(p, file)
		}
	}
	var broken []rules.Skip
	var missing []string
	seen := map[[2]string]bool{}
	for _, skip := range p.Selected.Skipped {
		if skip.From == nil || !p.Selected.Has(skip.From) || isSample(p, skip.From) {
			continue
		}
		pair := [2]string{skip.From.Path, skip.Path}
		if seen[pair] || slices.Contains(misspelt[skip.From.Path], skip.Import.Offset) || !namesFile(p, skip) {
			continue
		}
		seen[pair] = true
		broken = append(broken, skip)
		if skip.Reason == rules.NotFound && p.InRepository(skip.Path) {
			missing = append(missing, skip.Path)
		}
	}
	personal := p.Hidden(missing) // Some people have such a file, and the others do without.
	for _, skip := range broken {
		if why := whyNotImported(p, skip); why != "" && !personal[skip.Path] {
			message := "@" + display.Shorten(skip.Import.Target, 200) + " " + why
			p.Report(diag.Finding{Path: skip.From.Path, Line: skip.Import.Line, Key: skip.Import.Target, Message: message})
		}
	}
}

// namesFile tells an import from a package, a person, a decorator or a placeholder.
func namesFile(p *lint.Pass, skip rules.Skip) bool {
	target := skip.Import.Target
	if _, entry := p.Resolve(skip.Path); entry.Type != fsys.Missing {
		return entry.Type == fsys.Regular
	}
	if strings.ContainsAny(target, "*<>{}$[]`") ||
		phrase.Index(target, "path/to") >= 0 || strings.Contains(target, "...") {
		return false
	}
	first, _, nested := strings.Cut(target, "/")
	switch extension := strings.ToLower(filepath.Ext(target)); {
	case (proseEndings + ",.yaml,.yml,.toml").Has(extension):
		return true
	case phrase.Among(first, ". .. ~") && extension == "" && nested && !strings.HasSuffix(target, "/"):
		return true
	case !nested:
		return extension == ".json"
	case importedType(p, skip.From, target+".md") == fsys.Regular:
		return true
	case first == "" || len(extension) < 2 || strings.Trim(extension[1:], "abcdefghijklmnopqrstuvwxyz") != "":
		return false
	}
	_, atBase := p.Resolve(filepath.Join(skip.From.Base, first))
	return importedType(p, skip.From, first) == fsys.Folder || atBase.Type == fsys.Folder
}

func whyNotImported(p *lint.Pass, skip rules.Skip) string {
	if skip.Reason == rules.NotFound {
		meant := filepath.Join(skip.From.Base, skip.Import.Target)
		if _, entry := p.Resolve(meant); meant != skip.Path && entry.Type == fsys.Regular {
			return "names no file, because an import is relative to the file that holds it, " +
				"so Claude Code loads nothing. Write @" + fsys.Relative(filepath.Dir(skip.From.Path), meant) +
				" to load it, or drop the @ to only name it."
		}
	}
	real, _ := p.Resolve(skip.Path)
	switch {
	case skip.Reason == rules.Outside && p.InRepository(real) && !skip.Import.IsAbsolute():
		return "leads outside the launch folder, so when Claude Code starts here it loads that file only " +
			"for a user who approves. Start it in the folder of this file, or make the imported one a rule."
	case skip.Reason == rules.Outside,
		skip.Reason == rules.NotFound && skip.From.Owner == rules.Team && !p.InRepository(real):
		return "leads outside the project, so Claude Code loads it only for a user who has that file and approves. " +
			"Move the file into the project, or import it from your own ~/.claude/CLAUDE.md."
	case skip.Reason == rules.NotFound:
		return "names no file, so Claude Code loads nothing and does not say so. " +
			"Correct the path, or put it in backticks if it is no import."
	case skip.Reason == rules.TooDeep:
		return "is the fifth import in a chain, and Claude Code follows four. Import it from a file higher up."
	case skip.Reason == rules.TooLarge:
		return "is over 4 MiB, so Claude Code skips it. Drop the @ and tell the model to search it."
	case skip.Reason == rules.WrongExtension && proseEndings.Has(strings.ToLower(filepath.Ext(skip.Path))):
		return "has an extension that Claude Code does not import. Rename it to end in .md."
	case skip.Reason == rules.WrongExtension && !strings.ContainsRune(p.TextAt(skip.Path), 0):
		return "has an extension that Claude Code does not import. Drop the @, and say when to read it."
	}
	return ""
}
