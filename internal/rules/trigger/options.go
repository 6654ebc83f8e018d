package trigger

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"rulekeeper/internal/phrase"
	"rulekeeper/internal/shell"
)

// These options take a value in nearly every program that has them.
const valuedOptions = "-C --directory --filter --from --namespace --package --prefix --profile --project --with"

// inOrderOf rearranges a command towards the words with which a glob begins. It drops the options between them, as in
// "gh pr -R a/b create", and brings forward an option that the glob asks for, as in "git push origin --force".
func inOrderOf(glob, command string) string {
	program, _, _ := strings.Cut(glob, " ")
	typed, _, _ := strings.Cut(command, " ")
	if !matchStars(program, typed) {
		return command
	}
	wanted := strings.Fields(strings.TrimSuffix(glob, ":*"))
	words := strings.Split(command, " ")
	fixed := 1
	if typed == "git" {
		fixed = min(2, len(words)) // The walk of the line knows git's own options.
	}
	a := arrangement{placed: slices.Clone(words[:fixed]), rest: words[fixed:]}
	for len(a.placed) < len(wanted) && wanted[len(a.placed)] != "*" {
		placed := len(a.placed)
		if wanted[placed][0] == '-' {
			a.placeOption(wanted[placed:])
		} else {
			a.placeOperand(wanted[placed])
		}
		if len(a.placed) == placed {
			break
		}
	}
	return strings.Join(append(a.placed, a.rest...), " ")
}

// arrangement is a command's words while they are put in order.
type arrangement struct {
	placed []string
	passed []string // These options stood before a placed operand, and are dropped unless one is wanted later.
	rest   []string
}

// placeOperand places the next operand, spelt as the wanted one if it means the same.
func (a *arrangement) placeOperand(wanted string) {
	valued := valuedOptions
	switch path.Base(a.placed[0]) {
	case "npm":
		valued += " --workspace -w"
	case "gradle", "gradlew":
		valued += " --exclude-task -x"
	}
	isSame := func(word string) bool { return shell.IsSameOperand(a.placed[len(a.placed)-1], wanted, word) }
	count := countOptions(a.rest, func(word string) bool { return matchStars(wanted, word) || isSame(word) }, valued)
	if count == len(a.rest) {
		return
	}
	operand := a.rest[count]
	if isSame(operand) {
		operand = wanted
	}
	a.placed = append(a.placed, operand)
	a.passed = append(a.passed, a.rest[:count]...)
	a.rest = a.rest[count+1:]
}

// placeOption places the first of the wanted words, and the second if it follows as its value. What follows -m or --
// is no option, and an interpreter's own end at its script.
func (a *arrangement) placeOption(wanted []string) {
	endsAtScript := len(a.placed) == 1 && shell.IsInterpreter(a.placed[0])
	letters := "-" // of the short options so far, which may be given apart or together
	for _, words := range []*[]string{&a.passed, &a.rest} {
		before := ""
		for i, word := range *words {
			if isCluster(word) && before != "-m" {
				letters += word
			}
			if spelt, count := asOption((*words)[i:], wanted, letters); count > 0 && before != "-m" {
				a.placed = append(a.placed, spelt...)
				*words = slices.Delete(*words, i, i+count)
				return
			}
			isScript := !isOption(word) && (!isOption(before) || strings.Contains(word, "."))
			if word == "--" || endsAtScript && (isScript || word == "-m") {
				return
			}
			before = word
		}
	}
}

// asOption spells the option with which some words begin as the wanted ones do, and counts the words that it takes.
// The count is 0 if it is another option. letters are the short options up to this one.
func asOption(words, wanted []string, letters string) (spelt []string, count int) {
	hasValue := func(value string) bool { return len(wanted) > 1 && wanted[1] != "*" && matchStars(wanted[1], value) }
	name, value, isJoined := strings.Cut(words[0], "=")
	isWanted := matchStars(wanted[0], words[0])
	switch {
	case isWanted && len(words) > 1 && hasValue(words[1]):
		return words[:2], 2
	case isWanted:
		return words[:1], 1
	case isJoined && name == wanted[0]:
		return []string{name, value}, 1
	case len(words) > 1 && strings.HasPrefix(wanted[0], name+"=") && matchStars(wanted[0], name+"="+words[1]):
		return []string{name + "=" + words[1]}, 2
	case isCluster(name) && isCluster(wanted[0]) && strings.Trim(wanted[0], letters) == "":
		return wanted[:1], 1
	}
	return nil, 0
}

// isCluster reports whether a word is up to three short options, as -am is. A longer one is more often a name.
func isCluster(word string) bool {
	letters, isOption := strings.CutPrefix(word, "-")
	return isOption && letters != "" && len(letters) <= len("abc") && strings.TrimFunc(letters, unicode.IsLetter) == ""
}

// countOptions returns how many of some words come before the first operand. No list can have all the options that take
// a value, so the word after any other is taken for one unless it is the operand that is wanted.
func countOptions(words []string, isWanted func(word string) bool, valued string) int {
	before := ""
	for i, word := range words {
		mayBeValue := strings.HasPrefix(before, "-") && before != "--" && !strings.Contains(before, "=")
		switch {
		case word == "-m": // What follows is another program, or a message.
			return i
		case phrase.Among(before, valued):
		case isWanted(word):
			return i
		case !mayBeValue && !isOption(word) && !strings.HasPrefix(word, shell.UnknownPiece):
			return i
		}
		before = word
	}
	return 0
}

// isOption counts a toolchain of cargo and a variable of make too.
func isOption(word string) bool {
	return strings.IndexAny(word, "-+") == 0 || strings.Contains(word, "=")
}
