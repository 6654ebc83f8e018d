package planner

import (
	"regexp"
	"strings"

	"rulekeeper/internal/slim"
)

// frames makes a section of the text between two tags that say what it is for, as <important if="you add a route"> and
// a <summary> do. Some files have such tags in the place of headings.
type frames struct {
	source *slim.Source
	last   *node
	around map[*node]*node // the frame of each node that lies in one
}

// open begins a frame if the tag at an offset opens one, and lies in no other.
func (f *frames) open(offset int) {
	tags := f.source.EnclosureAt(offset)
	if tags.Start != offset || f.last != nil && f.last.Contains(offset) {
		return
	}
	if label := labelOf(f.source.Markdown.Slice(tags.Opening)); label != "" {
		f.last = &node{Range: tags.Range, kind: slim.Heading, head: tags.Opening, title: label, isOneTopic: true}
	}
}

// adopt corrects the parent that a node has by the headings alone, to which the tags mean nothing.
func (f *frames) adopt(n *node) {
	if frame := f.around[n.parent]; frame != nil && !frame.Contains(n.Start) {
		n.parent = frame.parent
	}
	if frame := f.last; frame != nil && frame.Contains(n.Start) {
		f.around[n] = frame
		n.End = min(n.End, frame.End)
		if frame.parent == nil {
			frame.parent = n.parent
			frame.parent.children = append(frame.parent.children, frame)
			if n.isSection() {
				frame.title = n.title + " (" + frame.title + ")"
			}
		}
		if f.around[n.parent] == nil {
			n.parent = frame
		}
	}
	for above := n.parent; above != nil; above = above.parent {
		above.End = max(above.End, n.End)
	}
}

// labelOf returns the condition or the summary of an opening tag, or nothing.
func labelOf(opening string) string {
	const label = `(?: (?:if|when)="|<summary[^>]*>(?:\s*<[^>]*>)*)(?:you (?:are|need to|need|have) )?([^"<]*)`
	if match := regexp.MustCompile(label).FindStringSubmatch(opening); match != nil {
		return strings.Join(strings.Fields(match[1]), " ")
	}
	return ""
}
