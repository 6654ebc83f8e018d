package markdown

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
)

const frontmatter = "---\npaths: x\n---\n"

var sample = strings.ReplaceAll(`Intro ´a´ and ´´b ´ c´´.

# The *one* ´top´ &amp; [link](a.md) #

´´´sh
# not a heading
´´´

> # quoted

- # listed
  - inner

- second

<!--
# commented
-->

Setext
------

text before
| A | B \| C |
|---|:-:|
| ´stray | x |
| ´y´ | [![i](<i m.png>)](b.md#c "title") |
---

### Deep <!-- hidden -->

    # indented

[use][label] <img src="p.png">

[label]: ../d\_e.md

## Last

~~~~
open
~~~
`, "´", "`")

func texts[T any](all []T, describe func(T) string) []string {
	var got []string
	for _, one := range all {
		got = append(got, strings.ReplaceAll(describe(one), "\r", ""))
	}
	return got
}

func TestParse(t *testing.T) {
	for name, ending := range map[string]string{"LF": "\n", "CRLF": "\r\n"} {
		t.Run(name, func(t *testing.T) {
			head := strings.ReplaceAll(frontmatter, "\n", ending)
			d := Parse(head+strings.ReplaceAll(sample, "\n", ending), len(head))
			want := func(got []string, want ...string) {
				t.Helper()
				if diff := cmp.Diff(want, got); diff != "" {
					t.Error(diff)
				}
			}
			want(texts(d.Sections, func(s Section) string {
				return fmt.Sprintf("%d %s, lines %d %d %d %d, parent %d",
					s.Level, s.Title, s.Line, d.Line(s.BodyStart), d.Line(s.OwnEnd), d.Line(s.End), s.Parent)
			}),
				"1 The one top & link, lines 6 7 23 46, parent -1",
				"2 Setext, lines 23 25 33 41, parent 0",
				"3 Deep, lines 33 34 41 41, parent 1",
				"2 Last, lines 41 42 46 46, parent 0")
			want(texts(d.Fences, func(f Fence) string {
				return fmt.Sprint(f.Marker, "|", f.Language, "|", f.Closed, "|", d.Slice(f.Content), "|", d.Slice(f.Range))
			}), "```|sh|true|# not a heading\n|```sh\n# not a heading\n```\n", "~~~~||false|open\n~~~\n|~~~~\nopen\n~~~\n")
			want(texts(d.Tables, func(table Table) string {
				return fmt.Sprintf("%d %d %d", d.Line(table.Header.Start), len(table.Rows), d.Line(table.Rows[0].Start))
			}), "27 2 29")
			want(texts(d.Lists, func(l List) string { return fmt.Sprint(l.Nested, len(l.Items), d.Slice(l.Items[0])) }),
				"false 2- # listed\n  - inner\n", "true 1  - inner\n")
			want(texts(d.Links, func(l Link) string { return d.Slice(l.Range) + "|" + l.Target }),
				"a.md|a.md", "i m.png|i m.png", "b.md#c|b.md#c", "p.png|p.png", `../d\_e.md|../d_e.md`)
			want(texts(d.Uses, func(u Use) string { return fmt.Sprint(d.Line(u.Offset), d.Line(u.Definition)) }), "37 39")
			want(texts(d.CodeSpans, func(s CodeSpan) string { return d.Slice(s.Range) + s.Code }),
				"`a`a", "``b ` c``b ` c", "`top`top", "`y`y")
			want(texts(d.Comments, d.Slice), "<!--\n# commented\n-->", "<!-- hidden -->")
			want(texts(d.Blocks[7:10], func(b Block) string { return fmt.Sprint(b.Paragraph, d.Line(b.Start), d.Line(b.End)) }),
				"true 26 27", "false 27 31", "false 31 32")
			want(d.Anchors(), "the-one-top--link", "setext", "deep", "last")
			var prose string
			for i := range len(d.Text) {
				if d.InProse(i) {
					prose += d.Text[i : i+1]
				}
			}
			for word, isProse := range map[string]bool{
				"Intro": true, "quoted": true,
				"paths": false, "top": false, "heading": false, "commented": false, "indented": false,
			} {
				if strings.Contains(prose, word) != isProse {
					t.Errorf("%q in prose: %v", word, !isProse)
				}
			}
		})
	}
}

func TestBodyMayBeginWithinALine(t *testing.T) {
	if d := Parse("\ufeff# A", len("\ufeff")); len(d.Sections) != 1 || d.Slice(d.Sections[0].Range) != "# A" {
		t.Errorf("got %+v", d.Sections)
	}
}

func TestListEndsBeforeAOneLineParagraph(t *testing.T) {
	if d := Parse("- a\n  b\n\nc\n", 0); d.Slice(d.Lists[0].Range) != "- a\n  b\n" {
		t.Errorf("got %+v", d.Lists)
	}
}

func TestLimits(t *testing.T) {
	for unit, partial := range map[string]bool{
		">": true, "1. ": true, "[](": true, "x <!-- ": true, "x\\``": true,
		"- a. 1. ": false, "[": false, "[a](b) `c` <b> [`d`](e)\n": false,
	} {
		d := Parse(strings.Repeat(unit, 20_000)+"\n\n# End\n", 0)
		if d.Partial != partial || len(d.Sections) != 1 {
			t.Errorf("%q repeated: partial %v, %d sections", unit, d.Partial, len(d.Sections))
		}
	}
}

func FuzzSectionsTileTheText(f *testing.F) {
	f.Add(sample)
	f.Add("a\r\n===\r\n\t- ```\n[a]: b\n-\n>\t`\nx\n`")
	f.Fuzz(func(t *testing.T, body string) {
		d := Parse(body, 0)
		at := d.Preamble.End
		for _, s := range d.Sections {
			if s.Start != at || s.Start >= s.BodyStart || s.BodyStart > s.OwnEnd || s.OwnEnd > s.End {
				t.Fatalf("after %d comes %+v", at, s)
			}
			if s.Parent >= 0 && (d.Sections[s.Parent].End < s.End || d.Sections[s.Parent].Level >= s.Level) {
				t.Fatalf("%+v is not inside its parent", s)
			}
			at = s.OwnEnd
		}
		if at != len(d.Text) {
			t.Fatalf("sections end at %d of %d", at, len(d.Text))
		}
		at = d.Preamble.Start
		for _, block := range append(d.Blocks, Block{Range: Range{Start: len(body), End: len(body)}}) {
			if block.Start < at || strings.TrimSpace(body[at:block.Start]) != "" {
				t.Fatalf("after %d comes the block %+v", at, block)
			}
			at = block.End
		}
		for _, span := range d.CodeSpans {
			if code := d.Slice(span.Range); code[0] != '`' || code[len(code)-1] != '`' {
				t.Fatalf("code span %q", code)
			}
		}
		for _, fence := range d.Fences {
			if len(fence.Marker) < 3 || !strings.Contains(d.Slice(fence.Range), fence.Marker) {
				t.Fatalf("fence %+v", fence)
			}
		}
		for _, list := range d.Lists {
			if list.Items[0].Start != list.Start || list.Items[len(list.Items)-1].End != list.End {
				t.Fatalf("list %+v", list)
			}
		}
		texts(d.Records(), func(r Record) string { return d.Slice(r.Range) })
	})
}

func BenchmarkParse10KB(b *testing.B) {
	closed, _, _ := strings.Cut(sample, "~~~~")
	text := strings.Repeat(closed+strings.Repeat("A sentence of ordinary length, as most rules have them.\n", 10), 10)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Parse(text, 0)
	}
}

// BenchmarkHostile should show about the same speed in bytes at both sizes.
func BenchmarkHostile(b *testing.B) {
	for _, unit := range []string{
		">", "- ", "+ ", "[", "[a](b \"", "[a]\n", "[a]: b\n", "x <!--", "x <a b='",
		"*a ", "`a``", "[[a](b)", "|-\n", "- a\n\n", "<a href='",
	} {
		for _, size := range []int{100_000, 1_000_000} {
			text := "[a]: b\n\n" + strings.Repeat(unit, size/len(unit)) + "x"
			b.Run(fmt.Sprintf("%q/%d", unit, size), func(b *testing.B) {
				b.SetBytes(int64(size))
				for b.Loop() {
					Parse(text, 0)
				}
			})
		}
	}
}

func TestCodeSpansAreThoseOfCommonMark(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	parts := []string{"`", "`", "``", "a", " b", `\`, "*"}
	for range 5000 {
		text := "x"
		for range random.IntN(12) {
			text += parts[random.IntN(len(parts))]
		}
		var want []string
		_ = ast.Walk(parser.New().ParseStringSource(text), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
			if span, ok := node.(*ast.CodeSpan); ok && entering {
				want = append(want, strings.TrimSpace(span.Value.Value([]byte(text))))
			}
			return ast.WalkContinue, nil
		})
		if got := texts(Parse(text, 0).CodeSpans, func(s CodeSpan) string { return s.Code }); !slices.Equal(got, want) {
			t.Fatalf("%q has %q, want %q", text, got, want)
		}
	}
}
