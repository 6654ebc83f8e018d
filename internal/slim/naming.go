package slim

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/git"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/parallel"
	"rulekeeper/internal/rulemap"
	"rulekeeper/internal/rules"
)

// search is git's answer to which files hold a word.
type search struct {
	files []string
	err   error
}

// SearchAhead looks for the code that names a Markdown file, which nearly every plan needs.
func (e *Editor) SearchAhead(ctx context.Context) { e.search(ctx, ".md") }

func (e *Editor) search(ctx context.Context, word string) search {
	return e.searches.Get(word, func() (found search) {
		found.files, found.err = git.Grep(ctx, e.Checkout, word)
		return found
	})
}

// filesNaming returns the paths of the repository's text files that hold one of some file names.
func (e *Editor) filesNaming(ctx context.Context, names []string) (paths []string, err error) {
	// Git reads each file once for every pattern, so it is asked only for the ending that the names share.
	var endings []string
	for _, name := range names {
		endings = AppendNew(endings, cmp.Or(filepath.Ext(name), name))
	}
	files := slices.DeleteFunc(slices.Clone(e.repoFiles), func(name string) bool { return filepath.Ext(name) != ".md" })
	for _, ending := range endings {
		found := e.search(ctx, ending)
		files = append(files, found.files...)
		err = errors.Join(err, found.err)
	}
	paths = make([]string, len(files))
	parallel.Times(len(files), func(i int) {
		path := filepath.Join(e.Root, files[i])
		if (fsys.Disk{}).Stat(path).Type != fsys.Regular {
			return
		}
		text, _ := fsys.ReadFile(path, rules.MaxFileSize) // Nobody follows a reference in a file that cannot be read.
		if slices.ContainsFunc(endings, func(ending string) bool { return holdsName(text, names, ending, "") }) {
			paths[i] = path
		}
	})
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" }), err
}

// holdsName reports whether a text has one of some names where an ending and then a mark stand.
func holdsName(text string, names []string, ending, mark string) bool {
	for at := 0; ; {
		next := strings.Index(text[at:], ending+mark)
		if next < 0 {
			return false
		}
		upToEnding := text[:at+next+len(ending)]
		if slices.ContainsFunc(names, func(name string) bool { return strings.HasSuffix(upToEnding, name) }) {
			return true
		}
		at = len(upToEnding) + len(mark)
	}
}

// isCitedRule reports whether a skill or other instructions send the model to a rule by its file's name.
// A fence that nothing closes would swallow the comment that such a rule gets.
func (p *placement) isCitedRule(source *Source) bool {
	runsToEnd := func(fence markdown.Fence) bool { return !fence.Closed && fence.End >= len(source.Markdown.Text) }
	return source.File != nil && source.File.IsRule() && p.citedNames()[filepath.Base(source.name)] &&
		!slices.ContainsFunc(source.Markdown.Fences, runsToEnd)
}

// findCitedNames returns the Markdown files that the instructions name, without their folders. The map does not count.
func (e *Editor) findCitedNames() map[string]bool {
	var texts []string
	for _, file := range e.Files() {
		span, _ := rulemap.WrittenSpan(file.Markdown())
		texts = append(texts, file.Text()[max(span.End, file.BodyOffset):], file.Text()[:span.Start])
	}
	for _, skill := range e.Skills() {
		texts = append(texts, skill.Text())
	}
	names := map[string]bool{}
	for _, text := range texts {
		for before := range strings.SplitSeq(text, ".md") {
			names[before[strings.LastIndexAny(before, "/`([\"' \n")+1:]+".md"] = true
		}
	}
	return names
}
