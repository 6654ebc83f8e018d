package checks

import "rulekeeper/internal/diag"

const stalePathID = "stale-path"

func structureChecks() []Check {
	return []Check{{
		ID: stalePathID, Level: diag.Warning, run: stalePath,
		Trigger: "A relative link, or a path or script in backticks that starts with one of the repository's folders, names nothing. " +
			"Examples, placeholders, files that the text says to create and whatever git ignores are left alone, " +
			"and so is what `import-broken`, `map-drift` or `inventory` reports on that line.",
		Advice: "The model looks for the file, fails, and then searches or guesses. Write the path that the file has now.",
	}, {
		ID: "heading-glued", Level: diag.Warning, run: headingGlued,
		Trigger: "A heading has run into the line before it, as in `the end.## Next`.",
		Advice: "It is no heading any more, so its text reads as part of the section above. This happens when text is " +
			"appended to a file that lacks a final newline. Put the heading on a line of its own.",
	}, {
		ID: "heading-duplicate", Level: diag.Warning, run: headingDuplicate,
		Trigger: "The same heading stands twice under one parent.",
		Advice: "Usually a section was appended instead of updated, and the model gets both versions. " +
			"Merge the two, or give each a heading that tells them apart.",
	}, {
		ID: "fence-unclosed", Level: diag.Warning, run: fenceUnclosed,
		Trigger: "A code fence never closes, or an inner fence closes the outer one. Only a file's first is reported, " +
			"because it shifts every fence after it.",
		Advice: "From there on, instructions read as code and examples as instructions, and Claude Code follows no import " +
			"inside a fence. Close the fence, or give the outer one more backticks than the inner one.",
	}, {
		ID: "key-missing", Level: diag.Error, run: keyMissing,
		Trigger: "`[→ key]` or `[→ a, b]` cites a key that no `<!-- key: key -->` in the decisions file defines " +
			"(`decisions:`, by default `docs/decisions.md`). Active once that file defines a key.",
		Advice: "A key lets a rule stay short while its reasons stand in a file that does not load. " +
			"A search for a missing key finds nothing. Correct the key, or define it beside its decision.",
	}, {
		ID: "key-orphan", Level: diag.Warning, run: keyOrphan, walks: true,
		Trigger: "The decisions file defines a key that no instruction file, skill or agent cites, or defines one twice. " +
			"A key whose citation is only mistyped is left to `key-missing`.",
		Advice: "Nothing leads the model to that decision, or a citation leads to two. Cite the key in its rule, or rename one of the two.",
	}, {
		ID: "argument-repeated", Level: diag.Advice, run: argumentRepeated,
		Trigger: "An instruction file repeats, word for word, 20 words of the decisions file, or 12 that give a reason.",
		Advice:  "The reasons are paid for whenever the rule loads. Keep the instruction in the rule, and cite the decision for the rest.",
	}, {
		ID: "agent-preload", Level: diag.Warning, run: agentPreload,
		Trigger: "The skills that an agent's `skills:` lists are, together, over `budget.skill`.",
		Advice: "Claude Code puts their whole bodies into every start of that agent. List only those that each of its tasks needs, " +
			"and move their reference material into files beside them.",
	}, {
		ID: "parallel-unbounded", Level: diag.Advice, run: parallelUnbounded,
		Trigger: "A skill or agent tells the model to launch a subagent for each item, or as many as it can, and sets no cap.",
		Advice:  "Each subagent pays for the start files again. Say how many may run, as in \"at most 4\".",
	}, {
		ID: "output-unbounded", Level: diag.Advice, run: outputUnbounded,
		Trigger: "An agent, or a skill that briefs one, asks for exhaustive output and sets no cap.",
		Advice:  "All that a subagent returns lands in its parent's context. Set a length, or have it write to a file and return the path.",
	}, {
		ID: "inventory", Level: diag.Error, run: inventoryGuard,
		Trigger: "With `guards.inventory`: a file that matches `files` has no row in `document`, or a row names such a file that is gone. " +
			"A row is a line of a table or list, or one that starts with the name. It may give the whole path, a link or the path's end.",
		Advice: "An inventory is only worth searching while it is complete. Add the row, or update the one that is out of date.",
	}, {
		ID: "topic", Level: diag.Warning, run: topicGuard,
		Trigger: "With `guards.topic`: one of the `keywords` appears, as a whole word in any letter case, in an instruction file " +
			"other than its `rule`. A line that names the rule's file is a pointer, and is left alone.",
		Advice: "Instructions on one topic drift apart when they stand in two places. Move the text into the rule that owns it.",
	}, {
		ID: "structure", Level: diag.Error, run: structureGuard,
		Trigger: "With `guards.structure`: a file that matches `files` lacks one of the `headings`, has them out of order, " +
			"or has one only inside a fence or quote. Their level and letter case do not matter.",
		Advice: "Notes with the same headings can be searched instead of read whole. Add or move the heading.",
	}, {
		ID: "source-lines", Level: diag.Error, run: sourceLinesGuard,
		Trigger: "With `guards.source-lines`: a text file that matches `files` has more lines than `limit`. Of several limits, the lowest counts.",
		Advice:  "The model reads a file to change it, and pays for all of it. Split the file. After `rulekeeper baseline`, old ones may only shrink.",
	}}
}
