package planner

import "testing"

func TestSlug(t *testing.T) {
	for topic, want := range map[string]string{
		"The author's rule":     "author-rule",
		"What’s new in C# code": "what-new-csharp-code",
	} {
		if got := slug(topic); got != want {
			t.Errorf("%s: got %s, want %s", topic, got, want)
		}
	}
}
