package plan

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// A scoped rule arrives only once a file is touched, which is too late for these.
var (
	globalTitle = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(deploy\w*|releas(e|es|ing)|publishing|delet(e|ing|ion)|destructive|commit\w*|git|branch(es|ing)|pull requests?|PRs?|secrets?|credentials|safety)\b|デプロイ|コミット|削除|部署|提交|删除|배포|커밋|삭제`)
	})
	generalTitle = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^[^a-z]*((project|repo|repository|directory|common|key|development|build|essential) )?(project|about|overview|files|references?|layout|structure|architecture|commands|setup|quick ?start|getting started|workflow|tech stack)$`)
	})
	actInText = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\bgit (commit|push|reset|rebase|merge|tag|clean|stash|add)\b|\brm -r|\bforce.push|\b(npm|cargo|yarn|pnpm) publish|\b(terraform|kubectl) (apply|destroy|delete)|` +
			`\b(before|never|not|don't|when|until|without) (you |every |each |any |a )?(deploy|commit|push|merg|delet|releas|publish)(e|ing|ting)?\b|\b(to|make|run) deploy\b`)
	})
)

// These tell a section that explains a rule from one that gives it.
var (
	backgroundTitle = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^[^a-z]*(why\b|(design )?rationale|background$|motivation|worked examples?|case stud(y|ies)|post-?mortem)`)
	})
	directive = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b(MUST|SHALL|NEVER|ALWAYS|IMPORTANT|Never|Always|Do not|Don't|Avoid|[Yy]ou must)\b`)
	})
)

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
		{"terraform", "tf", "terraform", "tf hcl terraform"},
		{"protobuf", "proto", "protobuf", "proto protobuf"},
		{"powershell", "ps1 psm1", "powershell", ""}, // a fence of it is a command to run
	} {
		all = append(all, language{row[0], strings.Fields(row[1]), strings.Fields(row[2]), strings.Fields(row[3])})
	}
	return all
}

// isNamedIn heeds the letter case of a name that is also an everyday word.
func (l language) isNamedIn(text string) bool {
	return slices.ContainsFunc(words(text), func(word string) bool {
		return slices.Contains(l.words, word) || slices.Contains(l.words, strings.ToLower(word))
	})
}

func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !isWordPart(r) && r != '#' && r != '+' })
}

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// slug makes a file name of a title or a path.
func slug(text string) string {
	name := ""
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !isWordPart(r) }) {
		if len(name)+len(word) > 60 {
			break
		}
		name += "-" + word
	}
	return strings.TrimPrefix(name, "-")
}
