package plan

import (
	"cmp"
	"path/filepath"
	"strings"

	"rulekeeper/internal/markdown"
)

// placeRecords sends each inventory, log, history and changelog to a document of its own.
func (p *proposer) placeRecords() {
	for _, record := range p.Markdown.Records() {
		first := record.Section + 1
		entries := p.entries[first : first+max(len(markdown.Within(p.Markdown.Sections, record.Range)), 1)]
		title, why := p.Parts[first].Title, "a record ("+string(record.Kind)+")"
		switch {
		case tokensOf(entries) < minDocumentTokens:
		case directs(title) || record.Kind == markdown.Inventory && globalTitle().MatchString(title) || warns(p.Markdown.Slice(record.Range)):
			entries[0].Why, entries[0].Review = "looks like "+why+", but seems to give a rule too", true
		default:
			to := p.newDocument(cmp.Or(slug(title), string(record.Kind)))
			for i := range entries {
				entries[i].To = to
			}
			entries[0].Why = why
		}
	}
}

// placeAccounts collects what is told in prose and gives no rule: single decisions and incidents in one document,
// and the background of the file's rules in another, if every start pays for it.
func (p *proposer) placeAccounts() {
	p.collect("records", "tells of a decision or an event", func(part int) bool { return recordTitle().MatchString(p.Parts[part].Title) })
	if p.File != nil && p.File.AtStart {
		p.collect("background", "explains a rule or lists related reading", func(part int) bool {
			return p.entries[part].Tokens >= 2*minDocumentTokens && backgroundTitle().MatchString(p.Parts[part].Title)
		})
	}
}

// collect sends the sections that fit, with their subsections, to one document. Those that seem to give a rule stay.
func (p *proposer) collect(name, why string, fits func(part int) bool) {
	to := ""
	for first := 0; first < len(p.Parts); first++ {
		if p.entries[first].To != keep || p.entries[first].Review || p.introduces(first) || !fits(first) {
			continue
		}
		end := p.Subtree(first)
		whole := !directs(p.Markdown.Slice(p.Parts[first].Range)) && tokensOf(p.entries[first:end]) >= minDocumentTokens
		for part := first; part < end; part++ {
			switch entry := &p.entries[part]; {
			case entry.To != keep:
			case directs(p.Markdown.Slice(p.Parts[part].Own())):
				entry.Why, entry.Review = why+", but seems to give a rule too", true
			case whole || entry.Tokens >= minDocumentTokens:
				if to == "" {
					to = p.newDocument(slug(p.stem() + " " + name))
				}
				if entry.To = to; part == first || !whole {
					entry.Why = why
				}
			}
		}
		first = end - 1
	}
}

// warns reports whether a line of the text gives a rule on deploying, deleting and the like.
func warns(text string) bool {
	for line := range strings.Lines(text) {
		if directs(line) && earlyAct(line, true) != "" {
			return true
		}
	}
	return false
}

func (p *proposer) newDocument(name string) string {
	return p.newFile(filepath.Join(p.Base, "docs"), name)
}
