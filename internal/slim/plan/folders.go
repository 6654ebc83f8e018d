package plan

import (
	"path"
	"slices"
	"strings"

	"rulekeeper/internal/markdown"
	"rulekeeper/internal/slim"
)

const (
	// A folder counts 2 and a file in it 1, and twice that in the first sentence. A tie needs minWeight, and
	// a longer text needs more.
	minWeight      = 3
	bytesPerWeight = 1500
	// minSiblings is how many headings must be the bare names of folders side by side, to be taken for those.
	minSiblings = 3
)

func tieTo(folders []string, why string) tie {
	found := tie{name: slug(strings.Join(folders, " ")), why: why}
	for _, folder := range folders {
		found.globs = append(found.globs, slim.Literal(folder)+"/**")
	}
	return found
}

// folderTie judges a section's own text by the folders that it names.
func (p *proposer) folderTie(section markdown.Section) tie {
	names, arguments := p.names(section.Own()), p.commandWords(section.Own())
	places, commands := p.tree.locateAll(names), p.tree.locateAll(arguments)
	all, strays := slices.Concat(places, commands), p.tree.strays(slices.Concat(names, arguments))
	if found := p.headingTie(section, all, strays); found.holds() || found.spans || len(all) == 0 {
		return found
	}
	if len(places) == 0 {
		places = commands // they often reach into other folders, so they decide only where the prose names none
	}
	folder := p.tree.commonFolder(places)
	if folder == "" {
		return tie{spans: true}
	}
	weight := weights(all)[folder] + weights(p.tree.locateAll(p.names(p.opening(section))))[folder]
	found := tieTo([]string{folder}, "names only "+folder+"/")
	found.doubtful = weight < minWeight || weight*bytesPerWeight < section.Own().Len() || strays*2 >= weight || p.mayReachFurther(section)
	return found
}

// weights gives how much is said of each folder, with all beneath it.
func weights(places []place) map[string]int {
	weight := map[string]int{}
	for _, at := range places {
		for folder := at.folder; folder != "."; folder = parent(folder) {
			if weight[folder]++; at.whole {
				weight[folder]++
			}
		}
	}
	return weight
}

// mayReachFurther reports whether a section is on a topic such as testing, which holds beyond the place where its
// files lie, and does not open by limiting itself.
func (p *proposer) mayReachFurther(section markdown.Section) bool {
	return topicTitle().MatchString(section.Title) && !limiting().MatchString(p.Markdown.Slice(p.opening(section)))
}

// headingTie looks for one folder that the heading names: by its path, or by a word that the text or the other
// headings show to be a folder.
func (p *proposer) headingTie(section markdown.Section, inText []place, strays int) tie {
	var folders []string
	weight := weights(inText)
	for _, at := range p.tree.locateAll(p.names(markdown.Range{Start: section.Start, End: section.BodyStart})) {
		folders = append(folders, at.folder)
	}
	if len(folders) == 0 && len(inText) > 0 && !p.mayReachFurther(section) {
		folders = foldersTitled(section.Title, weight, strays)
	}
	folders = innermost(folders)
	sure := len(folders) > 0
	if folder, ok := p.folderCalled(section.Title); !sure && ok {
		folders, sure = []string{folder}, p.siblings[path.Dir(folder)] >= minSiblings || weight[folder] > strays
	}
	if len(folders) != 1 {
		return tie{spans: len(folders) > 1}
	}
	// What it says about another folder is needed there too. A single file is named to be looked up.
	folder, inside := folders[0], weight[folders[0]]+minWeight
	var beside []string
	for _, at := range inText {
		if at.whole && !at.isIn(folder) && !(place{folder: folder}).isIn(at.folder) && weight[at.folder]*4 > inside {
			beside = append(beside, at.folder)
		}
	}
	if beside = innermost(beside); len(beside) > 2 {
		return tie{spans: true}
	}
	found := tieTo(append(folders, beside...), "the heading names "+folder+"/")
	found.titled, found.doubtful = true, !sure
	return found
}

// foldersTitled gives the folders that a text names and whose last name is in its title.
func foldersTitled(title string, named map[string]int, strays int) []string {
	var folders []string
	title = "-" + slug(title) + "-"
	for folder, weight := range named {
		if weight > 1+strays && strings.Contains(title, "-"+slug(path.Base(folder))+"-") {
			folders = append(folders, folder)
		}
	}
	return folders
}

// innermost leaves out the repeated folders, and those that hold another.
func innermost(folders []string) []string {
	folders = slices.Compact(slices.Sorted(slices.Values(folders)))
	holders := map[string]bool{}
	for _, folder := range folders {
		for dir := path.Dir(folder); dir != "."; dir = path.Dir(dir) {
			holders[dir] = true
		}
	}
	return slices.DeleteFunc(folders, func(folder string) bool { return holders[folder] })
}

// folderCalled gives the folder whose name is all that a title is about, as in "3. Billing: error handling".
func (p *proposer) folderCalled(title string) (string, bool) {
	subject := title
	for _, separator := range []string{":", "：", "(", "（", " - ", "—", "–"} {
		subject, _, _ = strings.Cut(subject, separator)
	}
	name := slices.DeleteFunc(words(strings.ToLower(subject)), func(word string) bool {
		return strings.Trim(word, "0123456789") == "" || isUnit(word) || isFiller(word)
	})
	folder, ok := p.tree.folderNamed(strings.Join(name, "-"))
	return folder, ok && !topicTitle().MatchString(title)
}

// countSiblings counts, for each folder, those in it that a heading is called after.
func (p *proposer) countSiblings() map[string]int {
	counts, seen := map[string]int{}, map[string]bool{}
	for _, section := range p.Parts {
		if folder, ok := p.folderCalled(section.Title); ok && !seen[folder] {
			seen[folder] = true
			counts[path.Dir(folder)]++
		}
	}
	return counts
}
