package mentions

import (
	"path"
	"strings"

	"rulekeeper/internal/phrase"
)

const (
	placeholderWords phrase.List = "foo,bar,baz,qux,xyz,abc,xxx,yyy,example,sample,something,whatever,your,my,some,slug"
	placeholderNames phrase.List = "name,filename,file,path,dir,folder,x,y,n,feature-name,component-name,componentname," +
		"skill-name,module-name,year"
	placeholderThings phrase.List = "module,feature,component,page,service,tool,file,route"
	generatedFolders  phrase.List = ".git,node_modules,dist,obj,tmp,temp,.cache,generated,__generated__,.venv,venv," +
		".next,worktrees"
	generatedEndings phrase.List = ".log,.lock,.pid,.db,.sqlite,.jsonl,.tmp,.bak,.local"
	// These count at the top, or with a file that is no source: src/logs/writer.ts is.
	outputFolders phrase.List = "build,out,target,coverage,logs"
	sourceEndings phrase.List = ".sh,.py,.ts,.tsx,.go,.rb,.java,.kt,.cs,.swift,.php"
)

// IsFileName tells a file from a symbol such as store.Open or core/scan.list_files, a hidden folder and api/v1.2.
func IsFileName(target string) bool {
	const longEndings phrase.List = ".svelte,.graphql,.prisma,.gradle,.properties,.csproj,.cshtml,.feature,.markdown"
	ending := path.Ext(target)
	return len(ending) > 1 && ending == strings.ToLower(ending) && ending != path.Base(target) && ending[1] > '9' &&
		(len(ending) <= len(".swift") && !strings.Contains(ending, "_") || longEndings.Has(ending))
}

// IsPlaceholder recognises a name that stands for any: src/foo.ts, docs/ADR-NNN.md, src/MyComponent.tsx.
func IsPlaceholder(target string) bool {
	if phrase.Index(target, "path/to") >= 0 {
		return true
	}
	for name := range strings.SplitSeq(target, "/") {
		stem, _, _ := strings.Cut(name, ".")
		if placeholderNames.Has(strings.ToLower(stem)) || strings.HasSuffix(stem, "-") ||
			strings.HasSuffix(stem, "1-title") || strings.HasSuffix(stem, "_") && stem[0] != '_' {
			return true
		}
		thing, isNew := strings.CutPrefix(strings.ToLower(stem), "new")
		if isNew && placeholderThings.Has(strings.TrimLeft(thing, "-_")) {
			return true
		}
		for _, word := range wordsOfName(stem) {
			if placeholderWords.Has(strings.ToLower(word)) || strings.Trim(word, "XNY") == "" ||
				strings.HasPrefix(word, "YYYY") || strings.HasPrefix(word, "your") ||
				word != strings.ToUpper(stem) && phrase.List("NAME,ID,SLUG,MODULE,FEATURE").Has(word) {
				return true
			}
		}
	}
	return false
}

// wordsOfName splits at punctuation, digits and the humps of camel case.
func wordsOfName(name string) []string {
	return strings.FieldsFunc(phrase.SpaceHumps(name), func(r rune) bool { return !phrase.IsWordRune(r) })
}

// IsGenerated recognises what tools write. A fresh clone lacks it, and .gitignore may not name it.
func IsGenerated(target string) bool {
	for name := range strings.SplitSeq(target, "/") {
		if generatedFolders.Has(name) ||
			outputFolders.Has(name) && (strings.HasPrefix(target, name) || !sourceEndings.Has(path.Ext(target))) {
			return true
		}
	}
	name := path.Base(target)
	isMemory := strings.HasPrefix(target, "memory/") && path.Ext(name) == ".md" // Claude Code's own, in the user's home
	// The model starts these when it needs them.
	isNotebook := phrase.List("lessons.md,todo.md,progress.md").Has(name)
	return isMemory || isNotebook || generatedEndings.Has(path.Ext(name)) ||
		strings.Contains("."+name, ".local.") || strings.HasPrefix(name, ".env")
}
