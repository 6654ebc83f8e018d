package checks

import (
	"context"
	"errors"
	"runtime"
	"sync"

	"rulekeeper/internal/baseline"
	"rulekeeper/internal/config"
	"rulekeeper/internal/markdown"
	"rulekeeper/internal/rules"
)

// pass is what one run of the checks looks at. What costs time is worked out when a check first asks for it.
type pass struct {
	*rules.Project
	ctx    context.Context
	config config.Config

	files  []*rules.File  // the instruction files to report on
	skills []*rules.Skill // likewise the skills, commands and agents
	only   []string       // the resolved paths that the run is confined to; nil for the whole project
	brief  bool           // the findings are only counted, so messages need no detail

	check      Check
	findings   []Finding
	err        error
	structures map[string]structure
	parsed     map[markdownText]structure
	repoFiles  []string

	hurried      bool    // the hook runs it
	listing      Listing // nil when hurried
	ran          []string
	sharedStart  []*rules.File // once a check has needed them, largest first
	suppressions map[string][]*suppression
	baseline     baseline.Baseline
	baselineRead bool
}

// report adds a finding of the current check, at the check's level unless it names a lower one.
func (p *pass) report(finding Finding) {
	finding.Check, finding.Line = p.check.ID, max(finding.Line, 1)
	if finding.Level == config.Off || finding.Level > p.check.Level {
		finding.Level = p.check.Level
	}
	p.findings = append(p.findings, finding)
}

func (p *pass) fail(err error) { p.err = errors.Join(p.err, err) }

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

// outlineAhead has the other cores parse the large files, which the checks of size will ask for, while the first checks run.
func (p *pass) outlineAhead() {
	jobs := make(chan func(), len(p.files)+len(p.skills))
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
	for _, skill := range p.skills {
		if skill.Tokens > p.config.Budget.Skill {
			found := p.structureOf(skill.Path, skill.Document)
			jobs <- func() { found.outline() }
		}
	}
}
