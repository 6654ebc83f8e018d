package checks

import (
	"errors"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/repo"
	"rulekeeper/internal/rules"
)

// askGit remembers an answer about paths until the index or an ignore file changes.
// It gives the paths that ask picks, and false if git failed.
func (p *pass) askGit(key string, paths []string, ask func() ([]string, error)) (map[string]bool, bool) {
	version := cache.VersionAt(repo.IgnoreSources(p.Project, paths)...).With(uint64(cache.VersionOfText(strings.Join(paths, "\x00"))))
	answer, known := p.Memo().Get(key, version)
	if !known {
		picked, err := ask()
		if p.fail(err); err != nil {
			return nil, false
		}
		answer = strings.Join(picked, "\x00")
		p.Memo().Put(key, version, answer)
	}
	picked := map[string]bool{}
	for name := range strings.SplitSeq(answer, "\x00") {
		picked[name] = true
	}
	return picked, true
}

// unexcused drops the suspects that git ignores, that lie in a submodule, or that are short for a longer path.
// It reads git's index and no folder, so the hook and a whole run give the same answer.
func (p *pass) unexcused(suspects []suspect) []suspect {
	var paths, tails []string
	suspects = slices.DeleteFunc(suspects, func(s suspect) bool {
		real, _ := p.Resolve(filepath.Join(p.Root, s.meant))
		name, inside := rules.Within(p.Root, real)
		if path.Ext(name) == "" {
			name += "/" // or a pattern for folders would not match
		}
		if inside {
			paths, tails = append(paths, name), append(tails, s.tail())
		}
		return !inside
	})
	if len(suspects) == 0 || p.GitDir == "" {
		return suspects
	}
	excused, ok := p.askGit("stale:"+suspects[0].in.path, slices.Concat(paths, tails), func() ([]string, error) {
		var ignored, tracked []string
		var group errgroup.Group
		group.Go(func() (err error) { ignored, err = repo.Ignored(p.ctx, p.Checkout, paths); return err })
		group.Go(func() (err error) {
			tracked, err = repo.Paths(p.ctx, p.Root, "", "ls-files", "-z", "--cached")
			if errors.Is(err, exec.ErrNotFound) {
				return nil
			}
			return err
		})
		err := group.Wait()
		return slices.Concat(ignored, beneathEntries(tracked, paths), endsOfPaths(tracked, tails)), err
	})
	var left []suspect
	for i, s := range suspects {
		if ok && !excused[paths[i]] && (s.isLink || !excused[tails[i]]) {
			left = append(left, s)
		}
	}
	return left
}

// tail is the mention as the end of a longer path.
func (s suspect) tail() string { return "./" + strings.Trim(s.target, "/") }

// beneathEntries picks the paths that go on beneath an entry of the index, which is then a submodule or a link.
func beneathEntries(tracked, paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			if _, found := slices.BinarySearch(tracked, dir); found {
				return false
			}
		}
		return true
	})
}

// endsOfPaths picks the tails in which a tracked file or folder ends, as src/index.ts does in a package of a monorepo.
func endsOfPaths(tracked, tails []string) []string {
	byName := map[string][]string{}
	for _, tail := range tails {
		byName[path.Base(tail)] = append(byName[path.Base(tail)], tail)
	}
	var picked []string
	previous := ""
	for _, file := range tracked {
		// The list is sorted, so a folder that the previous file lies in has been seen.
		for name := file; name != "" && (!strings.HasPrefix(previous, name) || !strings.HasPrefix(previous[len(name):], "/")); {
			slash := strings.LastIndexByte(name, '/')
			for _, tail := range byName[name[slash+1:]] {
				if strings.HasSuffix(name, tail[1:]) {
					picked = append(picked, tail)
				}
			}
			name = name[:max(slash, 0)]
		}
		previous = file
	}
	slices.Sort(picked)
	return slices.Compact(picked)
}
