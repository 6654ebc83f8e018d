package checks

import (
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rulekeeper/internal/display"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/rules"
)

// How instructions phrase a duty to write or to read, for saysAny.
const (
	recordingVerbs = "add,added,append,appended,record,recorded,log,logged,document,documented,write,written,capture,captured," +
		"note,noted,update,list,listed,save,put,go in,goes in,go into,goes into"
	routineWords  = "every,each,all,any,whenever,always,after,when,new"
	recordedWords = "lesson*,learn*,decision*,test,tests,gotcha*,mistake*,correction*,corrects,pitfall*,insight*," +
		"you discover,discoveries,incident*,bug,bugs,fix,fixes,session,task,feature"
	ownFileWords = "to this file,in this file,into this file,update this file,of this file,to this document,in this document," +
		"update this document,to this rule,to this list,to this table,to this section,the table below,the list below,the log below"
	refusingWords = "never,not,no,don't,don’t,avoid,without,instead of,rather than"
	partialWords  = "section*,search*,grep,rg,head,tail,line,lines,only,relevant,part,entry,offset,limit,skim,§,md#"
)

// In a longer sentence, the words of a duty meet by chance.
const longestDuty = 300

// order is a sentence that may tell the model to do something, split at its verb.
type order struct {
	markdown.Range
	before, object string // in lower case; the object begins with the verb
	written        string // the object, in its own case
}

// ordersIn yields the sentences with one of the verbs, unless they forbid it. A sentence counts only if one of its
// lines passes the quick test.
func ordersIn(s subject, verbs string, quick func(lowerLine string) bool) iter.Seq[order] {
	return func(yield func(order) bool) {
		done := s.BodyOffset
		for offset, line := range unfencedLines(s.text, s.BodyOffset) {
			if offset+len(line) <= done || !quick(strings.ToLower(line)) {
				continue
			}
			if offset > done {
				done += sentenceStart(s.text[done : offset+1])
			}
			for done < offset+len(line) {
				sentence := markdown.Range{Start: done, End: done + sentenceEnd(s.text[done:])}
				done = sentence.End + 1
				if found, ok := orderOf(s.text, sentence, verbs); ok && !yield(found) {
					return
				}
			}
		}
	}
}

func orderOf(text string, sentence markdown.Range, verbs string) (order, bool) {
	sentence.Start = sentence.End - len(strings.TrimLeft(text[sentence.Start:sentence.End], " \t\r\n"))
	words := strings.Fields(text[sentence.Start:sentence.End])
	lower := strings.ToLower(strings.Join(words, " "))
	first := len(lower)
	for verb := range strings.SplitSeq(verbs, ",") {
		if at := indexOfPhrase(lower, verb); at >= 0 && commands(lower[:at], verb) {
			first = min(first, at)
		}
	}
	before := lower[:first]
	if first == len(lower) || saysAny(before, refusingWords) && !strings.HasSuffix(before, "forget to ") {
		return order{}, false
	}
	return order{sentence, before, lower[first:], strings.Join(words[strings.Count(before, " "):], " ")}, true
}

// commands reports whether a verb after this text gives an order. Elsewhere it describes, or is a noun.
func commands(before, verb string) bool {
	before = strings.TrimRight(before, " *_")
	last := before[strings.LastIndexAny(before, " *_")+1:]
	if strings.HasSuffix(verb, "ed") || verb == "written" {
		return isAnyOf(last, "be get gets")
	}
	end, _ := utf8.DecodeLastRuneInString(last)
	return !unicode.IsLetter(end) || strings.HasPrefix(verb, "go") || strings.HasSuffix(last, "ly") && last != "only" ||
		isAnyOf(last, "always must should shall please first then and also to by re") && !saysAny(before, "easy to,how to,when to")
}

// reportOrder reports an order, unless it stands in a comment that the host strips.
func (p *pass) reportOrder(s subject, found order, finding Finding) bool {
	outline := p.outline(s.path, s.Document)
	if s.file != nil && inRanges(outline.Comments, found.Start) {
		return false
	}
	finding.Path, finding.Line = s.path, outline.Line(found.Start)
	p.report(finding)
	return true
}

// namedFiles gives the files in the repository that a text of the file at path names.
func (p *pass) namedFiles(path, text string) []string {
	home, _ := rules.HomeOf(path)
	var files []string
	for name := range strings.FieldsFuncSeq(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_./-", r)
	}) {
		if name = strings.TrimRight(name, "."); filepath.Ext(name) == "" {
			continue
		}
		for _, dir := range []string{filepath.Dir(path), home, p.Launch, p.Root} {
			if real, entry := p.Resolve(filepath.Join(dir, name)); entry.Type == rules.Regular && p.InRepository(real) {
				files = append(files, real)
				break
			}
		}
	}
	return files
}

func growthDuty(p *pass) {
	for _, s := range p.markdownSubjects() {
		atStart := s.file != nil && s.file.AtStart
		for found := range ordersIn(s, recordingVerbs, func(line string) bool {
			return strings.Contains(line, ".md") || atStart && saysAny(line, "this,here,below")
		}) {
			found.object = withoutAsides(found.object)
			sentence := found.before + found.object
			if len(sentence) > longestDuty || !saysAny(sentence, recordedWords) || !saysAny(sentence, routineWords) {
				continue
			}
			if target := p.recordedInto(s, found); target != nil {
				p.reportOrder(s, found, Finding{Key: sentence, Message: fmt.Sprintf(
					"This has the model keep adding to %s, which Claude Code loads at every start (%s so far). Point it at a document that does not load.",
					p.Show(target.Path), display.Count(target.Tokens, "token"))})
			}
		}
	}
}

// withoutAsides cuts an order where it begins to cite or to forbid: a file after "see" or "not" is no destination.
func withoutAsides(object string) string {
	for word := range strings.SplitSeq("see,per,as described,according to,"+refusingWords, ",") {
		if at := indexOfPhrase(object, word); at >= 0 {
			object = object[:at]
		}
	}
	return object
}

// recordedInto gives the start file that an order writes to, or nil.
func (p *pass) recordedInto(s subject, found order) *rules.File {
	object := found.object
	words := strings.Fields(found.written)
	targets := p.namedFiles(s.path, strings.Join(words[:len(strings.Fields(object))], " "))
	if end := strings.TrimRight(object, " ,:*"); saysAny(object, ownFileWords) || strings.HasSuffix(end, " here") ||
		strings.HasSuffix(end, " below") && !saysAny(object, "as,like,example*") {
		targets = append(targets, s.path)
	}
	if at := slices.IndexFunc(p.Start, func(file *rules.File) bool { return slices.Contains(targets, file.Path) }); at >= 0 {
		return p.Start[at]
	}
	return nil
}

func readWhole(p *pass) {
	costs := map[string]int{}
	for _, s := range p.markdownSubjects() {
		said := map[string]bool{}
		for found := range ordersIn(s, "read,reread,reading", func(line string) bool { return strings.Contains(line, "read") }) {
			if saysAny(found.before+found.object, partialWords) {
				continue
			}
			for _, target := range p.namedFiles(s.path, found.written+introducedItems(s.text, found)) {
				if _, known := costs[target]; !known {
					costs[target] = p.costOfReading(target)
				}
				if costs[target] > p.config.Budget.File && !said[target] {
					name, _ := rules.Within(p.Root, target)
					said[target] = p.reportOrder(s, found, Finding{Key: name, Size: costs[target], Message: fmt.Sprintf(
						"This has the model read all of %s, which costs %s each time. Say what to search it for, or to read only its first lines.",
						p.Show(target), display.Count(costs[target], "token"))})
				}
			}
		}
	}
}

// introducedItems gives the list beneath "Read these first:" or a like heading, without the items that name a part.
func introducedItems(text string, found order) string {
	if _, isItem := cutListMarker(found.before + found.object); isItem ||
		!strings.HasSuffix(strings.TrimRight(found.object, "*"), ":") && !strings.HasPrefix(found.before, "#") {
		return ""
	}
	var items strings.Builder
	for line := range strings.Lines(strings.TrimLeft(text[found.End:], " \r\n")) {
		if _, isItem := cutListMarker(line); !isItem {
			break
		}
		if !saysAny(strings.ToLower(line), partialWords) {
			items.WriteString(" " + line)
		}
	}
	return items.String()
}

// costOfReading is 0 for what is no text, and for instructions and skills, which have budgets of their own.
func (p *pass) costOfReading(path string) int {
	text, err := p.Read(path)
	if err != nil || strings.ContainsRune(text, 0) || p.Find(path) != nil || filepath.Base(path) == "SKILL.md" {
		return 0
	}
	return p.Tokenizer.Count(text)
}
