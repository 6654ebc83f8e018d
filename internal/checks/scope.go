package checks

import "rulekeeper/internal/config"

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
			ID: scopeIgnored, Level: config.Error, standing: true, run: headerFaults,
			Trigger: "A rule has file patterns in its header, but Claude Code finds none and loads the rule at every start. " +
				"Not when the header says `alwaysApply: true` or a pattern means every file.",
			Advice: "Claude Code reads only `paths:`, in a header that starts on the first line, and drops the whole header " +
				"without a word if one line of it is not valid YAML. `rulekeeper fix` repairs what has one reading. " +
				"For another tool's key, such as `globs:`, it adds `paths:` and keeps that key.",
		},
		{
			ID: scopeNever, Level: config.Error, standing: true, run: headerFaults,
			Trigger: "A pattern cannot match as it is written: `./src/**`, backslashes as separators, curly quotes, an unescaped " +
				"`app/[id]/**` where that folder exists. A negation without effect, or a `paths:` that a second one replaces, is a warning.",
			Advice: "The rule silently stays away from the files that it was written for. Patterns are lines of a `.gitignore` " +
				"with braces, relative to the folder that holds `.claude`. `rulekeeper fix` repairs those with one right spelling.",
		},
		{
			ID: globUnquoted, Level: config.Warning, run: headerFaults,
			Trigger: "An unquoted glob that happens to work.",
			Advice: "In YAML a value that starts with `*`, `{` or `[` is not text. One more pattern in the same style, and " +
				"Claude Code can drop the header and load the rule at every start. `rulekeeper fix` adds the quotes.",
		},
		{
			ID: ScopeMissing, Level: config.Advice, run: scopeMissing,
			Trigger: "A rule has no scope and no comment at its top that says why.",
			Advice: "It is paid for in every conversation and every subagent. If it concerns some files only, add `paths:`. " +
				"Rules for creating files or for acting (deploy, delete) rightly stay global: say so in a comment at the top, which costs nothing.",
		},
	}
}
