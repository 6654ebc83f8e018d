package checks

import (
	"fmt"
	"path"
	"strings"

	"rulekeeper/internal/config"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules"
)

func topicGuard(p *pass) {
	for _, guard := range p.config.Guards.Topic {
		owner, entry := p.configured(guard.Rule)
		if entry.Type != fsys.Regular {
			if p.only == nil {
				p.reportMissingTarget(guard.Origin, guard.Rule)
			}
			continue
		}
		for _, s := range p.subjectsOf(p.files, nil) {
			if s.path != owner && p.InRepository(s.path) && s.file.Owner == rules.Team {
				p.reportKeywords(s, guard)
			}
		}
	}
}

func (p *pass) reportKeywords(s subject, guard config.Topic) {
	lower, pointer := strings.ToLower(s.body()), strings.ToLower(path.Base(guard.Rule))
	for _, keyword := range guard.Keywords {
		word := strings.ToLower(keyword)
		if phrase.Index(lower, word) < 0 {
			continue
		}
		outline := p.outline(s.path, s.Document)
		for at := s.BodyOffset; at < len(s.text); at = outline.LineAt(at).End {
			line := strings.ToLower(s.text[at:outline.LineAt(at).End])
			if found := phrase.Index(line, word); found >= 0 && !strings.Contains(line, pointer) && !inRanges(outline.Comments, at+found) {
				p.report(diag.Finding{Path: s.path, Line: outline.Line(at), Key: word, Message: fmt.Sprintf(
					"%s is a topic of %s, and instructions in two places drift apart. Move this text there, or point to that file.", keyword, guard.Rule)})
				break
			}
		}
	}
}
