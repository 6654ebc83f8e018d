package evidence

import (
	"math"
	"path"
	"slices"
	"strings"
	"sync"

	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules"
)

// Repository knows where names and paths occur, and which files tasks touch. A file is its index in files.
// After Search it is safe for concurrent use.
type Repository struct {
	files   []file
	index   map[string]int
	root    *folder
	folders map[string]*folder
	byName  map[string][]string  // the files and folders with a last name
	byWord  map[string][]*folder // the folders with a word in their last name
	byStart map[string][]int     // the files with a name such as post_entry before the extension
	tasks   [][]string
	holders map[string][]int // the files that hold a name, as Search found them

	located rules.OnceMap[string, []int]
	touched rules.OnceMap[Area, Tasks] // the tasks that touch an area
	held    rules.OnceMap[Area, []int] // the files in an area, in order
	words   func() map[string][]int    // the sources that have a word in their name

	definers      map[string][]int // the holders of a name that define it
	byLanguage    [][]int          // the sources in each language of the project
	inAnyLanguage []int
}

type file struct {
	path    string
	weight  float64 // its share of the work
	lower   string  // the path in lower case
	isTest  bool
	isProse bool // Prose speaks of names that are at home elsewhere.
}

// isCode reports whether a file is the project's work. A hidden folder holds some tool's state, except for GitHub's.
func (f file) isCode() bool {
	return !f.isProse && (f.path[0] != '.' || !strings.Contains(f.path, "/") || strings.HasPrefix(f.path, ".github/"))
}

// isSource reports whether a file is code, and no test.
func (f file) isSource() bool { return f.isCode() && !f.isTest }

type folder struct {
	path    string
	folders []*folder
	own     []int // the files directly in it
	all     []int
	weight  float64
}

// NewRepository takes the tracked files, and the files of each recent commit.
func NewRepository(names []string, tasks [][]string) *Repository {
	r := &Repository{
		index:   map[string]int{},
		root:    &folder{path: "."},
		byName:  map[string][]string{},
		byWord:  map[string][]*folder{},
		byStart: map[string][]int{},
		tasks:   tasks[:min(len(tasks), maxTasks)],
		holders: map[string][]int{},

		definers: map[string][]int{},
	}
	r.folders = map[string]*folder{".": r.root}
	for _, name := range names {
		if isInstruction(name) {
			continue
		}
		home := r.folder(path.Dir(name))
		home.own = append(home.own, len(r.files))
		r.index[name] = len(r.files)
		r.byName[path.Base(name)] = append(r.byName[path.Base(name)], name)
		if start, _, _ := strings.Cut(path.Base(name), "."); isCompound(start) {
			r.byStart[start] = append(r.byStart[start], len(r.files))
		}
		added := file{path: name, lower: strings.ToLower(name), isTest: isTest(name), isProse: isDocument(name)}
		r.files = append(r.files, added)
	}
	r.findProseFolders()
	r.imagineTasks()
	r.weigh()
	r.sum(r.root)
	r.findLanguages()
	r.words = sync.OnceValue(r.findNameWords)
	return r
}

func (r *Repository) folder(name string) *folder {
	if r.folders[name] == nil {
		parent := r.folder(path.Dir(name))
		r.folders[name] = &folder{path: name}
		parent.folders = append(parent.folders, r.folders[name])
		r.byName[path.Base(name)] = append(r.byName[path.Base(name)], name)
		for _, word := range phrase.Words(path.Base(name)) {
			r.byWord[stem(word)] = append(r.byWord[stem(word)], r.folders[name])
		}
	}
	return r.folders[name]
}

// findProseFolders counts all of a top folder as prose if most of it is: the rest is its data and its samples.
func (r *Repository) findProseFolders() {
	const clearLead = 10
	lead := map[string]int{}
	for _, f := range r.files {
		top, _, _ := strings.Cut(f.path, "/")
		if path.Ext(f.path) == ".md" {
			lead[top]++
		} else if !f.isProse && path.Ext(f.path) != ".json" {
			lead[top]--
		}
	}
	for id, f := range r.files {
		top, _, _ := strings.Cut(f.path, "/")
		r.files[id].isProse = f.isProse || lead[top] > clearLead
	}
}

// weigh gives a file weight for being code, and for how often it changes. The weights add up to 1.
func (r *Repository) weigh() {
	const historyWeight = 0.5
	total := 0.0
	add := func(id int, weight float64) {
		r.files[id].weight += weight
		total += weight
	}
	for id, f := range r.files {
		if !f.isProse {
			add(id, 1/float64(len(r.files)))
		}
	}
	for _, task := range r.tasks {
		for _, name := range task {
			if id, ok := r.index[name]; ok {
				add(id, historyWeight/float64(len(task)*len(r.tasks)))
			}
		}
	}
	for id := range r.files {
		r.files[id].weight /= max(total, math.SmallestNonzeroFloat64)
	}
}

func (r *Repository) sum(at *folder) {
	at.all = slices.Clone(at.own)
	for _, child := range at.folders {
		r.sum(child)
		at.all = append(at.all, child.all...)
	}
	at.weight = r.weightOf(at.all)
}

func (r *Repository) weightOf(files []int) float64 {
	weight := 0.0
	for _, id := range files {
		weight += r.files[id].weight
	}
	return weight
}

// isInstruction reports whether a file instructs an agent. Slimming changes those, and they repeat each other.
func isInstruction(name string) bool {
	for _, tool := range []string{"/.claude/", "/.cursor/", "/.agents/", "/.codex/"} {
		if strings.Contains("/"+name, tool) {
			return true
		}
	}
	return path.Base(name) == "AGENTS.md" || strings.HasPrefix(path.Base(name), "CLAUDE.")
}

func isDocument(name string) bool {
	const extensions = ".md .mdx .mdc .txt .rst .adoc .lock .log .patch .diff .snap .csv .jsonl .svg .png .jpg .gif .pdf"
	return phrase.Among(path.Ext(name), extensions)
}

// imagineTasks makes up for a short history with tasks that each change one file of the code.
func (r *Repository) imagineTasks() {
	const enough = 20
	if len(r.tasks) >= enough {
		return
	}
	r.tasks = [][]string{nil}
	for id := 0; id < len(r.files); id += 1 + len(r.files)/(10*enough) {
		if r.files[id].isCode() {
			r.tasks = append(r.tasks, []string{r.files[id].path})
		}
	}
}

// IsMostly reports whether most of an area's files are in a set.
func (r *Repository) IsMostly(area Area, has func(name string) bool) bool {
	files := r.filesIn(area)
	held := r.among(files, func(f file) bool { return has(f.path) })
	return len(held)*2 > len(files)
}

// among returns those of some files that are of a kind.
func (r *Repository) among(files []int, isOne func(file) bool) []int {
	return slices.DeleteFunc(slices.Clone(files), func(id int) bool { return !isOne(r.files[id]) })
}

func (r *Repository) sourcesAmong(files []int) []int { return r.among(files, file.isSource) }

func (r *Repository) filesIn(area Area) []int {
	at := r.folders[area.Folder]
	if at == nil {
		return nil
	}
	return r.held.Get(area, func() (files []int) {
		for _, id := range at.all {
			if strings.Contains(r.files[id].lower, area.Word) && area.Contains(r.files[id].path) {
				files = append(files, id)
			}
		}
		slices.Sort(files)
		return files
	})
}
