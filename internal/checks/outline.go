package checks

import (
	"runtime"
	"sort"
	"sync"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/rules"
)

// structure is a file's Markdown structure. Each part is worked out once, by whichever goroutine asks first.
type structure struct {
	outline func() *markdown.Document
	records func() []markdown.Record
}

func (p *pass) structureOf(path string, document *rules.Document) structure {
	if found, known := p.structures[path]; known {
		return found
	}
	text, err := p.Read(path)
	p.fail(err)
	// Projects keep copies of their instructions, as templates or for other tools.
	same := markdownText{text, min(document.BodyOffset, len(text))}
	found, known := p.parsed[same]
	if !known {
		outline := sync.OnceValue(func() *markdown.Document { return markdown.Parse(text, same.bodyOffset) })
		found = structure{outline, sync.OnceValue(func() []markdown.Record { return outline().Records() })}
	}
	p.structures[path], p.parsed[same] = found, found
	return found
}

type markdownText struct {
	text       string
	bodyOffset int
}

// outline gives the Markdown structure of a file. One that cannot be read is empty.
func (p *pass) outline(path string, document *rules.Document) *markdown.Document {
	return p.structureOf(path, document).outline()
}

// outlineAhead has the other cores parse the large files, which record-in-rule will ask for, while the first checks run.
func (p *pass) outlineAhead() {
	jobs := make(chan func(), len(p.files))
	defer close(jobs)
	for range runtime.GOMAXPROCS(0) - 1 {
		go func() {
			for job := range jobs {
				job()
			}
		}()
	}
	for _, file := range p.files {
		if file.Tokens >= recordFileFrom && isMarkdownName(file.Path) {
			found := p.structureOf(file.Path, file.Document)
			jobs <- func() { found.records() }
		}
	}
}

// sectionParser parses one section of a text at a time, for a check that has a question about a few places only.
type sectionParser struct {
	subject
	headings []heading
	last     markdown.Range
	outline  *markdown.Document
}

// around gives the structure of the section that holds a range, without its subsections, and the range within it.
func (s *sectionParser) around(part markdown.Range) (*markdown.Document, markdown.Range) {
	if offset := part.Start; !s.last.Contains(offset) {
		s.last = markdown.Range{Start: s.BodyOffset, End: len(s.text)}
		next := sort.Search(len(s.headings), func(i int) bool { return s.headings[i].Start > offset })
		if next > 0 {
			s.last.Start = s.headings[next-1].Start
		}
		if next < len(s.headings) {
			s.last.End = s.headings[next].Start
		}
		s.outline = markdown.Parse(s.text[s.last.Start:s.last.End], 0)
	}
	return s.outline, markdown.Range{Start: part.Start - s.last.Start, End: part.End - s.last.Start}
}
