package markdown

import "testing"

func TestWrittenAnchors(t *testing.T) {
	for text, want := range map[string]string{
		`<a id="a"></a>`: "a", "<a\tname='a'>": "a", "<h2\nid=a>": "a", `<p class="b" id="a">`: "a",
		"`id=5` <a id=\"a\">": "a", "# B {#a}\r\n": "a", "# B {: #a .c}": "a", "# B <!-- {#a} -->": "a",

		`<a id="">`: "", `<input name="a">`: "", `<p data-id="a">`: "", "Set id=a.": "", "A {#a} b.": "",
	} {
		got := ""
		for _, anchor := range Parse(text, 0).WrittenAnchors() {
			got += anchor.Name
		}
		if got != want {
			t.Errorf("%q has the anchors %q, want %q", text, got, want)
		}
	}
}
