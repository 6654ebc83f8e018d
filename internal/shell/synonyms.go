package shell

import (
	"strings"

	"rulekeeper/internal/phrase"
)

// usualOpenings has the words with which a command may begin, each before the usual ones that mean the same.
const usualOpenings = "mvnw=mvn,gradlew=gradle,docker-compose=docker compose,npm i=npm install,npm add=npm install," +
	"npm t=npm test,npm run test=npm test,npm run start=npm start,pnpm i=pnpm install,pnpm run=pnpm,yarn run=yarn," +
	"bun run=bun"

// Usual returns a command with the usual words at its start, or nothing if it has those.
func Usual(command string) []string {
	for pair := range strings.SplitSeq(usualOpenings, ",") {
		other, usual, _ := strings.Cut(pair, "=")
		rest, ok := strings.CutPrefix(command, other)
		// Without the name of a script, "pnpm run" would stand for all that pnpm does.
		isVague := strings.HasSuffix(other, " run") && strings.Trim(rest, " :*") == ""
		if ok && !isVague && (rest == "" || rest[0] == ' ' || rest == ":*" || rest == "*") {
			return []string{usual + rest}
		}
	}
	return nil
}

// WithoutRunner returns the command that a package manager is told to run, or nothing if it is told none.
func WithoutRunner(command string) []string {
	program, rest, _ := strings.Cut(command, " ")
	w, _ := wrapperNamed(program)
	if verb, after, _ := strings.Cut(rest, " "); phrase.Among(verb, w.verbs) || verb == "-y" {
		rest = after
	} else if w.verbs != "" {
		return nil
	}
	// A project's script of such a name is not the program that every system has.
	isScript := phrase.List("test,install").Opening(rest) >= 0
	if !w.isRunner || rest == "" || strings.ContainsAny(rest[:1], "*-:") || isScript {
		return nil
	}
	return []string{rest}
}

// synonyms returns the other ways in which the tools of builds and packages take a command.
func (c command) synonyms(args string) []string {
	const maxGoals = 8
	program := c.program()
	all := Usual(program + args)
	if !phrase.Among(program, "make mvn mvnw gradle gradlew rake") {
		return all
	}
	// These run each of their goals, so a later one is a command too.
	for i := 1; i < min(len(c.words), maxGoals); i++ {
		goals := spell(c.words[i:])
		if text := c.words[i].text; c.words[i].hasPrefix(":") && c.words[i-1].text != "-x" {
			// To Gradle, :app:publish is publish in one project.
			goals = " " + text[strings.LastIndexByte(text, ':')+1:] + spell(c.words[i+1:])
		} else if i == 1 || c.words[i-1].hasPrefix("-") {
			continue
		}
		all = append(append(all, program+goals), Usual(program+goals)...)
	}
	return all
}
