package planner

import (
	"slices"
	"strings"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/slim/evidence"
)

// findSteps notes the sections whose subsections are steps: by a label that counts up, or by the words above them.
// A bare number is enough only in a short section, since many files number all their topics.
func (n *node) findSteps(doc *evidence.Text) {
	var titles []string
	withPath := 0
	lead := ""
	for _, child := range n.children {
		child.findSteps(doc)
		if child.isSection() {
			titles = append(titles, plainTitle(child.title))
			if strings.Contains(child.title, "/") {
				withPath++
			}
		} else {
			lead = doc.Slice(child.Range)
		}
	}
	if len(titles) < 2 {
		return
	}
	own := markdown.Within(doc.Sections, n.head)
	isTitle := n.parent == nil || len(own) > 0 && own[0].Level == 1
	isShort := n.Len() < fewSteps && withPath*2 <= len(titles) // Those with a path each are topics.
	labels := countedLabels(titles)
	isNumbered := slices.Contains(labels, "")
	n.isOneTopic = n.isOneTopic || slices.ContainsFunc(labels, func(label string) bool { return label != "" }) ||
		!isTitle && (phrase.InOrder.In(lead) || isNumbered && (isShort || phrase.ProcedureTitle.In(n.title)))
}

// plainTitle returns a title's words without leading zeros, and with a space after each.
func plainTitle(title string) string {
	var plain strings.Builder
	for _, word := range phrase.Words(title) {
		plain.WriteString(strings.TrimPrefix(word, "0") + " ")
	}
	return plain.String()
}

// countedLabels returns what stands before a first number in one title and a second in a later one, as "step " does.
func countedLabels(titles []string) []string {
	var labels []string
	for _, count := range [][2]string{
		{"1 ", "2 "}, {"一 ", "二 "}, {"一步", "二步"}, {"一阶段", "二阶段"}, {"1步", "2步"}, {"1단계", "2단계"},
		{"step a ", "step b "}, {"phase a ", "phase b "}, {"step one ", "step two "}, {"phase i ", "phase ii "},
		{"first ", "then "},
	} {
		for i, title := range titles {
			label, _, found := strings.Cut(title, count[0])
			isSecond := func(later string) bool { return strings.HasPrefix(later, label+count[1]) }
			if found && len(strings.Fields(label)) <= 1 && slices.ContainsFunc(titles[i+1:], isSecond) {
				// The count is a label too, unless it is a mere number.
				labels = append(labels, strings.Trim(label+count[0], "0123456789一 "))
				break
			}
		}
	}
	return labels
}
