package rules

import (
	"path/filepath"
	"slices"

	"rulekeeper/internal/fsys"
)

// Trusted reports whether the file at an absolute path may be read and quoted: it lies in the repository, or is one
// of the instructions that the user, their organisation or a parent folder supplies. A clone can hold a link or an
// import that leads anywhere, and must not make rulekeeper read out a file of its choice.
func (p *Project) Trusted(path string) bool {
	real, _ := p.Resolve(path)
	if p.InRepository(real) {
		return true
	}
	if file := p.Find(real); file != nil {
		return !file.isChosenByProject()
	}
	skills := p.located.get(p.locateSkills)
	return slices.ContainsFunc(skills, func(s *Skill) bool { return s.Owner == User && s.Path == real })
}

// TrustedSettings is Trusted for a file of settings, which is read before there is a Project.
func (p Place) TrustedSettings(path string) bool {
	real := p.disk().Resolve(path).Real
	return real == path || filepath.Dir(path) == p.ConfigDir || fsys.Holds(p.FindCheckout().Root, real)
}

// isChosenByProject reports whether a project's link or import decided where the file lies.
func (f *File) isChosenByProject() bool {
	return f.Owner == Team && (f.Path != f.Name || f.ImportedBy != nil)
}
