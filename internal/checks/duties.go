package checks

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/lint"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules"
)

// How instructions phrase a duty to write or to read.
const (
	recordingVerbs = "add added append appended record recorded log logged document documented write written capture captured " +
		"note noted update updated list listed save saved put track tracked keep summarize summarise go goes"
	routineWords  = "every,each,all,any,whenever,always,after,when,new,lessons,learnings"
	recordedWords = "lesson*,learn*,decision*,test,tests,gotcha*,mistake*,correction*,corrects,correct you,corrected,pitfall*,insight*," +
		"you discover,discoveries,incident*,bug,bugs,fix,fixes,session,task,feature,each change,every change,all changes"
	ownFileWords = "to this file,in this file,into this file,update this file,of this file,to this document,in this document,keep this file up*," +
		"update this document,to this rule,to this list,to this table,to this section,the table below,the list below,the log below,here for,here after,here when*"

	readingVerbs = "read reread re-read reading load review study"
	partialWords = "section*,search*,grep,rg,head,tail,line,lines,only,relevant,part,entry,offset,limit,skim,§,md#"
	wholeWords   = "every line,all lines,every section,all sections,in full,in its entirety,top to bottom"
)

// In a longer sentence, the words of a duty meet by chance.
const longestDuty = 300

var growthDuty = lint.Check{
	ID:      "growth-duty",
	Level:   diag.Advice,
	Trigger: "An instruction tells the model to record every lesson, test or decision in a file that loads at start.",
	Advice: "The model obeys, so the start grows with every task. Point the duty at a document that does not load, " +
		"and keep the start files for what changes how the next task is done.",
	Needs: lint.Text,
	Run:   runGrowthDuty,
}

func runGrowthDuty(p *lint.Pass) {
	for _, s := range markdownSubjects(p) {
		atStart := s.file != nil && s.file.AtStart
		for found := range ordersIn(s, recordingVerbs, func(line string) bool {
			return strings.Contains(line, ".md") || atStart && phrase.Any(line, "this,here,below")
		}) {
			found.object = withoutAsides(found.object)
			duty := found.before + found.object
			if len(duty) > longestDuty || !phrase.Any(duty, recordedWords) || !phrase.Any(duty, routineWords) || !isRecording(found.object) {
				continue
			}
			if target := recordedInto(p, s, found); target != nil {
				reportSentence(p, s, found.sentence, diag.Finding{Key: duty, Message: fmt.Sprintf(
					"This has the model keep adding to %s, which Claude Code loads at every start (%s so far). Point it at a document that does not load.",
					p.Show(target.Path), display.Count(target.Tokens, "token"))})
			}
		}
	}
}

// isRecording tells the uses of "keep" and "go" that put something into a file from the others.
func isRecording(object string) bool {
	switch verb, rest, _ := strings.Cut(object, " "); verb {
	case "keep":
		return phrase.Any(rest, "updated with,up to date with,up-to-date with,a log,a record,a running,track of")
	case "go", "goes":
		return strings.HasPrefix(rest, "in")
	}
	return true
}

// withoutAsides cuts an order where it begins to cite or to forbid: a file after "see" or "not" is no destination.
func withoutAsides(object string) string {
	for word := range strings.SplitSeq("see,per,as described,according to,"+refusingWords, ",") {
		if at := phrase.Index(object, word); at >= 0 {
			object = object[:at]
		}
	}
	return object
}

// recordedInto gives the start file that an order writes to, or nil.
func recordedInto(p *lint.Pass, s subject, found order) *rules.File {
	object := found.object
	words := found.words[found.verb:]
	targets := namedFiles(p, s.path, strings.Join(words[:len(strings.Fields(object))], " "))
	if end := strings.TrimRight(object, " ,:*"); phrase.Any(object, ownFileWords) || strings.HasSuffix(end, " here") ||
		strings.HasSuffix(end, " below") && !phrase.Any(object, "as,like,example*") {
		targets = append(targets, s.path)
	}
	if at := slices.IndexFunc(p.Start, func(file *rules.File) bool { return slices.Contains(targets, file.Path) }); at >= 0 {
		return p.Start[at]
	}
	return nil
}

var readWhole = lint.Check{
	ID:      "read-whole",
	Level:   diag.Advice,
	Trigger: "An instruction or skill says to read a file that costs more than `budget.file`, and names no part of it.",
	Advice: "The file is then paid for as if it were a rule, and no budget sees it. Say what to search it for, or " +
		"which lines to read.",
	Needs: lint.Text,
	Run:   runReadWhole,
}

func runReadWhole(p *lint.Pass) {
	costs := map[string]int{}
	for _, s := range markdownSubjects(p) {
		said := map[string]bool{}
		for found := range ordersIn(s, readingVerbs, func(line string) bool { return phrase.Any(line, "read*,reread,load,review,study") }) {
			if phrase.Any(found.lower, partialWords) && !phrase.Any(found.lower, wholeWords) {
				continue
			}
			for _, target := range namedFiles(p, s.path, strings.Join(found.words[found.verb:], " ")+introducedItems(s.text, found)) {
				if _, known := costs[target]; !known {
					costs[target] = costOfReading(p, target)
				}
				if costs[target] > p.Config.Budget.File && !said[target] {
					name, _ := fsys.Within(p.Root, target)
					said[target] = reportSentence(p, s, found.sentence, diag.Finding{Key: name, Size: costs[target], Message: fmt.Sprintf(
						"This has the model read all of %s, which costs %s each time. Say what to search it for, or to read only its first lines.",
						p.Show(target), display.Count(costs[target], "token"))})
				}
			}
		}
	}
}

// introducedItems gives the list beneath "Read these first:" or a like heading, without the items that name a part.
func introducedItems(text string, found order) string {
	if _, isItem := cutListMarker(found.lower); isItem ||
		!strings.HasSuffix(strings.TrimRight(found.object, "*"), ":") && !strings.HasPrefix(found.before, "#") {
		return ""
	}
	var items strings.Builder
	for line := range strings.Lines(strings.TrimLeft(text[found.End:], " \r\n")) {
		if _, isItem := cutListMarker(line); !isItem {
			break
		}
		if !phrase.Any(strings.ToLower(line), partialWords) {
			items.WriteString(" " + line)
		}
	}
	return items.String()
}

// costOfReading is 0 for what is no text, and for instructions and skills, which have budgets of their own.
func costOfReading(p *lint.Pass, path string) int {
	text, err := p.Read(path)
	if err != nil || strings.ContainsRune(text, 0) || p.Find(path) != nil || filepath.Base(path) == "SKILL.md" {
		return 0
	}
	return p.Tokenizer.Count(text)
}
