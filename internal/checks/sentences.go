package checks

import (
	"iter"
	"strings"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/phrase"
)

// endsStatement reports whether a sentence, list item or table row ends at an offset. A wrapped line goes on.
func endsStatement(text string, at int) bool {
	switch rest := text[at+1:]; text[at] {
	case '\n':
		_, isItem := cutListMarker(rest)
		start := strings.LastIndexByte(text[:at], '\n') + 1
		rest = strings.TrimLeft(rest, " \t\r")
		return isItem || rest != "" && strings.IndexByte("\n|#", rest[0]) >= 0 || strings.HasPrefix(text[start:], "#") || strings.TrimSpace(text[start:at]) == "" && start > 0
	case '.', '!', '?':
		return rest != "" && rest[0] <= ' ' && (at < 2 || text[at-2] != '.') // not e.g.
	}
	return strings.HasSuffix(text[:at+1], "。")
}

func sentenceStart(before string) int {
	at := len(before)
	for at > 0 && !endsStatement(before, at-1) {
		at--
	}
	return at
}

func sentenceEnd(after string) int {
	at := 0
	for at < len(after) && !endsStatement(after, at) {
		at++
	}
	return at
}

// sentence is a sentence, list item or table row outside the fences.
type sentence struct {
	markdown.Range
	words []string // as they are written
	lower string   // the words in lower case, with one space between them
}

// sentencesIn yields the sentences that have a line which passes the quick test.
func sentencesIn(s subject, quick func(lowerLine string) bool) iter.Seq[sentence] {
	return func(yield func(sentence) bool) {
		done := s.BodyOffset
		for offset, line := range unfencedLines(s.text, s.BodyOffset) {
			if offset+len(line) <= done || !quick(strings.ToLower(line)) {
				continue
			}
			if offset > done {
				done += sentenceStart(s.text[done : offset+1])
			}
			for done < offset+len(line) {
				end := done + sentenceEnd(s.text[done:])
				text := strings.TrimLeft(s.text[done:end], " \t\r\n")
				words := strings.Fields(text)
				if done = end + 1; !yield(sentence{markdown.Range{Start: end - len(text), End: end}, words, strings.ToLower(strings.Join(words, " "))}) {
					return
				}
			}
		}
	}
}

const refusingWords = "never,not,no,don't,don’t,avoid,without,instead of,rather than"

// forbids reports whether the start of a sentence, in lower case, turns what follows into a prohibition.
func forbids(before string) bool {
	clause := before[strings.LastIndexAny(before, ":;")+1:]
	if strings.HasSuffix(strings.TrimRight(before, " *"), ":") && strings.Count(strings.Trim(before, "-*> "), " ") <= 1 {
		clause = before // Do not: …
	}
	if condition, rest, found := strings.Cut(clause, ", "); found && phrase.Any(condition, "if,when,whenever") {
		clause = rest
	}
	// "Never start without" and "do not start until" demand it.
	for _, unless := range [...]string{" without ", " until "} {
		if start, _, found := strings.Cut(clause, unless); found && phrase.Any(start, refusingWords) {
			return false
		}
	}
	return phrase.Any(clause, refusingWords) && !strings.HasSuffix(clause, "forget to ")
}
