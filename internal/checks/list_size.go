package checks

import "rulekeeper/internal/diag"

// BudgetStart is about the start files as a whole. A confined run reports it on one of its own start files.
const BudgetStart = "budget-start"

const budgetNearID = "budget-near"

func sizeChecks() []Check {
	return []Check{{
		ID: BudgetStart, Level: diag.Error, standing: true, run: budgetStart,
		Trigger: "The files that load at start cost more than `budget.start`. Only files that every clone has are counted.",
		Advice: "Every conversation and almost every subagent pays for these files before its first prompt. " +
			"Give `paths:` to the rules that concern some files only, and move records to documents that are searched when needed. " +
			"`rulekeeper report` ranks the steps. A suppression may stand in any start file.",
	}, {
		ID: "budget-file", Level: diag.Error, standing: true, run: budgetFile,
		Trigger: "An instruction file costs more than `budget.file`, or is over the tokens or lines that `budget.overrides` gives it.",
		Advice: "The whole file is paid for each time it loads. `rulekeeper split FILE` proposes a place for each section, " +
			"and `rulekeeper move` takes out one. Neither loses a byte.",
	}, {
		ID: budgetNearID, Level: diag.Advice, run: budgetNear,
		Trigger: "The start total is within 10% of `budget.start`.",
		Advice:  "The next rule may fail the build of someone who has no time to make room. `rulekeeper report` ranks what to scope or move now.",
	}, {
		ID: "budget-skill", Level: diag.Warning, run: budgetSkill,
		Trigger: "The body of a skill, command or agent costs more than `budget.skill`, or than the tokens that `budget.overrides` gives it.",
		Advice: "The whole body loads each time it is used. Keep the steps in it, and move reference text and long examples " +
			"to files that it names, so that they are read only when a step needs them.",
	}, {
		ID: "truncated", Level: diag.Warning, run: truncated,
		Trigger: "Claude Code cuts this file: it loads on demand and has more than 40,000 characters, " +
			"or it is the auto-memory index and has more than 200 lines or 25,000 characters.",
		Advice: "In place of the rules after the cut the model gets a note to read on, which it may pass over. The finding's line is the first of them. " +
			"With a 1M window the cut comes at 150,000 characters. Divide the file into rules with narrower scopes.",
	}, {
		ID: "record-in-rule", Level: diag.Warning, run: recordInRule,
		Trigger: "An instruction file of 2,000 tokens or more is at least 40% inventory, log or history, or holds 5,000 tokens of them, " +
			"or one table row has 600 tokens. A table of conventions or of known gaps is a rule.",
		Advice: "A record says what exists or what was done. It only grows, and a task needs a line of it at most. " +
			"`rulekeeper move` puts it in a document, and leaves a pointer that says to search it.",
	}, {
		ID: "growth-duty", Level: diag.Advice, run: growthDuty,
		Trigger: "An instruction tells the model to record every lesson, test or decision in a file that loads at start.",
		Advice: "The model obeys, so the start grows with every task. Point the duty at a document that does not load, " +
			"and keep the start files for what changes how the next task is done.",
	}, {
		ID: "read-whole", Level: diag.Advice, run: readWhole,
		Trigger: "An instruction or skill says to read a file that costs more than `budget.file`, and names no part of it.",
		Advice:  "The file is then paid for as if it were a rule, and no budget sees it. Say what to search it for, or which lines to read.",
	}}
}
