package phrase

import (
	"slices"
	"strings"
	"unicode"
)

// IsWordRune reports whether a character is a letter or a digit.
func IsWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// SpaceHumps puts a space between the words of a name in camel case.
func SpaceHumps(name string) string {
	var spaced strings.Builder
	var previous rune
	for _, r := range name {
		if unicode.IsLower(previous) && unicode.IsUpper(r) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		previous = r
	}
	return spaced.String()
}

// Words returns the words of a title in lower case.
func Words(title string) []string { return LowerWords(strings.ToLower(title)) }

// LowerWords is Words for a text that is in lower case already.
func LowerWords(lower string) []string {
	return strings.FieldsFunc(lower, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && r != '#' && r != '+'
	})
}

// NameWords is how many words a name has at most.
const NameWords = 4

// Slug returns the name for a file on a topic, without an extension. It is empty if the topic has no words.
func Slug(topic string) string {
	spelling := strings.NewReplacer("C#", "csharp", "#", " ", "++", "pp", "+", " ", "'s ", " ", "’s ", " ")
	words := Words(spelling.Replace(topic))
	words = slices.DeleteFunc(words, Filler.Has)
	const maxName = 30 // characters, so that two in any script fit a file's name
	name := []rune(strings.Join(words[:min(len(words), NameWords)], "-"))
	if len(name) > maxName && len(words) > 1 {
		return Slug(strings.Join(words[:min(len(words), NameWords)-1], " "))
	}
	return string(name[:min(len(name), maxName)])
}
