package slim

import (
	"bytes"
	"fmt"

	"rulekeeper/internal/markdown"
)

// prove reads the new texts afresh. Each part must be there, the same but for its links and still a section,
// and no file may have a section besides those, the ones that it had and the headings that were kept.
func (l *layout) prove() error {
	sections := map[*sheet]int{}
	for part, section := range l.Parts {
		home, landing := l.homes[part], l.landings[part]
		if part > 0 {
			sections[home]++
			found := markdown.Within(home.parsed.Sections, landing)
			if len(found) != 1 || found[0].Start != landing.Start || found[0].Level != section.Level {
				return fmt.Errorf("%s would not be a section in %s: the text before it there ends in an open code fence, comment or list; close that, or choose a new file", l.place(part), l.Show(home.path))
			}
		}
		if withoutLinks(l.Markdown, section.Own(), l.cuts(part)) != withoutLinks(home.parsed, landing, nil) {
			return fmt.Errorf("%s would read differently in %s; move it together with the sections around it, or to a new file", l.place(part), l.Show(home.path))
		}
		if err := l.proveUses(part); err != nil {
			return err
		}
	}
	for _, stay := range l.stays {
		if first, last := l.partAt(stay.Start), l.partAt(stay.End-1); first != last && (l.targets[first] != nil || l.targets[last] != nil) {
			return fmt.Errorf("%s stands between the markers of the written map; put it outside them", l.place(last))
		}
	}
	for _, sheet := range l.sheets {
		if sheet.path != l.Path {
			sections[sheet] += len(l.parseBody(string(sheet.before)).Sections)
		}
		overwritten := sheet.path != l.Path && !bytes.HasPrefix([]byte(sheet.String()), sheet.before)
		if overwritten || sheet.parsed.Partial || len(sheet.parsed.Sections) != sections[sheet]+sheet.stubs {
			return fmt.Errorf("%s would not keep its structure; close any open code fence or comment in the sections, or choose a new file", l.Show(sheet.path))
		}
	}
	return nil
}

// proveUses makes sure that no [text][label] meets another definition of its label, or none.
func (l *layout) proveUses(part int) error {
	home := l.homes[part]
	landed := map[string]int{}
	for _, use := range markdown.Within(home.parsed.Uses, l.landings[part]) {
		landed[home.parsed.Slice(definitionIn(home.parsed, use).Range)]++
	}
	for _, use := range markdown.Within(l.Markdown.Uses, l.Parts[part].Own()) {
		target := l.relink(definitionIn(l.Markdown, use), home)
		if landed[target]--; landed[target] < 0 {
			return fmt.Errorf("the link on line %d of %s would no longer lead to %s in %s, where its label means something else; rename the label",
				l.Markdown.Line(use.Offset), l.Name(), target, l.Show(home.path))
		}
	}
	return nil
}

func withoutLinks(d *markdown.Document, within markdown.Range, cuts []replacement) string {
	for _, link := range markdown.Within(d.Links, within) {
		cuts = append(cuts, replacement{Range: link.Range})
	}
	return replace(d.Text, within, cuts)
}

func (s *Source) place(part int) string {
	return fmt.Sprintf("%q (line %d)", s.Heading(part), s.Parts[part].Line)
}
