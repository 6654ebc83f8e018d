package plan

import (
	"slices"
	"strings"
)

// earlyAct gives the words with which a text speaks of something that the model may do without touching a file,
// and so before a scoped rule arrives. With afterEdits the text is about certain files, so that what it asks
// for before a commit follows a change to them.
func earlyAct(text string, afterEdits bool) string {
	text = strings.ToLower(text)
	if found := firstIn(text, "デプロイ", "コミット", "プッシュ", "削除", "本番", "部署", "提交", "删除", "배포", "커밋", "삭제", "rm -r", "rm -f", "--force"); found != "" {
		return found
	}
	all := words(text)
	for i, word := range all {
		before, after := all[max(i-3, 0):i], all[i+1:min(i+4, len(all))]
		var cues []string // the word counts after one of these
		switch word {
		case "deploy", "deploying", "redeploy", "deployen", "ausrollen", "löschen", "committen", "pushen", "déployer", "supprimer", "desplegar", "borrar":
			return word
		case "git", "gh", "npm", "pnpm", "yarn", "cargo", "docker", "helm", "terraform", "kubectl", "force":
			if len(after) > 0 && anyOf(after[:1], "commit", "push", "reset", "rebase", "merge", "tag", "clean", "stash", "add", "pr", "release", "publish", "upgrade", "apply", "destroy", "delete") &&
				(after[0] != "add" || word == "git") {
				return word + " " + after[0]
			}
		case "run":
			cues = []string{"never", "not", "don"}
		case "production", "prod":
			cues = []string{"against", "to", "on"}
		case "commit", "committing", "push", "pushing", "merge", "merging":
			if cues = []string{"never", "not", "don", "without"}; !afterEdits {
				cues = append(cues, "before", "when", "until")
			}
		case "delete", "deleting", "drop", "wipe", "release", "releasing", "publish", "publishing":
			if !anyOf(after, "row", "rows", "entry", "entries", "line", "lines", "field", "fields") { // those are edits
				cues = []string{"never", "not", "don", "without", "before", "when", "until"}
			}
		}
		if at := slices.IndexFunc(before, func(cue string) bool { return slices.Contains(cues, cue) }); at >= 0 {
			return strings.ReplaceAll(strings.Join(all[i-len(before)+at:i+1], " "), "don t", "don't")
		}
	}
	return ""
}

// directs reports whether a text seems to give a rule.
func directs(text string) bool {
	return firstIn(text, "MUST", "SHALL", "NEVER", "ALWAYS", "IMPORTANT", "DO NOT", "Never ", "Always ", "Do not ", "Don't ", "Avoid ", "must ", "shall ",
		"rom now on", "Niemals", "niemals", "Nie ", "Immer ", " muss ", " müssen ", "必ず", "禁止", "こと。", "ください", "必须", "不要", "반드시", "금지") != ""
}

func firstIn(text string, phrases ...string) string {
	if at := slices.IndexFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) }); at >= 0 {
		return phrases[at]
	}
	return ""
}

func anyOf(words []string, wanted ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}
