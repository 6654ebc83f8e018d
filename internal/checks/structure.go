package checks

import (
	"fmt"
	"slices"
	"strings"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/markdown"
)

var structureGuard = &lint.Check{
	ID:    "structure",
	Level: diag.Error,
	Summary: "With `guards.structure`: a file that matches `files` lacks one of the `headings`, has them out of order, " +
		"or has one only inside a fence or quote. Their level and letter case do not matter.",
	Help:  "Notes with the same headings can be searched instead of read whole. Add or move the heading.",
	Needs: lint.Text,
	Run:   runStructure,
}

func runStructure(p *lint.Pass) {
	for _, guard := range p.Config.Guards.Structure {
		reportIdle(p, guard.Origin, guard.Files)
		for _, name := range guardedNames(p, guard.Files) {
			path, _, ok := plainFile(p, name)
			if !ok {
				continue
			}
			faults := headingFaults(p.Parse(readConfigured(p, path)).Markdown(), guard.Headings)
			if len(faults) > 0 && inWholeRun(p, name) {
				for _, fault := range faults {
					fault.Path = path
					p.Report(fault)
				}
			}
		}
	}
}

// headingFaults returns a finding for each required heading that is missing, and one if the others are out of order.
func headingFaults(note *markdown.Document, required []string) []diag.Finding {
	var faults []diag.Finding
	previous := -1
	ordered := true
	for _, heading := range required {
		isIt := func(section markdown.Section) bool { return sameHeading(section.Title, heading) }
		if at := slices.IndexFunc(note.Sections[previous+1:], isIt); at >= 0 {
			previous += at + 1
		} else if early := slices.IndexFunc(note.Sections, isIt); early < 0 {
			faults = append(faults, missingHeading(note, heading))
		} else if ordered {
			ordered = false
			faults = append(faults, diag.Finding{
				Line: note.Sections[early].Line, Key: "out of order",
				Message: fmt.Sprintf(`The heading "%s" stands before "%s". Put the sections in this order: %s.`,
					note.Sections[early].Title, note.Sections[previous].Title, strings.Join(required, ", ")),
			})
		}
	}
	return faults
}

func missingHeading(note *markdown.Document, heading string) diag.Finding {
	missing := diag.Finding{Key: heading, Message: `The required heading "` + heading + `" is missing. Add that section.`}
	for line := range note.Lines(markdown.Range{End: len(note.Text)}) {
		if text := strings.TrimLeft(note.Slice(line), "> \t"); strings.HasPrefix(text, "#") && sameHeading(text, heading) {
			missing.Line = note.Line(line.Start)
			missing.Message = `The required heading "` + heading + `" stands only inside a fence, quote or other ` +
				"block, where it starts no section. Add it outside."
			break
		}
	}
	return missing
}

// sameHeading compares titles without their case, hashes, emphasis or a closing colon.
func sameHeading(a, b string) bool {
	plain := func(title string) string {
		title = strings.ReplaceAll(strings.TrimLeft(title, "#"), "`", "")
		return strings.Join(strings.Fields(strings.Trim(title, "*: \t\r\n")), " ")
	}
	return strings.EqualFold(plain(a), plain(b))
}
