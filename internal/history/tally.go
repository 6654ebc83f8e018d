package history

import (
	"cmp"
	"time"

	"rulekeeper/internal/git"
	"rulekeeper/internal/order"
	"rulekeeper/internal/rules"
)

const monthLayout = "2006-01"

// History is how the cost of the committed start files has changed.
type History struct {
	Tokens  int     `json:"tokens"` // at HEAD
	Commits int     `json:"commits"`
	Shallow bool    `json:"shallow"` // the first point holds all that came before the clone's oldest commit
	Months  []Month `json:"months"`
	Points  []Point `json:"points"` // oldest first
	Files   []File  `json:"files"`  // those that added most first
}

// Month is the cost at a month's last commit.
type Month struct {
	Month  string `json:"month"`
	Tokens int    `json:"tokens"`
}

// Point is a commit that changed the cost.
type Point struct {
	Commit  string `json:"commit"`
	Date    string `json:"date"`
	Subject string `json:"subject"`
	Tokens  int    `json:"tokens"`
	Change  int    `json:"change"`
	Path    string `json:"path"` // the file that changed most, in the same direction
}

// File is what one file has added to the start over time.
type File struct {
	Path    string `json:"path"`
	Added   int    `json:"added"`   // the sum of all its increases
	Commits int    `json:"commits"` // that increased it
	Tokens  int    `json:"tokens"`  // at HEAD; 0 if it no longer loads at start

	textHash uint64
}

// tally builds a History commit by commit.
type tally struct {
	History
	files     map[string]*File // all that ever loaded, by absolute path
	months    map[string]int
	lastMonth string
}

// measure takes in a load after a commit. Of the files that it lacks, only those among before have left the start.
func (t *tally) measure(c git.Commit, project *rules.Project, before []string) {
	gone := map[string]*File{}
	for _, path := range before {
		if file := t.files[path]; file != nil && file.Tokens > 0 {
			gone[path] = file
		}
	}
	for _, start := range project.Start {
		delete(gone, start.Path)
	}
	sizes := map[*File]int{}
	for _, start := range project.Start {
		file := t.files[start.Path]
		if file == nil {
			file = t.renamed(gone, start.TextHash)
			file.Path = project.Show(start.Path)
			t.files[start.Path] = file
		}
		file.textHash = start.TextHash
		sizes[file] = start.Tokens
	}
	for _, file := range gone {
		sizes[file] = 0
	}
	t.resize(c, sizes)
}

// resize records the new sizes of some files, and a point if their sum has changed.
func (t *tally) resize(c git.Commit, sizes map[*File]int) {
	point := Point{Commit: c.ID, Date: c.Date, Subject: c.Subject}
	for file, tokens := range sizes {
		point.Change += tokens - file.Tokens
	}
	most := 0
	for file, tokens := range sizes {
		step := tokens - file.Tokens
		file.Tokens = tokens
		if step > 0 && !t.isBoundary() {
			file.Added += step
			file.Commits++
		}
		step *= cmp.Compare(point.Change, 0)
		if step > most || step == most && file.Path < point.Path {
			point.Path = file.Path
			most = step
		}
	}
	t.Tokens += point.Change
	point.Tokens = t.Tokens
	if point.Change != 0 {
		t.Points = append(t.Points, point)
	}
}

// isBoundary reports whether the current commit is where a shallow clone is cut, and so only seems to add everything.
func (t *tally) isBoundary() bool { return t.Shallow && t.Commits == 0 }

// renamed takes over the record of a file that has just gone and had the same text, or else starts a new one.
func (t *tally) renamed(gone map[string]*File, textHash uint64) *File {
	for path, file := range gone {
		if file.textHash == textHash {
			delete(gone, path)
			delete(t.files, path)
			return file
		}
	}
	return &File{}
}

// count takes note of a commit, measured or not.
func (t *tally) count(c git.Commit) {
	if t.isBoundary() && len(t.Points) > 0 {
		t.Points[0].Change = 0
		t.Points[0].Path = ""
	}
	t.Commits++
	t.lastMonth = c.Date[:min(len(c.Date), len(monthLayout))]
	t.months[t.lastMonth] = t.Tokens
}

func (t *tally) finish() *History {
	for _, file := range t.files {
		t.Files = append(t.Files, *file)
	}
	order.Sort(t.Files, func(a, b File) int { return cmp.Or(b.Added-a.Added, cmp.Compare(a.Path, b.Path)) })
	last, err := time.Parse(monthLayout, t.lastMonth)
	if len(t.Points) == 0 || err != nil {
		return &t.History
	}
	// Dates need not rise with the commits. The chart runs from the first point to HEAD, and ends on HEAD's cost.
	month, err := time.Parse(time.DateOnly, t.Points[0].Date)
	month = month.AddDate(0, 0, 1-month.Day())
	if err != nil || month.After(last) {
		month = last
	}
	for tokens := 0; !month.After(last); month = month.AddDate(0, 1, 0) {
		name := month.Format(monthLayout)
		if known, ok := t.months[name]; ok {
			tokens = known
		}
		t.Months = append(t.Months, Month{Month: name, Tokens: tokens})
	}
	return &t.History
}
