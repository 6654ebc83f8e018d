package rules

import (
	"context"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/parallel"
)

// manyEntries is the size of a memo, about two entries to a rule, from which even a warm start is slow.
const manyEntries = 500

// findFilesAndTriggers is findFiles for a start, together with the parts of WithTriggers that need none of the Files.
func (p *Project) findFilesAndTriggers(ctx context.Context) (err error) {
	const key = "started"
	memo := p.Memo().Annex(cache.ForStarts)
	index := p.Repo().IndexVersion()
	_, isWarm := memo.Get(key, index)
	memo.Put(key, index, "")
	p.isSlow = !isWarm || p.store.expected > manyEntries

	inSubfolders := func() {
		homes := p.noteNestedHomes(ctx) // Until the next start, triggers go by this answer.
		p.nestedSkills.get(func() []*Skill { return p.triggeredSkillsIn(homes) })
		p.triggerHomes.get(p.nestedTriggerHomes)
	}
	p.RunAll(func() { err = p.findFiles() }, inSubfolders, func() { p.triggerSkills.get(p.triggeredSkills) })
	return err
}

// RunAll runs the parts of a start. They run at once if there is git to wait for or much to read. Otherwise waking a
// second core costs more than it saves.
func (p *Project) RunAll(work ...func()) {
	if p.isSlow {
		parallel.Run(work[0], work[1:]...)
		return
	}
	for _, run := range work {
		run()
	}
}
