// Package checks finds what is wrong with a project's instructions. Each check is one file, named after its id, and
// one line in All. Package lint runs them.
package checks

import (
	"rulekeeper/internal/config"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/rules"
)

// All returns the checks in the order of the reference. They start in it too, so those that wait for git stand early.
func All() lint.List {
	return lint.List{
		scopeIgnored,
		scopeNever,
		globUnquoted,
		scopeDead,
		scopeDefeated,
		scopeMissing,
		scopeNarrow,
		importBroken,
		stalePath,
		staleCommand,
		notLoaded,
		agentsOff,
		skillHeader,
		skillList,
		triggerBroken,
		triggerAtStart,
		triggerBroad,
		doubleLoad,
		mapDrift,
		budgetStart,
		startGrowth,
		budgetFile,
		budgetNear,
		budgetSkill,
		truncated,
		recordInRule,
		growthDuty,
		readWhole,
		headingGlued,
		headingDuplicate,
		fenceUnclosed,
		keyMissing,
		keyOrphan,
		argumentRepeated,
		agentPreload,
		parallelUnbounded,
		outputUnbounded,
		inventoryGuard,
		topicGuard,
		structureGuard,
		sourceLinesGuard,
		suppression,
	}
}

// IDs returns the ids of All.
func IDs() []string { return All().IDs() }

// On returns the runner of All on a project.
func On(project *rules.Project, settings config.Config) lint.Runner {
	return lint.Runner{Checks: All(), Project: project, Config: settings}
}

// Concerns reports whether a check may have something to say about the file at an absolute path.
func Concerns(project *rules.Project, settings config.Config, path string) bool {
	name, inside := fsys.Within(project.Root, path)
	return inside && (isGuarded(&settings, name) || looksLikeInstructions(name) || isSettings(name)) ||
		project.Find(path) != nil || project.SkillAt(path) != nil || isOwnAgent(project, path)
}
