package markdown

import (
	"regexp"
	"strings"
)

// TagPair holds the offsets of two tags such as <details> and </details>, each on a line of its own. Only the closing
// one may be indented, as a formatter leaves it beneath a list.
type TagPair struct{ Open, Close int }

// TagPairs returns them in the order in which they close. It also knows names such as <tool_rules>, which are common
// in prompts and which CommonMark takes for plain text.
func (d *Document) TagPairs() []TagPair {
	tag := regexp.MustCompile(`(?m)<(/?)([A-Za-z][\w-]*)(?: [^<>]*)?>[ \t\r]*$`) // With a ^ it would be far slower.
	open := map[string][]int{}
	var pairs []TagPair
	for _, match := range tag.FindAllStringSubmatchIndex(d.Text, -1) {
		at := match[0]
		name := d.Text[match[4]:match[5]]
		last := len(open[name]) - 1
		switch {
		case !d.startsLine(len(strings.TrimRight(d.Text[:at], " \t"))) || !d.InProse(at):
		case match[2] == match[3]:
			open[name] = append(open[name], at)
		case last >= 0:
			if d.startsLine(open[name][last]) {
				pairs = append(pairs, TagPair{Open: open[name][last], Close: at})
			}
			open[name] = open[name][:last]
		}
	}
	return pairs
}
