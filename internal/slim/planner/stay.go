package planner

import (
	"path"
	"slices"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/slim/evidence"
)

// The reasons to stay.
const (
	staysOrder     = "orders that no file or call announces"
	staysUnknown   = "nothing ties it to files or calls"
	staysOverview  = "the overview"
	staysEveryday  = "the everyday commands"
	staysGlobal    = "rules that say that they are global"
	staysForPeople = "documents that people look for where they are"
	staysLarge     = "too long for one rule, with nothing to divide it by"
	staysBroken    = "rules whose header needs rulekeeper fix"
	staysSmall     = "too short to be worth a rule"
	staysLittle    = "too little in all to be worth another run"
	staysGenerated = "text that a generator owns"
)

// Sizes in tokens.
const (
	maxOverview = 500 // at the top of a main file
	maxEveryday = 700 // in all
)

// mustStay returns why every conversation needs a unit, if it does.
func (p *planner) mustStay(u unit) string {
	if u.node == u.root && u.isBroken {
		return staysBroken
	}
	if _, inRecord := markdown.At(u.records, u.node.Start); u.isGlobal && !inRecord && !u.holdsRecord() {
		return staysGlobal
	}
	if u.node.isSection() && !u.isScoped && u.tokens <= wholeSection && phrase.Everywhere.In(u.title()) {
		return staysGlobal
	}
	if u.node == u.root && phrase.List("README.md,CONTRIBUTING.md").Has(path.Base(u.name)) {
		return staysForPeople
	}
	if !u.isMain || u.isScoped || u.isTop(u.node) {
		return ""
	}
	limit := maxOverview
	if phrase.OverviewTitle.In(u.node.title) {
		limit *= 2
	}
	const bytesPerToken = 10 // at most, so that a late section needs no count
	above := markdown.Range{Start: u.root.Start, End: u.node.End}
	isAtTop := u.isTop(u.node.parent) && above.Len() < limit*bytesPerToken && u.Cost(above) <= limit
	if isAtTop && len(p.subject(u).areas) == 0 || u.opensOverview(u.node) {
		return staysOverview
	}
	if p.isEveryday(u) {
		p.everyday += u.tokens
		return staysEveryday
	}
	return ""
}

// opensOverview reports whether a node is the first words of an overview, which say what the project is.
func (f *file) opensOverview(n *node) bool {
	section := n.section()
	if n == section || !n.isBlock() || !n.opensSection() || n.tokens > maxOverview/2 || f.isTop(section) {
		return false
	}
	siblings := section.parent.children
	return f.isTop(section.parent) && siblings[slices.IndexFunc(siblings, (*node).isSection)] == section &&
		phrase.OverviewTitle.In(section.title)
}

// isEveryday reports whether a unit is mostly the commands that build and test the project, and there is room for it.
func (p *planner) isEveryday(u unit) bool {
	const tokensPerCommand = 45
	if u.node.isEntry() && !u.isInCommandList() || p.everyday+u.tokens > maxEveryday {
		return false
	}
	commands := u.clues().Commands
	everyday := countEveryday(commands)
	isMany := everyday >= 2 || everyday == 1 && u.node.isEntry()
	return isMany && everyday*3 >= len(commands) && u.tokens <= tokensPerCommand*len(commands)
}

func countEveryday(commands []evidence.Command) int {
	count := 0
	for _, command := range commands {
		if command.IsEveryday() {
			count++
		}
	}
	return count
}

// isInCommandList reports whether a unit's section is a list of commands that is too long to stay whole.
func (u unit) isInCommandList() bool {
	section := u.node.section()
	return section.tokens > maxEveryday && phrase.Commands.In(section.title)
}
