package rules

import (
	"context"
	"slices"

	"rulekeeper/internal/fsys"
	"rulekeeper/internal/git"
)

// Shared returns those of the files that load in every clone: the team's, inside the repository, not ignored, and not
// imported by ignored files alone. Only they count for budgets, so that the hook, a laptop and CI agree.
// With an error, nothing counts as ignored.
func Shared(ctx context.Context, project *Project, files []*File) ([]*File, error) {
	var err error
	shared := SharedGiven(project, files, func(paths []string) (ignored map[string]bool) {
		ignored, err = git.IgnoredSet(ctx, project.Repo(), paths)
		return ignored
	})
	return shared, err
}

// SharedGiven is Shared for a caller with a quicker way to tell which paths git ignores.
func SharedGiven(project *Project, files []*File, ignoredAmong func(paths []string) map[string]bool) []*File {
	byName, inClone := map[string]*File{}, map[string]*File{}
	var names []string
	for _, file := range withImporters(project, files) {
		if name, inside := fsys.Within(project.Root, file.Path); inside && file.Owner == Team && byName[name] == nil {
			byName[name], names = file, append(names, name)
		}
	}
	ignored := ignoredAmong(names)
	loaded := map[string]bool{}
	var queue []*File
	for name, file := range byName {
		if ignored[name] {
			continue
		}
		if inClone[file.Path] = file; !needsImporter(file) {
			loaded[file.Path], queue = true, append(queue, file)
		}
	}
	for ; len(queue) > 0 && len(loaded) < len(inClone); queue = queue[1:] {
		for _, by := range queue[0].Imports {
			if target, _ := project.Resolve(project.ImportPath(queue[0], by)); inClone[target] != nil && !loaded[target] {
				loaded[target], queue = true, append(queue, inClone[target])
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(files), func(file *File) bool { return !loaded[file.Path] || file.Owner != Team })
}

func needsImporter(file *File) bool {
	_, named := HomeOf(file.Path)
	return file.ImportedBy != nil && !named
}

// withImporters adds the files that could bring in one of these.
func withImporters(project *Project, files []*File) []*File {
	if !slices.ContainsFunc(files, needsImporter) {
		return files
	}
	var all []*File
	for _, file := range slices.Concat(files, project.Files()) {
		for ; file != nil; file = file.ImportedBy {
			all = append(all, file)
		}
	}
	return all
}

// Touch is LoadsFor.
func (p *Project) Touch(path string) []Match { return p.LoadsFor(path) } // SHIM
