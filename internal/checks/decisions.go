package checks

import (
	"iter"
	"slices"
	"strings"

	"rulekeeper/internal/checks/mentions"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/phrase"
)

const maxCitation = 500 // bytes

// readDecisions returns the decisions file, which is empty if there is none.
func readDecisions(p *lint.Pass) (path string, decisions *markdown.Document) {
	text := ""
	path, entry := configured(p, p.Config.Decisions)
	if entry.Type == fsys.Regular {
		text = readConfigured(p, path)
	}
	return path, p.Parse(text).Markdown()
}

// decisionKey is a key where it is defined.
type decisionKey struct {
	name string
	line int
}

type decisionKeys []decisionKey

func definedKeys(p *lint.Pass) (path string, keys decisionKeys) {
	path, decisions := readDecisions(p)
	for _, comment := range decisions.Comments {
		label, names, _ := strings.Cut(decisions.CommentText(comment), ":")
		if !strings.EqualFold(strings.TrimSpace(label), "key") || !strings.HasSuffix(decisions.Slice(comment), "-->") {
			continue
		}
		for name := range strings.SplitSeq(names, ",") {
			if key := strings.TrimSpace(name); key != "" {
				keys = append(keys, decisionKey{name: key, line: decisions.Line(comment.Start)})
			}
		}
	}
	return path, keys
}

// meant returns the defined key that a name is, in any letter case, or else is a typo of, or "".
func (keys decisionKeys) meant(name string) string {
	at := slices.IndexFunc(keys, func(key decisionKey) bool { return strings.EqualFold(key.name, name) })
	if at < 0 {
		at = slices.IndexFunc(keys, func(key decisionKey) bool {
			return phrase.Distance(key.name, name) <= min(2, len(name)/3)
		})
	}
	if at < 0 {
		return ""
	}
	return keys[at].name
}

// citations yields each key that a text cites, with the offset of its citation.
func citations(text string) iter.Seq2[int, string] {
	const opener = "[→"
	return func(yield func(int, string) bool) {
		for _, rest, found := strings.Cut(text, opener); found; _, rest, found = strings.Cut(rest, opener) {
			inside, after, closed := strings.Cut(rest[:min(maxCitation, len(rest))], "]")
			if !closed || strings.HasPrefix(after, "(") { // That would be a link.
				continue
			}
			for name := range strings.SplitSeq(inside, ",") {
				name = strings.Trim(name, "→` \t\r\n\u00a0")
				if name != "" && mentions.IsLiteral(name, ":") && !yield(len(text)-len(rest)-len(opener), name) {
					return
				}
			}
		}
	}
}
