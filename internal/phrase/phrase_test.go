package phrase

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestIn(t *testing.T) {
	for text, want := range map[string]bool{
		"the log.": true, "catalog, then log": true, "lessons": true, "use when": true, "変更履歴です": true,
		"catalog": false, "logs": false, "log_level": false, "use whenever": false, "": false,
		"การทดสอบระบบ": true, "log\u0301": false, "LOG": true,
	} {
		if List("log,lesson*,use when,履歴,ทดสอบ").In(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func TestFindReturnsTheFirstPhraseThatIndexFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	parts := []string{"log", "s", "use", "when", "é", "履歴", "_", "7", " ", " ", "-", "`"}
	phrases := []string{"log", "logs", "use when", "when*", "履歴", "é", "`", "7*"}
	found := 0
	for range 5000 {
		text := ""
		for range random.IntN(8) {
			text += parts[random.IntN(len(parts))]
		}
		want := -1
		for _, phrase := range phrases {
			if at := Index(text, phrase); at >= 0 && (want < 0 || at < want) {
				want = at
				found++
			}
		}
		if got, _ := List(strings.Join(phrases, ",")).Find(text); got != want {
			t.Fatalf("%q: got %d, want %d", text, got, want)
		}
	}
	if found == 0 {
		t.Fatal("no text had a phrase")
	}
}

func TestAnItemIsFoundAsIfItsListWereSplit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func(length int) string {
		letters := make([]byte, random.IntN(length))
		for i := range letters {
			letters[i] = "ab,"[random.IntN(3)]
		}
		return string(letters)
	}
	for range 5000 {
		list := text(12)
		word := text(4)
		if want := slices.Contains(strings.Split(list, ","), word); List(list).Has(word) != want {
			t.Fatalf("%q in %q: want %t", word, list, want)
		}
	}
}

func TestSlug(t *testing.T) {
	for topic, want := range map[string]string{
		"The author's rule":      "author-rule",
		"What’s new in C# code":  "what-new-csharp-code",
		"हिंदी नियम":             "हिंदी-नियम",
		strings.Repeat("規", 100): strings.Repeat("規", 30),
	} {
		if got := Slug(topic); got != want {
			t.Errorf("%s: got %s, want %s", topic, got, want)
		}
	}
}
