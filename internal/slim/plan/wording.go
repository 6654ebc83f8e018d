package plan

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

func anyCase(pattern string) *regexp.Regexp { return regexp.MustCompile("(?i)" + pattern) }

var (
	// A scoped rule arrives only once a file is touched, which is too late for these.
	globalTitle = sync.OnceValue(func() *regexp.Regexp {
		return anyCase(`\b(deploy\w*|releas(e|es|ing)|publishing|roll ?(out|back)s?|delet(e|ing|ion)|destructive|commit\w*|git|branch(es|ing)|pull requests?|PRs?|secrets?|credentials|safety|stop conditions?|escalation|when to (ask|stop))\b|` +
			`bereitstell|ausliefer|veröffentlich|lösch|déploi|despliegue|デプロイ|リリース|コミット|ブランチ|削除|部署|提交|删除|배포|커밋|삭제`)
	})
	// These survey the project or say how to run it, whichever folder they name.
	generalTitle = sync.OnceValue(func() *regexp.Regexp {
		return anyCase(`^\PL*((project|repo|repository|directory|folder|common|key|development|local|build|essential) )?(project|about|overview|files|references?|layout|structure|architecture|commands|setup|installation|` +
			`(running|starting)( the)?( app| project| dev server| tests| locally)?|quick ?start|getting started|workflow|tech stack|überblick|übersicht|befehle|architektur|概要|コマンド|構成)$`)
	})
	// These hold for code anywhere, even if a folder bears their name.
	topicTitle = sync.OnceValue(func() *regexp.Regexp {
		return anyCase(`^\PL*((code|coding|general) )?(style|test(s|ing)?|security|errors?( handling)?|logging|naming|conventions|docs|documentation|comments|performance|dependencies|` +
			`config(uration)?|i18n|tools|utilities|sicherheit|fehlerbehandlung|テスト|セキュリティ)( (rules|conventions|guide(lines)?|standards))?$`)
	})
	// The start of a first sentence that says where its section holds, and words that say that it holds anywhere.
	limiting = sync.OnceValue(func() *regexp.Regexp {
		return anyCase(`^\W*(in|inside|within|under|for|für|when|whenever|every|all)\b|\b(appl(y|ies)|only|gilt|gelten)\b|適用`)
	})
	unlimited = sync.OnceValue(func() *regexp.Regexp {
		return anyCase(`\b(everywhere|regardless of the task|(any|every) task|(every|all) (packages?|areas?)|(project|repo|repository|codebase).wide|(whole|entire) (project|repo|repository|codebase)|cross.cutting|projektweit)\b|überall|全体`)
	})
	// These tell why, what else to read, or what happened.
	backgroundTitle = sync.OnceValue(func() *regexp.Regexp {
		return anyCase(`^\PL*(why\b|(design )?rationale|background$|motivation|worked examples?|case stud(y|ies)|cross.references|see also|further reading|provenance|hintergrund$|背景$)`)
	})
	recordTitle = sync.OnceValue(func() *regexp.Regexp {
		const date = `\d{4}[-/.年]\d\d?[-/.月]\d|\d\d?\.\d\d?\.\d{4}`
		return anyCase(`^\W*(` + date + `)|^\PL*((adr|inc|incident|outage|vorfall|störung|障害|インシデント)(報告| report)?\PL*\d|post-?mortem[s:]?( \PL|$|:)|` +
			`(session|sprint|meeting|decision|retro|entscheidung|sitzung|議事録).*(` + date + `)|` +
			`(adrs|(architecture )?decision (records|log)|incident (log|history|reports)|änderungs(protokoll|historie)|vorfälle|障害(対応)?(履歴|記録))\PL*($|\())`)
	})
)

// isUnit reports whether a word makes a folder of the name beside it.
func isUnit(word string) bool {
	for _, unit := range [...]string{"folder", "directory", "package", "module", "service", "crate", "workspace", "Ordner", "Verzeichnis", "Paket", "Modul", "Dienst"} {
		if len(word) == len(unit) && strings.EqualFold(word, unit) {
			return true
		}
	}
	return false
}

// isFiller reports whether a word of a title says nothing about its subject. Each word in a script without spaces
// is a whole phrase, which leaves the folder's name as the one in Latin letters.
func isFiller(word string) bool {
	switch word {
	case "the", "for", "in", "on", "working", "rules", "conventions", "guidelines", "notes", "regeln", "konventionen", "für":
		return true
	}
	return strings.ContainsFunc(word, isUnspaced)
}

func isUnspaced(r rune) bool { return r >= '\u2e80' }

// language is a kind of source file, with the ways that a text names it.
type language struct {
	name       string
	extensions []string
	words      []string // in a title or a path
	fences     []string
}

func languages() []language {
	var all []language
	for _, row := range [...][4]string{
		{"typescript", "ts tsx", "typescript", "ts tsx typescript"},
		{"javascript", "js jsx mjs cjs", "javascript", "js jsx javascript"},
		{"python", "py", "python pytest", "py python"},
		{"go", "go", "golang Go", "go golang"},
		{"rust", "rs", "rust", "rs rust"},
		{"csharp", "cs csproj", "csharp c#", "cs csharp c#"},
		{"java", "java", "java", "java"},
		{"kotlin", "kt kts", "kotlin", "kt kotlin"},
		{"swift", "swift", "swift swiftui", "swift"},
		{"ruby", "rb", "ruby rspec", "rb ruby"},
		{"php", "php", "php", "php"},
		{"cpp", "cpp cc h hpp", "c++ cpp", "cpp c++"},
		{"dart", "dart", "dart flutter", "dart"},
		{"elixir", "ex exs", "elixir", "elixir"},
		{"scala", "scala", "scala", "scala"},
		{"vue", "vue", "vue", "vue"},
		{"svelte", "svelte", "svelte", "svelte"},
		{"react", "tsx jsx", "React", ""},
		{"css", "css scss", "css scss", "css scss"},
		{"sql", "sql", "", "sql"}, // in a title, the word mostly means the queries inside other code
		{"graphql", "graphql gql", "", "graphql"},
		{"tailwind", "css html tsx jsx vue svelte astro", "tailwind", ""},
		{"terraform", "tf", "terraform", "tf hcl terraform"},
		{"protobuf", "proto", "protobuf", "proto protobuf"},
		{"powershell", "ps1 psm1", "powershell", ""}, // a fence of it is a command to run
	} {
		all = append(all, language{row[0], strings.Fields(row[1]), strings.Fields(row[2]), strings.Fields(row[3])})
	}
	return all
}

// isNamedIn heeds the letter case of a name that is also an everyday word.
func (l language) isNamedIn(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains(l.words, word) || slices.Contains(l.words, strings.ToLower(word))
	})
}

func words(text string) []string {
	var all []string
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isWordPart(r) && r != '#' && r != '+' }) {
		for word != "" { // a name stands in Japanese or Chinese with no space around it
			first, _ := utf8.DecodeRuneInString(word)
			end := strings.IndexFunc(word, func(r rune) bool { return isUnspaced(r) != isUnspaced(first) })
			if end < 0 {
				end = len(word)
			}
			all, word = append(all, word[:end]), word[end:]
		}
	}
	return all
}

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// slug makes a file name of a title or a path.
func slug(text string) string {
	name := ""
	for _, word := range words(strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(text), "#", " "), "+", " ")) {
		if len(name)+len(word) > 60 {
			break
		}
		name += "-" + word
	}
	return strings.TrimPrefix(name, "-")
}
