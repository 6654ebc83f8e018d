package checks

import (
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/lint"

	"github.com/bmatcuk/doublestar/v4"

	"rulekeeper/internal/config"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/fsys"
)

// inventoryRow is a file's name in an inventory.
type inventoryRow struct {
	name   string
	whole  bool // name is relative to Root, and not just the end of a path
	offset int
}

var inventoryGuard = lint.Check{
	ID:    "inventory",
	Level: diag.Error,
	Trigger: "With `guards.inventory`: a file that matches `files` has no row in `document`, or a row names such a " +
		"file that is gone. A row is a line of a table or list, or one that starts with the name. It may give the " +
		"whole path, a link or the path's end.",
	Advice: "An inventory is only worth searching while it is complete. Add the row, or update the one that is out of " +
		"date.",
	Needs: lint.Text | lint.Neighbours,
	Run:   runInventory,
}

func runInventory(p *lint.Pass) {
	for _, guard := range p.Config.Guards.Inventory {
		names, edited := guardedNames(p, guard.Files), confinedTo(p, guard.Document)
		if !p.Selected.Whole() && len(names) == 0 && !edited {
			continue
		}
		document, entry := configured(p, guard.Document)
		if entry.Type != fsys.Regular {
			reportMissingTarget(p, guard.Origin, guard.Document)
			continue
		}
		text, err := p.Read(document)
		if p.Fail(err); err != nil {
			continue
		}
		rows := inventoryRows(p, text, guard)
		reportUnlisted(p, guard, names, rows)
		for _, row := range goneRows(p, guard, names, rows, edited) {
			p.Report(diag.Finding{Path: document, Line: lineNumber(text, row.offset), Key: row.name, Message: fmt.Sprintf(
				"This row names %s, which is gone, so the inventory misleads. Correct the row, or take it out.", row.name)})
		}
	}
}

// goneRows gives the rows whose files are gone. A confined run can tell only for a whole path.
func goneRows(p *lint.Pass, guard config.Inventory, names []string, rows []inventoryRow, edited bool) []inventoryRow {
	// Where the glob takes any name, as src/** does, a word with a dot in it need not be a file.
	endings, ends := map[string]bool{path.Ext(guard.Files): true}, map[string]bool{}
	for _, name := range names {
		endings[path.Ext(name)] = true
	}
	delete(endings, "")
	if p.Selected.Whole() {
		for _, name := range p.Listed() {
			for _, end := range pathEnds(name) {
				ends[end] = true
			}
		}
	}
	var gone []inventoryRow
	seen := map[string]bool{}
	for _, row := range rows {
		missing := p.Selected.Whole() && !ends[row.name] && endings[path.Ext(row.name)] && !strings.HasPrefix(path.Base(row.name), ".") && !strings.Contains(row.name, " ")
		if row.whole && (p.Selected.Whole() || edited || slices.Contains(names, row.name)) {
			_, entry := p.Resolve(filepath.Join(p.Root, row.name))
			missing = entry.Type == fsys.Missing
		}
		if missing && !seen[row.name] {
			seen[row.name], gone = true, append(gone, row)
		}
	}
	return gone
}

func reportUnlisted(p *lint.Pass, guard config.Inventory, names []string, rows []inventoryRow) {
	whole, short := map[string]bool{guard.Document: true}, map[string]bool{}
	for _, row := range rows {
		if row.whole {
			whole[row.name] = true
		} else {
			short[row.name] = true
		}
	}
	for _, name := range names {
		if whole[name] || slices.ContainsFunc(pathEnds(name), func(end string) bool { return short[end] }) {
			continue
		}
		if path, _, ok := plainFile(p, name); ok && inWholeRun(p, name) {
			p.Report(diag.Finding{Path: path, Key: guard.Document, Message: fmt.Sprintf(
				"This file has no row in %s, so a search there will not find it. Add a row for %s.", guard.Document, name)})
		}
	}
}

// pathEnds gives a/b/c, b/c and c.
func pathEnds(name string) []string {
	ends := []string{name}
	for _, rest, more := strings.Cut(name, "/"); more; _, rest, more = strings.Cut(rest, "/") {
		ends = append(ends, rest)
	}
	return ends
}

// inventoryRows takes from each row the first cell that names a file of the guard. Later cells only talk about files.
func inventoryRows(p *lint.Pass, text string, guard config.Inventory) []inventoryRow {
	var rows []inventoryRow
	commentEnd := 0
	for offset, line := range unfencedLines(text, 0) {
		if strings.HasPrefix(strings.TrimSpace(line), "<!--") && offset >= commentEnd {
			inside, _, _ := strings.Cut(text[offset:], "-->")
			commentEnd = offset + len(inside)
		}
		if offset < commentEnd {
			continue
		}
		for _, cell := range rowCells(line) {
			before := len(rows)
			for _, written := range namesInCell(cell) {
				if row, ok := readInventoryRow(p, written, guard); ok {
					row.offset = offset
					rows = append(rows, row)
				}
			}
			found := rows[before:]
			if slices.ContainsFunc(found, func(row inventoryRow) bool { return row.whole }) && strings.Contains(cell, "](") {
				// A link's text is only a label for the whole path that the link gives.
				rows = rows[:before+len(slices.DeleteFunc(found, func(row inventoryRow) bool { return !row.whole }))]
			}
			// Where the glob takes any name, a plain word may be a file without an extension or just a title.
			if slices.ContainsFunc(rows[before:], func(row inventoryRow) bool { return row.whole || path.Ext(row.name) != "" }) {
				break
			}
		}
	}
	return rows
}

// rowCells splits a table's row, or a list item at its dashes and colons. Of any other line it gives the first word.
func rowCells(line string) []string {
	if strings.Contains(line, "|") {
		return strings.Split(line, "|")
	}
	item, ok := cutListMarker(line)
	if !ok {
		words := strings.Fields(strings.TrimLeft(line, "#"))
		return words[:min(len(words), 1)]
	}
	for _, separator := range [...]string{": ", " - ", " – ", " — "} {
		item = strings.ReplaceAll(item, separator, "|")
	}
	return strings.Split(item, "|")
}

// namesInCell gives what may be a file's name: each code span and link target, which may hold spaces, and each other word.
func namesInCell(cell string) []string {
	var names []string
	if plain := strings.TrimSpace(cell); strings.Contains(plain, " ") && isLiteralPath(plain, " ") {
		if !strings.ContainsAny(plain, "./") {
			return nil
		}
		// A path with spaces in it, and no backticks around it.
		if words := strings.Fields(plain); strings.Contains(words[0], "/") && path.Ext(words[0]) == "" && path.Ext(words[len(words)-1]) != "" {
			return []string{plain}
		}
	}
	for at := strings.Index(cell, "]("); at >= 0; at = strings.Index(cell, "](") {
		written := linkDestination(cell, at+len("]("))
		target, _, _ := strings.Cut(cell[written.Start:written.End], "#")
		if target, err := url.PathUnescape(target); err == nil && !strings.Contains(target, "://") {
			names = append(names, target)
		}
		cell = strings.Replace(cell[:at], "[", " ", 1) + " " + cell[written.End:]
	}
	for i, part := range strings.Split(cell, "`") {
		if i%2 == 1 {
			names = append(names, part)
			continue
		}
		for word := range strings.FieldsFuncSeq(strings.ReplaceAll(part, "<br>", " "), func(r rune) bool { return r <= ' ' || r == ',' }) {
			names = append(names, strings.TrimRight(strings.Trim(strings.ReplaceAll(word, `\_`, "_"), `*"'();:`), "."))
		}
	}
	return names
}

// readInventoryRow reads a name as a path from the root, a path from the document, or the end of a path.
func readInventoryRow(p *lint.Pass, written string, guard config.Inventory) (inventoryRow, bool) {
	name := strings.TrimPrefix(path.Clean(strings.ReplaceAll(withoutLineNumber(written), `\`, "/")), "/")
	if strings.ContainsAny(name, "*{<") || strings.HasSuffix(written, "/") || name == "." {
		return inventoryRow{}, false
	}
	base, pattern := doublestar.SplitPattern(guard.Files)
	if fromDocument := path.Join(path.Dir(guard.Document), name); strings.HasPrefix(name, "../") {
		return inventoryRow{name: fromDocument, whole: true}, !strings.HasPrefix(fromDocument, "../") && config.Covers(guard.Files, fromDocument)
	}
	if first, _, nested := strings.Cut(name, "/"); nested && config.Covers(guard.Files, name) {
		// **/*.ts also covers the end of a path, which then starts with no folder of the root.
		if _, entry := configured(p, first); base != "." || entry.Type == fsys.Folder {
			return inventoryRow{name: name, whole: true}, true
		}
	}
	last := pattern[strings.LastIndexByte(pattern, '/')+1:]
	return inventoryRow{name: name}, config.Covers(last, path.Base(name)) || !doublestar.ValidatePattern(last) && path.Ext(name) != ""
}
