package checks

import "rulekeeper/internal/diag"

// ScopeMissing is the one piece of advice that the hook gives, when a rule is created.
const ScopeMissing = "scope-missing"

const (
	scopeIgnored = "scope-ignored"
	scopeNever   = "scope-never"
	globUnquoted = "glob-unquoted"
)

func scopeChecks() []Check {
	return []Check{
		{
			ID: scopeIgnored, Level: diag.Error, standing: true, run: headerFaults,
			Trigger: "A rule has file patterns in its header, but Claude Code finds none and loads the rule at every start. " +
				"Not when the header says `alwaysApply: true` or a pattern means every file. A header over 32 KB is not examined.",
			Advice: "Claude Code reads only `paths:`, in a header that starts on the first line, and drops the whole header " +
				"without a word if one line of it is not valid YAML. `rulekeeper fix` repairs what has one reading. " +
				"For another tool's key, such as `globs:`, it adds `paths:` and keeps that key.",
		},
		{
			ID: scopeNever, Level: diag.Error, standing: true, run: headerFaults,
			Trigger: "A pattern cannot match as it is written: `./src/**`, backslashes as separators, curly quotes, an unescaped " +
				"`app/[id]/**` where that folder exists. A negation without effect, or a `paths:` that a second one replaces, is a warning.",
			Advice: "The rule silently stays away from the files that it was written for. Patterns are lines of a `.gitignore` " +
				"with braces, relative to the folder that holds `.claude`. `rulekeeper fix` repairs those with one right spelling.",
		},
		{
			ID: globUnquoted, Level: diag.Warning, run: headerFaults,
			Trigger: "An unquoted glob that happens to work.",
			Advice: "In YAML a value that starts with `*`, `{` or `[` is not text. One more pattern in the same style, and " +
				"Claude Code can drop the header and load the rule at every start. `rulekeeper fix` adds the quotes.",
		},
		{
			ID: "scope-dead", Level: diag.Warning, walks: true, run: scopeDead,
			Trigger: "None of a rule's patterns matches a file in the repository. One idle pattern among live ones is advice. " +
				"Not a pattern for files that git ignores, or for a submodule.",
			Advice: "Most often a folder was moved or renamed, and the rule has not loaded since. The finding suggests the nearest folder.",
		},
		{
			ID: "scope-defeated", Level: diag.Warning, run: scopeDefeated,
			Trigger: "A `CLAUDE.md` imports a scoped rule, or a scoped rule's import loads at start.",
			Advice: "An `@` import loads at start whatever `paths:` says on either side of it. Name the file without the `@`. " +
				"A file that a rule imports can also have a `paths:` of its own.",
		},
		{
			ID: ScopeMissing, Level: diag.Advice, run: scopeMissing,
			Trigger: "A rule has no scope and no comment at its top that says why.",
			Advice: "It is paid for in every conversation and every subagent. If it concerns some files only, add `paths:`. " +
				"Rules for creating files or for acting (deploy, delete) rightly stay global: say so in a comment at the top, which costs nothing.",
		},
		{
			ID: "scope-narrow", Level: diag.Advice, walks: true, run: scopeNarrow,
			Trigger: "Patterns list two or more single files while like files beside them go uncovered.",
			Advice:  "A list of files misses the next one that is created. If the rule holds for the whole kind, use a glob.",
		},
		{
			ID: "import-broken", Level: diag.Warning, run: importBroken,
			Trigger: "An import of a document that is missing, too deep or, from a project's file, outside it. " +
				"Never `@scope/package`, `@name` or a file that git ignores.",
			Advice: "Claude Code skips it without a word. An import is relative to the file that holds it, and four hops are followed.",
		},
		{
			ID: "not-loaded", Level: diag.Warning, run: notLoaded,
			Trigger: "A rule that Claude Code skips: a wrong or missing extension, a link that is broken or leads outside, over 4 MiB.",
			Advice:  "The file looks like a rule, but the model never sees it. A rule's name must end in `.md`, in lower case.",
		},
		{
			ID: "double-load", Level: diag.Warning, run: doubleLoad,
			Trigger: "The same file, most of one, or a passage of 400 characters or more, reaches one context twice, as from a nested `CLAUDE.md` " +
				"and a rule. Not when the two never load for the same file.",
			Advice: "It is paid for twice, and the copies drift apart. Keep it in the file that loads wherever it is needed.",
		},
		{
			ID: "map-drift", Level: diag.Warning, run: mapDrift,
			Trigger: "A map or read-first table in a start file misses a scoped rule, or names one that is gone. " +
				"A list of fewer than half the scoped rules is not held to be complete.",
			Advice: "A model that trusts the map does not look further. `rulekeeper map --write` keeps one that `fix`, `move` and `split` update.",
		},
	}
}
