package mentions

import (
	"path"
	"strings"

	"rulekeeper/internal/phrase"
)

// Many files have these names, so another one is no sign of a move.
const commonStems phrase.List = "index,main,mod,lib,__init__,types,utils,config,constants,helpers,readme,skill," +
	"claude,agents,page,layout,route,package,test,tests,examples"

// Namesakes returns, by the Stem of each of some names, the files and folders among the sorted files that have it.
func Namesakes(files, names []string) map[string][]string {
	byStem := map[string][]string{}
	for _, name := range names {
		byStem[Stem(name)] = nil
	}
	previous := ""
	for _, file := range files {
		// The list is sorted, so a folder that the previous file lies in has been seen.
		for name := file; name != "" && !isBeneath(previous, name); name = name[:max(strings.LastIndexByte(name, '/'), 0)] {
			stem := Stem(name)
			if others, wanted := byStem[stem]; wanted {
				byStem[stem] = append(others, name)
			}
		}
		previous = file
	}
	return byStem
}

// Stem returns a file's own name in lower case, without its extension.
func Stem(name string) string {
	return strings.ToLower(strings.TrimSuffix(path.Base(name), path.Ext(name)))
}

func isBeneath(name, folder string) bool {
	rest, ok := strings.CutPrefix(name, folder)
	return ok && strings.HasPrefix(rest, "/")
}

// MovedTo returns the namesake that a missing file most likely is now, or "" if none stands out.
func MovedTo(missing string, namesakes []string) string {
	dir := path.Dir(missing)
	best := ""
	most := 0
	for _, other := range namesakes {
		var score int
		switch {
		case path.Dir(other) == dir:
			score = 5 // Only its extension or its letter case changed.
		case path.Base(other) != path.Base(missing):
			continue
		case path.Base(path.Dir(other)) == path.Base(dir):
			score = 4 // Its whole folder moved.
		case commonStems.Has(Stem(missing)):
			continue
		case isBeneath(other, dir):
			score = 3
		case isBeneath(other, path.Dir(dir)):
			score = 2
		default:
			score = 1
		}
		if score > most {
			best = other
			most = score
		} else if score == most {
			best = ""
		}
	}
	return best
}
