package checks

import (
	"path"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"rulekeeper/internal/checks/headers"
	"rulekeeper/internal/rules"
)

// nearestFolder gives the pattern with its folder replaced by one that was moved, renamed or mistyped, and that works.
func nearestFolder(list *rules.FileList, base, pattern string, works func(string) bool) string {
	const tries = 5
	pattern = strings.TrimPrefix(pattern, "/")
	end := strings.LastIndexByte(pattern[:strings.IndexAny(pattern+"*", `*?[{\`)], '/')
	if end < 0 {
		return ""
	}
	named := pattern[:end]
	parent, name := path.Split(named)
	if base != "" {
		base += "/"
	}
	var near, namesakes []string
	for folder := range list.Folders() {
		folder, inside := strings.CutPrefix(folder, base)
		switch dir, other := path.Split(folder); {
		case !inside:
		case other == name:
			namesakes = append(namesakes, folder)
		case dir == parent && (strings.HasPrefix(other, name) || strings.HasPrefix(name, other) || isTypo(other, name)):
			near = append(near, folder)
		}
	}
	// A name that many folders have, such as src, says nothing by itself.
	for _, folder := range namesakes {
		if len(namesakes) <= 2 || strings.HasSuffix("/"+folder, "/"+named) || strings.HasSuffix(named, "/"+folder) && strings.Contains(folder, "/") || isTypo(folder, named) {
			near = append(near, folder)
		}
	}
	distances := map[string]int{}
	for _, folder := range near {
		distances[folder] = levenshtein.ComputeDistance(folder, named)
	}
	slices.SortStableFunc(near, func(a, b string) int { return distances[a] - distances[b] })
	for _, folder := range near[:min(len(near), tries)] {
		if better := headers.EscapeBrackets(folder) + pattern[end:]; works(better) {
			return better
		}
	}
	return ""
}

func isTypo(a, b string) bool {
	const edits = 2
	return max(len(a)-len(b), len(b)-len(a)) <= edits && levenshtein.ComputeDistance(a, b) <= min(edits, len(b)-1)
}
