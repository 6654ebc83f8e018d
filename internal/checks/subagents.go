package checks

import (
	"fmt"
	"strings"

	"rulekeeper/internal/lint"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/phrase"
	"rulekeeper/internal/rules"
)

const (
	agentWords  = "agent,agents,subagent*,sub-agent*"
	launchVerbs = "spawn*,launch,launches,dispatch*,fan out,fan-out,spin up,delegate"
	plainVerbs  = "start,run,use,create,assign"
	// With any of the verbs.
	manyAgents = "as many agents,as many subagents,as many sub-agents,as many parallel,agent per,agents per,agent for each,agent for every," +
		"subagent per,subagents per,subagent for each,subagents for each,subagent for every,many subagents,many agents,many parallel,dozens of," +
		"its own subagent,its own sub-agent,its own agent,in parallel for all,in parallel for each,in parallel for every"
	// With a verb that can only mean a launch.
	everyItem = "for each,for every,across all,across every,one per,unlimited"
	fanCaps   = "at most,no more than,more than,up to,max,maximum,cap,capped,limit*,at a time,batches of,batch of,sequential*,one by one,exceed"

	answerWords     = "return*,report*,list,output*,include,provide,give,respond,response,produce,answer,be,dump,paste"
	exhaustiveWords = "be exhaustive,and exhaustive,an exhaustive,exhaustive list*,exhaustive report,exhaustive detail,exhaustively,every single,full contents,full content," +
		"full file contents,entire file,entire contents,complete contents,full output,as much detail,every finding,every occurrence,every match,everything you find," +
		"report everything,return everything,exhaustive output,exhaustive results,all findings in full,omit nothing,include all details"
	outputCaps = "at most,no more than,max,maximum,cap,capped,limit to,limited to,words,top 3,top 5,top 10,top 20,concise*,brief,briefly"
)

var parallelUnbounded = lint.Check{
	ID:    "parallel-unbounded",
	Level: diag.Advice,
	Trigger: "A skill or agent tells the model to launch a subagent for each item, or as many as it can, and sets no " +
		"cap.",
	Advice: "Each subagent pays for the start files again. Say how many may run, as in \"at most 4\".",
	Needs:  lint.Text,
	Run:    runParallelUnbounded,
}

func runParallelUnbounded(p *lint.Pass) {
	for _, s := range subjectsOf(p, nil, p.Selected.Skills) {
		if found, ok := uncapped(s, launchesMany, fanCaps, agentWords+",parallel,concurrent*,at a time,at once,batches"); ok {
			reportSentence(p, s, found, diag.Finding{Message: fmt.Sprintf(
				`This launches subagents without a cap, and each pays for the start files again (%s). Say how many may run, as in "at most 4".`,
				display.Count(p.StartTokens(), "token"))})
		}
	}
}

func launchesMany(lower string) bool {
	if !phrase.Any(lower, agentWords) && (!phrase.Any(lower, "task,tasks") || !phrase.Any(lower, "parallel")) {
		return false
	}
	return phrase.Any(lower, manyAgents) && demands(lower, launchVerbs+","+plainVerbs) || phrase.Any(lower, everyItem) && demands(lower, launchVerbs)
}

var outputUnbounded = lint.Check{
	ID:      "output-unbounded",
	Level:   diag.Advice,
	Trigger: "An agent, or a skill that briefs one, asks for exhaustive output and sets no cap.",
	Advice: "All that a subagent returns lands in its parent's context. Set a length, or have it write to a file and " +
		"return the path.",
	Needs: lint.Text,
	Run:   runOutputUnbounded,
}

func runOutputUnbounded(p *lint.Pass) {
	for _, s := range subjectsOf(p, nil, p.Selected.Skills) {
		briefsOne := s.skill.Kind == rules.Agent || phrase.Any(strings.ToLower(s.body()), "subagent*,sub-agent*")
		asks := func(lower string) bool {
			// To read or to search exhaustively costs the parent nothing.
			if at := phrase.Index(lower, "return"); at >= 0 && !forbids(lower[:at]) {
				lower = lower[at:]
			}
			return (briefsOne || phrase.Any(lower, agentWords)) && demands(lower, exhaustiveWords) && phrase.Any(lower, answerWords) && !phrase.Any(lower, "read,switch,match arms")
		}
		if found, ok := uncapped(s, asks, outputCaps, "return*,report*,output,respon*,answer,findings,results,keep"); ok {
			reportSentence(p, s, found, diag.Finding{Message: "This asks a subagent for exhaustive output without a cap, and all of it lands in its parent's context. " +
				"Set a length, or have it write to a file and return the path."})
		}
	}
}

// demands reports whether a sentence holds one of the phrases, and does not forbid it.
func demands(lower, phrases string) bool {
	for each := range strings.SplitSeq(phrases, ",") {
		if at := phrase.Index(lower, each); at >= 0 && !forbids(lower[:at]) {
			return true
		}
	}
	return false
}

// uncapped gives the first sentence that asks for something, unless it, or any line on the topic, sets one of the caps.
func uncapped(s subject, asks func(lower string) bool, caps, topic string) (sentence, bool) {
	isCap := func(lower string) bool {
		return phrase.Any(lower, caps) && !phrase.Any(lower, "no limit*,no cap,no max*,without limit*,without a limit,not limit,don't limit")
	}
	for found := range sentencesIn(s, func(string) bool { return true }) {
		if !asks(found.lower) {
			continue
		}
		for line := range strings.Lines(strings.ToLower(s.body())) {
			if isCap(line) && phrase.Any(line, topic) {
				return sentence{}, false
			}
		}
		return found, !isCap(found.lower)
	}
	return sentence{}, false
}
