package install

import (
	"slices"

	"rulekeeper/internal/events"
)

// group is how settings tie handlers to the tools that they apply to.
type group struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []Handler `json:"hooks"`
}

// register leaves exactly one entry with this handler for each event that rulekeeper needs.
func (s *File) register(handler Handler) {
	wanted := events.Registrations()
	for _, registration := range wanted {
		entries := s.Entries()
		at := slices.IndexFunc(entries, func(e Entry) bool { return e.Registration == registration })
		if at < 0 {
			s.add(string(registration.Event), group{Matcher: registration.Matcher, Hooks: []Handler{handler}})
		} else if found := entries[at]; !found.Handler.RunsLike(handler) || found.Handler.Obstacle() != "" {
			s.doc.replace(found.nesting[len(found.nesting)-1], handler)
		}
	}
	s.removeWhere(original{}, func(entry Entry, earlier []Entry) bool {
		return !slices.Contains(wanted, entry.Registration) ||
			slices.ContainsFunc(earlier, func(e Entry) bool { return e.Registration == entry.Registration })
	})
}

func (s *File) add(event string, added group) {
	root := s.doc.root()
	if groups, ok := root.member("hooks", event); ok {
		s.doc.add(groups, "", added)
	} else if hooks, ok := root.member("hooks"); ok {
		s.doc.add(hooks, event, []group{added})
	} else {
		s.doc.add(root, "hooks", map[string][]group{event: {added}})
	}
}

// unregister removes every entry of rulekeeper, and what was there only to hold them.
func (s *File) unregister(origin original) {
	s.removeWhere(origin, func(Entry, []Entry) bool { return true })
	if blank, ok := origin.Empty[wholeFile]; ok && s.doc.text == blank+"{}\n" {
		s.doc.text = blank
	}
}

func (s *File) removeWhere(origin original, unwanted func(entry Entry, earlier []Entry) bool) {
	entries := s.Entries()
	for i := len(entries) - 1; i >= 0; i-- {
		if unwanted(entries[i], entries[:i]) {
			s.remove(entries[i].nesting, origin)
			entries = s.Entries()
		}
	}
}

// groupDepth is the place of a group in an entry's nesting: the root, "hooks", an event, a group.
const groupDepth = 4

// remove takes out the innermost node, with each container that it leaves empty and that install made.
func (s *File) remove(nesting []node, origin original) {
	container := nesting[len(nesting)-2]
	alone := len(container.children()) == 1 || len(nesting) == groupDepth+1 // A matcher alone means nothing.
	empty, wasEmpty := origin.Empty[keyPath(nesting[:len(nesting)-1])]
	switch {
	case alone && wasEmpty:
		s.doc.splice(container.start, container.end, empty)
	case alone && len(nesting) > 2:
		s.remove(nesting[:len(nesting)-1], origin)
	default:
		s.doc.remove(container, nesting[len(nesting)-1])
	}
}
