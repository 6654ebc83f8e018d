package checks

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/display"
	"rulekeeper/internal/rules"
)

const (
	agentWords    = "agent,agents,subagent*,sub-agent*"
	launchWords   = "spawn,launch,dispatch,fan out,spin up,start,run,use"
	unlimitedFans = "as many agents,as many subagents,as many sub-agents,as many parallel,agent per,agents per,agent for each,agent for every," +
		"subagent per,subagents per,subagent for each,subagents for each,subagent for every,many subagents,many agents,many parallel,dozens of"
	fanCaps = "at most,no more than,up to,max,maximum,cap,capped,limit*,at a time,batches of,batch of"

	answerWords     = "return,report,list,output,include,provide,give,respond,be"
	exhaustiveWords = "be exhaustive,exhaustive list*,exhaustive report,exhaustive detail,exhaustively,every single,full contents,full content,entire file,entire contents," +
		"complete contents,full output,as much detail,every finding,every occurrence,every match,everything you find,report everything,return everything,exhaustive output,exhaustive results,all findings in full,omit nothing"
	outputCaps = "at most,no more than,max,maximum,cap,capped,limit to,limited to,words,top 3,top 5,top 10,top 20,concise*,brief,briefly"

	negations = "not,never,don't,no,avoid,without,instead of,rather than"
)

func agentPreload(p *pass) {
	for _, agent := range p.skills {
		var preloaded []*rules.Skill
		total := 0
		for _, name := range agent.Preloads {
			if skill := p.preloadedSkill(agent, name); skill != nil && !slices.ContainsFunc(preloaded, func(s *rules.Skill) bool { return s.Path == skill.Path }) {
				preloaded, total = append(preloaded, skill), total+skill.Tokens
			}
		}
		if total <= p.config.Budget.Skill {
			continue
		}
		slices.SortStableFunc(preloaded, func(a, b *rules.Skill) int { return cmp.Compare(b.Tokens, a.Tokens) })
		var largest []string
		for _, skill := range preloaded[:min(len(preloaded), 3)] {
			largest = append(largest, fmt.Sprintf("%s (%s)", skill.Name, display.Number(skill.Tokens)))
		}
		text, _ := p.Read(agent.Path) // it was read to find the preloads
		p.report(Finding{Path: agent.Path, Line: lineNumber(text, strings.Index(text, "\nskills")+1), Size: total, Message: fmt.Sprintf(
			"skills: puts %s into every start of this agent, over the skill budget of %s. Largest: %s. List only what each of its tasks needs, or move reference material out of those skills.",
			display.Count(total, "token"), display.Number(p.config.Budget.Skill), strings.Join(largest, ", "))})
	}
}

// preloadedSkill finds a skill by name. For a team's agent the user's own skills do not count, as CI has none.
func (p *pass) preloadedSkill(agent *rules.Skill, name string) *rules.Skill {
	if !filepath.IsLocal(name) {
		return nil
	}
	var folders []string
	if agent.Owner == rules.User {
		folders = append(folders, p.ConfigDir)
	}
	for dir := p.Launch; ; dir = filepath.Dir(dir) {
		if folders = append(folders, filepath.Join(dir, ".claude")); len(dir) <= len(p.Root) {
			break
		}
	}
	for _, folder := range folders {
		path := filepath.Join(folder, "skills", name, "SKILL.md")
		real, entry := p.Resolve(path)
		if entry.Type != rules.Regular || folder != p.ConfigDir && !p.InRepository(real) {
			continue
		}
		if known := slices.IndexFunc(p.skills, func(skill *rules.Skill) bool { return skill.Path == real }); known >= 0 {
			return p.skills[known]
		}
		return p.SkillAt(path)
	}
	return nil
}

func parallelUnbounded(p *pass) {
	for _, s := range p.subjectsOf(nil, p.skills) {
		line := uncapped(s, fanCaps, func(line string) bool {
			return (strings.Contains(line, "agent") || strings.Contains(line, "task")) && saysAny(line, launchWords) &&
				(saysAny(line, unlimitedFans) || saysAny(line, "for each,for every") && saysAny(line, "spawn,launch") && saysAny(line, agentWords+",parallel"))
		}, func(line string) bool {
			return saysAny(line, agentWords+",parallel,concurrent*,at a time,at once,batches")
		})
		if line > 0 {
			p.report(Finding{Path: s.path, Line: line, Message: fmt.Sprintf(
				`This launches subagents without a cap, and each pays for the start files again (%s). Say how many may run, as in "at most 4".`,
				display.Count(p.StartTokens(), "token"))})
		}
	}
}

func outputUnbounded(p *pass) {
	for _, s := range p.subjectsOf(nil, p.skills) {
		isAgent := s.skill.Kind == rules.Agent
		line := uncapped(s, outputCaps, func(line string) bool {
			return (isAgent || strings.Contains(line, "agent")) && saysAny(line, exhaustiveWords) && saysAny(line, answerWords) && !saysAny(line, "read")
		}, func(line string) bool {
			return saysAny(line, "return*,report*,output,respon*,answer,findings,results,keep")
		})
		if line > 0 {
			p.report(Finding{Path: s.path, Line: line, Message: "This asks a subagent for exhaustive output without a cap, and all of it lands in its parent's context. " +
				"Set a length, or have it write to a file and return the path."})
		}
	}
}

// uncapped gives the number of the first line that asks for something, or 0 if any line sets one of the caps on it.
func uncapped(s subject, caps string, asks, isOnTopic func(lowerLine string) bool) int {
	first := -1
	for offset, line := range unfencedLines(s.text, s.BodyOffset) {
		if line = strings.ToLower(line); asks(line) && !saysAny(line, negations) {
			if saysAny(line, caps) {
				return 0
			}
			first = offset
			break
		}
	}
	if first < 0 {
		return 0
	}
	for line := range strings.Lines(strings.ToLower(s.body())) {
		if saysAny(line, caps) && isOnTopic(line) {
			return 0
		}
	}
	return lineNumber(s.text, first)
}
