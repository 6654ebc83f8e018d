package checks

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/lint"
)

// unexcused drops the suspects that git ignores, that lie in a submodule, or that are short for a longer path.
func unexcused(p *lint.Pass, suspects []suspect) []suspect {
	var names, tails []string
	suspects = slices.DeleteFunc(suspects, func(s suspect) bool {
		real, _ := p.Resolve(filepath.Join(p.Root, s.meant))
		name, inside := fsys.Within(p.Root, real)
		if path.Ext(name) == "" {
			name += "/" // or a pattern for folders would not match
		}
		if inside {
			names = append(names, name)
			tails = append(tails, "/"+strings.Trim(s.Target, "/"))
		}
		return !inside
	})
	if len(suspects) == 0 {
		return nil
	}
	ignored := p.Ignored(names)
	elsewhere := p.Ask("elsewhere:", slices.Concat(names, tails), foundElsewhere)
	var left []suspect
	for i, s := range suspects {
		if !p.Failed() && !ignored[names[i]] && !elsewhere[names[i]] && (s.IsLink || !elsewhere[tails[i]]) {
			left = append(left, s)
		}
	}
	return left
}

// foundElsewhere picks the names in a submodule. Of the tails, which start with a slash, it picks those in which a
// file or folder ends, as src/index.ts does in a package of a monorepo.
func foundElsewhere(files, names []string) []string {
	var picked []string
	tails := map[string][]string{}
	for _, name := range names {
		if name[0] == '/' {
			tails[path.Base(name)] = append(tails[path.Base(name)], name)
		} else if lint.IsBeneathEntry(files, name) {
			picked = append(picked, name)
		}
	}
	previous := ""
	for _, file := range files {
		// The list is sorted, so a folder that the previous file lies in has been seen.
		for name := file; name != "" && !isBeneath(previous, name); {
			slash := strings.LastIndexByte(name, '/')
			for _, tail := range tails[name[slash+1:]] {
				if strings.HasSuffix(name, tail) {
					picked = append(picked, tail)
				}
			}
			name = name[:max(slash, 0)]
		}
		previous = file
	}
	return picked
}

func isBeneath(name, folder string) bool {
	rest, ok := strings.CutPrefix(name, folder)
	return ok && strings.HasPrefix(rest, "/")
}
