package install

import (
	"os"

	"rulekeeper/internal/edit"
)

// Plan is a change to a settings file that has not been made yet.
type Plan struct {
	edit.Change

	origin *original // set on a first install
	delete bool      // install made the file, and nothing else has come into it
}

// Install plans to register a handler, in place of any older entries.
func (s *Settings) Install(handler Handler) Plan {
	var plan Plan
	if len(s.Entries()) == 0 {
		plan.origin = new(s.origin())
	}
	s.register(handler)
	plan.Change = edit.Change{Path: s.Path, Before: s.before, After: []byte(s.doc.text)}
	return plan
}

// Uninstall plans to remove every entry of rulekeeper.
func (s *Settings) Uninstall() Plan {
	plan := Plan{Change: edit.Change{Path: s.Path, Before: s.before, After: s.before}}
	if len(s.Entries()) == 0 {
		return plan
	}
	origin := loadOrigin(s.Path)
	s.unregister(origin)
	plan.After = []byte(s.doc.text)
	if info, err := os.Lstat(s.Path); err == nil && info.Mode().IsRegular() && origin.Created && s.doc.text == "{}\n" {
		plan.After, plan.delete = nil, true
	}
	return plan
}

// Apply makes the change.
func (p Plan) Apply() error {
	if p.delete {
		return os.Remove(p.Path)
	}
	if err := edit.Apply(p.Change); err != nil {
		return err
	}
	if p.origin != nil {
		p.origin.save(p.Path)
	}
	return nil
}
