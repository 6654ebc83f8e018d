package plan

import (
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/markdown"
)

// names gives the words of a range that may be paths, outside code blocks and commands.
func (p *proposer) names(within markdown.Range) []string {
	var names []string
	for _, span := range markdown.Within(p.Markdown.CodeSpans, within) {
		if !p.isCommand(span.Code) {
			names = append(names, span.Code)
		}
	}
	for _, prose := range p.proseIn(within) {
		for word := range strings.FieldsFuncSeq(prose, endsPath) {
			if word = strings.TrimRight(word, ".:!?"); strings.HasPrefix(word, "**") && strings.HasSuffix(word, "**") {
				word = strings.Trim(word, "*")
			}
			if strings.Contains(word, "/") || strings.HasPrefix(strings.TrimPrefix(word, "*"), ".") {
				names = append(names, word)
			}
		}
	}
	return append(names, p.spokenOf(within)...)
}

// isCommand reports whether a code span has several words, and is not a path with a space in it.
func (p *proposer) isCommand(code string) bool {
	if !strings.Contains(code, " ") || !strings.Contains(code, "/") {
		return strings.Contains(code, " ")
	}
	path, _, _ := strings.Cut(code, "*")
	_, entry := p.Resolve(filepath.Join(p.Base, path))
	return entry.Type == fsys.Missing || !strings.Contains(path, " ")
}

// spokenOf gives the paths of the folders that a range names in words, such as "the billing service".
func (p *proposer) spokenOf(within markdown.Range) []string {
	var paths []string
	previous := ""
	for word := range strings.FieldsSeq(p.Markdown.Slice(within)) {
		name := ""
		if word = strings.TrimRight(word, ".,:;"); isUnit(word) {
			name = previous
		} else if isUnit(previous) {
			name = word
		}
		if previous = word; name == "" {
			continue
		}
		if folder, ok := p.tree.folderNamed(strings.Trim(name, "`*")); ok {
			paths = append(paths, folder+"/")
		}
	}
	return paths
}

func endsPath(r rune) bool { return r > '~' || r <= ' ' || strings.ContainsRune(`|"'(),;`, r) }

// commandWords gives the arguments of the commands in a range that may be paths.
func (p *proposer) commandWords(within markdown.Range) []string {
	var commands, found []string
	for _, span := range markdown.Within(p.Markdown.CodeSpans, within) {
		if p.isCommand(span.Code) {
			commands = append(commands, span.Code)
		}
	}
	for _, fence := range markdown.Within(p.Markdown.Fences, within) {
		if slices.Contains([]string{"", "sh", "bash", "shell", "zsh", "console"}, strings.ToLower(fence.Info)) {
			commands = append(commands, p.Markdown.Slice(fence.Content))
		}
	}
	for _, command := range commands {
		for line := range strings.Lines(command) {
			line := strings.FieldsFunc(line, func(r rune) bool { return endsPath(r) || r == '=' })
			for i := 1; i < len(line); i++ {
				if anyOf(line[i-1:i], "cd", "-C", "--filter", "--workspace", "--prefix", "--package") {
					found = append(found, workingFolder(line[i]))
				} else if strings.Contains(line[i], "/") {
					found = append(found, strings.TrimSuffix(line[i], "...")) // Go's way to name all beneath a folder
				}
			}
		}
	}
	return found
}

func (p *proposer) proseIn(within markdown.Range) []string {
	first, _ := slices.BinarySearchFunc(p.prose, within.Start, func(r markdown.Range, start int) int { return r.End - start })
	var texts []string
	for _, prose := range p.prose[first:] {
		if prose.Start >= within.End {
			break
		}
		texts = append(texts, p.Markdown.Text[max(prose.Start, within.Start):min(prose.End, within.End)])
	}
	return texts
}

// opening gives the first sentence of a section's text, where it would say what it is about.
func (p *proposer) opening(section markdown.Section) markdown.Range {
	sentence := strings.TrimLeft(p.Markdown.Text[section.BodyStart:section.OwnEnd], " \t\r\n")
	start := section.OwnEnd - len(sentence)
	if lists := markdown.Within(p.Markdown.Lists, markdown.Range{Start: start, End: start + 1}); len(lists) > 0 && len(lists[0].Items) > 2 {
		sentence = "" // one item does not speak for the others
	}
	for _, end := range []string{"\n\n", "\n\r", ". ", ".\n", ".\r", "。", "\n-", "\n* ", "\n|", "\n```"} {
		sentence, _, _ = strings.Cut(sentence, end)
	}
	return markdown.Range{Start: start, End: start + len(sentence)}
}
