package install

import (
	"fmt"
	"slices"

	"rulekeeper/internal/events"
	"rulekeeper/internal/fsys"
)

// group is how settings tie handlers to the tools that they apply to.
type group struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []Handler `json:"hooks"`
}

// Install leaves exactly one entry with this handler for each event that rulekeeper needs. Save writes the result.
func (f *File) Install(handler Handler) error {
	if err := f.checkShape(); err != nil {
		return err
	}
	if len(f.Entries()) == 0 {
		f.first = new(f.origin())
	}
	wanted := events.Registrations()
	for _, registration := range wanted {
		entries := f.Entries()
		at := slices.IndexFunc(entries, func(e Entry) bool { return e.Registration == registration })
		if at < 0 {
			f.add(string(registration.Event), group{Matcher: registration.Matcher, Hooks: []Handler{handler}})
		} else if found := entries[at]; !found.Handler.runsLike(handler) || found.Handler.Obstacle() != "" {
			f.doc.replace(found.nesting[len(found.nesting)-1], handler)
		}
	}
	f.removeWhere(original{}, func(entry Entry, earlier []Entry) bool {
		return !slices.Contains(wanted, entry.Registration) ||
			slices.ContainsFunc(earlier, func(e Entry) bool { return e.Registration == entry.Registration })
	})
	return nil
}

// checkShape refuses settings in which an entry has no place.
func (f *File) checkShape() error {
	hooks, ok := f.doc.root().member("hooks")
	if ok && !hooks.value.IsObject() {
		return f.errorAt(hooks.start, `"hooks" must be an object`)
	}
	for _, wanted := range events.Registrations() {
		if groups, ok := hooks.member(string(wanted.Event)); ok && !groups.value.IsArray() {
			return f.errorAt(groups.start, fmt.Sprintf("%q must be a list", wanted.Event))
		}
	}
	return nil
}

func (f *File) add(event string, added group) {
	root := f.doc.root()
	if groups, ok := root.member("hooks", event); ok {
		f.doc.add(groups, "", added)
	} else if hooks, ok := root.member("hooks"); ok {
		f.doc.add(hooks, event, []group{added})
	} else {
		f.doc.add(root, "hooks", map[string][]group{event: {added}})
	}
}

// Uninstall removes every entry of rulekeeper, and what was there only to hold them. Save writes the result.
func (f *File) Uninstall() { f.unregister(loadOrigin(f.path)) }

func (f *File) unregister(origin original) {
	if len(f.Entries()) == 0 {
		f.doc.text = f.read
		return
	}
	f.removeWhere(origin, func(Entry, []Entry) bool { return true })
	if blank, ok := origin.Empty[wholeFile]; ok && f.doc.text == blank+"{}\n" {
		f.doc.text = blank
	}
	f.vanishes = origin.Created && f.doc.text == "{}\n" && fsys.Disk{}.Stat(f.path).Type == fsys.Regular
}

func (f *File) removeWhere(origin original, unwanted func(entry Entry, earlier []Entry) bool) {
	entries := f.Entries()
	for i := len(entries) - 1; i >= 0; i-- {
		if unwanted(entries[i], entries[:i]) {
			f.remove(entries[i].nesting, origin)
			entries = f.Entries()
		}
	}
}

// groupDepth is the place of a group in an entry's nesting: the root, "hooks", an event, a group.
const groupDepth = 4

// remove takes out the innermost node, with each container that it leaves empty and that install made.
func (f *File) remove(nesting []node, origin original) {
	container := nesting[len(nesting)-2]
	alone := len(container.children()) == 1 || len(nesting) == groupDepth+1 // A matcher alone means nothing.
	empty, wasEmpty := origin.Empty[keyPath(nesting[:len(nesting)-1])]
	switch {
	case alone && wasEmpty:
		f.doc.splice(container.start, container.end, empty)
	case alone && len(nesting) > 2:
		f.remove(nesting[:len(nesting)-1], origin)
	default:
		f.doc.remove(container, nesting[len(nesting)-1])
	}
}
