package slim

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/git"
)

// search is git's answer to where a word occurs.
type search struct {
	matches  []git.Match
	searched bool
	err      error
}

// SearchAhead looks for the lines that name a Markdown file, which nearly every plan needs.
func (e *Editor) SearchAhead(ctx context.Context) { e.search(ctx, ".md") }

func (e *Editor) search(ctx context.Context, word string) search {
	return e.searches.Get(word, func() (found search) {
		found.matches, found.searched, found.err = git.Grep(ctx, e.Checkout, word)
		return found
	})
}

// filesNaming lists the text files that hold one of some file names, relative to the root. Outside git it returns
// those that are Markdown, since a home folder is too large to search.
func (e *Editor) filesNaming(ctx context.Context, names []string) ([]string, error) {
	// Git reads each file once for every pattern, so it is asked for the ending that the names share.
	var endings, files []string
	for _, name := range names {
		endings = AppendNew(endings, cmp.Or(filepath.Ext(name), name))
	}
	for _, ending := range endings {
		found := e.search(ctx, ending)
		if found.err != nil {
			return nil, found.err
		}
		if !found.searched {
			isOther := func(name string) bool { return filepath.Ext(name) != ".md" }
			return slices.DeleteFunc(slices.Clone(e.repoFiles), isOther), nil
		}
		for _, match := range found.matches {
			isListed := len(files) > 0 && files[len(files)-1] == match.File
			if !isListed && slices.ContainsFunc(names, func(name string) bool { return strings.Contains(match.Line, name) }) {
				files = append(files, match.File)
			}
		}
	}
	return files, nil
}
