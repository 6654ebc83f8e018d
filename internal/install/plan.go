package install

import (
	"os"

	"rulekeeper/internal/edit"
)

// Plan is a change to a settings file that has not been made yet.
type Plan struct {
	edit.Change

	origin *original // It is set on a first install.
}

// Install plans to register a handler, in place of any older entries.
func (s *File) Install(handler Handler) Plan {
	var plan Plan
	if len(s.Entries()) == 0 {
		plan.origin = new(s.origin())
	}
	s.register(handler)
	plan.Change = edit.Change{Path: s.path, Before: s.before, After: []byte(s.bom + s.doc.text)}
	return plan
}

// Uninstall plans to remove every entry of rulekeeper.
func (s *File) Uninstall() Plan {
	plan := Plan{Change: edit.Change{Path: s.path, Before: s.before, After: s.before}}
	if len(s.Entries()) == 0 {
		return plan
	}
	origin := loadOrigin(s.path)
	s.unregister(origin)
	plan.After = []byte(s.bom + s.doc.text)
	info, err := os.Lstat(s.path)
	if err == nil && info.Mode().IsRegular() && origin.Created && s.doc.text == "{}\n" {
		plan.After = nil // An install made the file, and nothing else has come into it.
	}
	return plan
}

// Apply makes the change.
func (p Plan) Apply() error {
	if err := edit.Apply(p.Change); err != nil {
		return err
	}
	if p.origin != nil {
		p.origin.save(p.Path)
	}
	return nil
}
