package display

import (
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/clipperhouse/displaywidth"
	"golang.org/x/term"
)

// Screen is where output goes: how wide it is, and whether it shows colour.
type Screen struct {
	Width       int  // This counts cells, and is 80 for a pipe or a file.
	Interactive bool // It is a terminal, so a line can be redrawn.
	colour      bool
}

// Terminal describes w. Colour needs a terminal, and NO_COLOR or TERM=dumb turns it off.
func Terminal(w io.Writer) Screen {
	screen := Screen{Width: 80}
	file, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return screen
	}
	if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
		screen.Width = width
	}
	screen.Interactive = os.Getenv("TERM") != "dumb"
	screen.colour = screen.Interactive && os.Getenv("NO_COLOR") == ""
	return screen
}

// Style is a terminal's code for a look.
type Style int

// The styles in use. They follow the user's own colour scheme.
const (
	Plain  Style = 0
	Bold   Style = 1
	Dim    Style = 2
	Red    Style = 31
	Green  Style = 32
	Yellow Style = 33
	Cyan   Style = 36
)

// Span returns text in this style.
func (s Style) Span(text string) Span { return Span{Style: s, Text: text} }

// paint styles text, if the screen shows colour. Measure and pad text before painting it.
func (s Screen) paint(style Style, text string) string {
	if !s.colour || style == Plain || text == "" {
		return text
	}
	return "\x1b[" + strconv.Itoa(int(style)) + "m" + text + "\x1b[0m"
}

// Cells is the width of text on a terminal, where CJK characters and emoji take two cells.
func Cells(text string) int { return displaywidth.String(text) }

// Pad fills text with spaces on the right to the given width in cells.
func Pad(text string, width int) string {
	return text + strings.Repeat(" ", max(width-Cells(text), 0))
}

// PadLeft fills text with spaces on the left to the given width in cells.
func PadLeft(text string, width int) string {
	return strings.Repeat(" ", max(width-Cells(text), 0)) + text
}

// Clip cuts the end off text that is wider than width cells.
func Clip(text string, width int) string {
	if Cells(text) <= width {
		return text
	}
	return strings.TrimRight(displaywidth.TruncateString(text, width-1, ""), " ") + "…"
}

// ClipPath leaves folders out of the middle of a path that is wider than width cells, or else clips its name.
func ClipPath(path string, width int) string {
	if Cells(path) <= width {
		return path
	}
	top, rest, _ := strings.Cut(path, "/")
	for _, start := range []string{top + "/…/", "…/"} {
		for end, cut := rest, rest != ""; cut; _, end, cut = strings.Cut(end, "/") {
			if Cells(start+end) <= width {
				return start + end
			}
		}
	}
	return Clip(path[strings.LastIndexByte(path, '/')+1:], width)
}

// wrap breaks text at spaces into lines of at most width cells. A longer word gets a line of its own.
func wrap(text string, width int) []string {
	var lines []string
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && Cells(lines[last])+1+Cells(word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
