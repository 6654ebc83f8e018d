package checks

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"rulekeeper/internal/checks/mentions"
	"rulekeeper/internal/config"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/fsys"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/markdown"
)

var inventoryGuard = &lint.Check{
	ID:    "inventory",
	Level: diag.Error,
	Summary: "With `guards.inventory`: a file that matches `files` has no row in `document`, or a row names such a " +
		"file that is gone. A row is a line of a table or list, or one that starts with the name. It may give the " +
		"whole path, a link or the path's end.",
	Help: "An inventory is only worth searching while it is complete. Add the row, or update the one that is out of " +
		"date.",
	Needs: lint.Text | lint.Neighbours,
	Run:   runInventory,
}

// inventoryRow is a file's name in an inventory.
type inventoryRow struct {
	name  string
	whole bool // The name is relative to Root, and not just the end of a path.
	line  int
}

func runInventory(p *lint.Pass) {
	for _, guard := range p.Config.Guards.Inventory {
		reportIdle(p, guard.Origin, guard.Files)
		names := guardedNames(p, guard.Files)
		if !p.Selected.Whole() && len(names) == 0 && !confinedTo(p, guard.Document) {
			continue
		}
		document, entry := configured(p, guard.Document)
		if entry.Type != fsys.Regular {
			reportMissingTarget(p, guard.Origin, guard.Document)
			continue
		}
		text, err := p.Read(document)
		if err != nil {
			p.Fail(err)
			continue
		}
		rows := inventoryRows(p, p.Parse(text).Markdown(), guard)
		reportUnlisted(p, guard, names, rows)
		for _, row := range goneRows(p, guard, names, rows) {
			p.Report(diag.Finding{
				Path: document, Line: row.line, Key: row.name,
				Message: "This row names " + row.name + ", which is gone, so the inventory misleads. " +
					"Correct the row, or take it out.",
			})
		}
	}
}

// goneRows returns the rows whose files are gone. A confined run can tell only for a whole path.
func goneRows(p *lint.Pass, guard config.Inventory, names []string, rows []inventoryRow) []inventoryRow {
	// Where the glob takes any name, as src/** does, a word with a dot in it need not be a file.
	endings := map[string]bool{path.Ext(guard.Files): true}
	for _, name := range names {
		endings[path.Ext(name)] = true
	}
	delete(endings, "")
	ends := map[string]bool{}
	if p.Selected.Whole() {
		for _, name := range p.Listed() {
			for _, end := range pathEnds(name) {
				ends[end] = true
			}
		}
	}
	everyRow := p.Selected.Whole() || confinedTo(p, guard.Document)
	var gone []inventoryRow
	seen := map[string]bool{}
	for _, row := range rows {
		isFile := endings[path.Ext(row.name)] && path.Base(row.name)[0] != '.' && !strings.Contains(row.name, " ")
		missing := p.Selected.Whole() && isFile && !ends[row.name]
		if row.whole && (everyRow || slices.Contains(names, row.name)) {
			missing = !exists(p, filepath.Join(p.Root, row.name))
		}
		if missing && !seen[row.name] {
			seen[row.name] = true
			gone = append(gone, row)
		}
	}
	return gone
}

func reportUnlisted(p *lint.Pass, guard config.Inventory, names []string, rows []inventoryRow) {
	whole := map[string]bool{guard.Document: true}
	short := map[string]bool{}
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
			p.Report(diag.Finding{
				Path: path, Key: guard.Document,
				Message: fmt.Sprintf("This file has no row in %s, so a search there will not find it. Add a row for %s.",
					guard.Document, name),
			})
		}
	}
}

// pathEnds returns a/b/c, b/c and c.
func pathEnds(name string) []string {
	ends := []string{name}
	for _, rest, more := strings.Cut(name, "/"); more; _, rest, more = strings.Cut(rest, "/") {
		ends = append(ends, rest)
	}
	return ends
}

// inventoryRows takes from each row the first cell that names a file of the guard. Later cells only talk about files.
func inventoryRows(p *lint.Pass, d *markdown.Document, guard config.Inventory) []inventoryRow {
	var rows []inventoryRow
	for _, passage := range d.Passages {
		for line := range d.Lines(passage) {
			for _, cell := range mentions.Cells(d, line) {
				var found []inventoryRow
				for _, written := range mentions.NamesIn(d, cell) {
					if row, ok := readInventoryRow(p, written, guard); ok {
						row.line = d.Line(line.Start)
						found = append(found, row)
					}
				}
				isWhole := func(row inventoryRow) bool { return row.whole }
				if slices.ContainsFunc(found, isWhole) && len(markdown.Within(d.Links, cell)) > 0 {
					// A link's text is only a label for the whole path that the link leads to.
					found = slices.DeleteFunc(found, func(row inventoryRow) bool { return !row.whole })
				}
				rows = append(rows, found...)
				// Where the glob takes any name, a plain word may be a file without an extension or just a title.
				if slices.ContainsFunc(found, func(row inventoryRow) bool { return row.whole || path.Ext(row.name) != "" }) {
					break
				}
			}
		}
	}
	return rows
}

// readInventoryRow reads a name as a path from the root, a path from the document, or the end of a path.
func readInventoryRow(p *lint.Pass, written string, guard config.Inventory) (inventoryRow, bool) {
	name := strings.TrimPrefix(path.Clean(strings.ReplaceAll(written, `\`, "/")), "/")
	if strings.ContainsAny(name, "*{<") || strings.HasSuffix(written, "/") || name == "." {
		return inventoryRow{}, false
	}
	base, pattern := doublestar.SplitPattern(guard.Files)
	if fromDocument := path.Join(path.Dir(guard.Document), name); strings.HasPrefix(name, "../") {
		covered := !strings.HasPrefix(fromDocument, "../") && config.Covers(guard.Files, fromDocument)
		return inventoryRow{name: fromDocument, whole: true}, covered
	}
	if first, _, nested := strings.Cut(name, "/"); nested && config.Covers(guard.Files, name) {
		// **/*.ts also covers the end of a path, which then starts with no folder of the root.
		if _, entry := configured(p, first); base != "." || entry.Type == fsys.Folder {
			return inventoryRow{name: name, whole: true}, true
		}
	}
	last := pattern[strings.LastIndexByte(pattern, '/')+1:]
	covered := config.Covers(last, path.Base(name)) || !doublestar.ValidatePattern(last) && path.Ext(name) != ""
	return inventoryRow{name: name}, covered
}
