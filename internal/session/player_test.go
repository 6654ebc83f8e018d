package session

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"rulekeeper/internal/cache"
	"rulekeeper/internal/config"
	"rulekeeper/internal/events"
	"rulekeeper/internal/fsys"
)

const ruleMap = "THE MAP"

func testRule(name string, chars int) Rule {
	return Rule{
		Path: "/p/.claude/rules/" + name + ".md", Copy: fsys.VersionOfText(name),
		Label: "/p/.claude/rules/" + name + ".md", Lines: 10, Chars: chars,
		MapLine: func() string { return "- " + name },
		Text:    func() string { return "TEXT OF " + strings.Repeat("é", chars) },
	}
}

// player plays a conversation that is written as words, with a clock of its own.
// A word sends an event, adds a line to the transcript, or changes the scene.
type player struct {
	t     *testing.T
	state State
	now   time.Time
	said  []string // a word for each thing that the replies did

	rule   Rule
	gate   config.Gate
	turns  Turns
	scene  string
	agent  string
	prompt string
	calls  int

	lines   map[string][]events.Record // by agent
	parent  string
	message int
	late    []string // the words that are played once the step waits
}

// play returns what the replies did. Of "a ~ b c ~", b and c happen while the step waits for the next event.
func play(t *testing.T, script string) string {
	t.Helper()
	p := &player{
		t: t, now: time.UnixMilli(1e12), rule: testRule("short", 100), gate: config.GateHold,
		turns: TurnsPromised, lines: map[string][]events.Record{},
	}
	for i, part := range strings.Split(script, "~") {
		if i%2 == 1 {
			p.late = strings.Fields(part)
		} else {
			p.do(strings.Fields(part))
		}
	}
	return strings.Join(p.said, " ")
}

func (p *player) do(words []string) {
	for _, word := range words {
		p.now = p.now.Add(2 * time.Millisecond)
		verb, argument, _ := strings.Cut(word, ":")
		if !p.sendEvent(verb, argument) && !p.addLine(verb, argument) && !p.changeScene(verb, argument) {
			p.t.Fatalf("unknown word %q", word)
		}
	}
}

func (p *player) sendEvent(verb, argument string) bool {
	needs := func(kind TriggerKind) []Need {
		return []Need{{Rule: p.rule, Trigger: Trigger{Kind: kind, Subject: "src/" + argument}}}
	}
	after := func(kind SightingKind, lines events.Excerpt) {
		p.call(Event{Name: events.PostToolUse, Sightings: []Sighting{{Rule: p.rule, Kind: kind, Lines: lines}}})
	}
	switch verb {
	case "start":
		p.send(Event{Name: events.SessionStart, ID: fsys.VersionOfText(argument), Start: p.start(argument)})
	case "subagent":
		p.agent = "agent"
		start := p.start("")
		start.AgentType = argument
		start.Fork = argument == "fork"
		start.Bare = argument == "bare"
		p.send(Event{Name: events.SubagentStart, Start: start})
	case "create":
		p.call(Event{Name: events.PreToolUse, Needs: needs(NewFile)})
	case "create-two":
		second := Need{Rule: testRule("second", 6000), Trigger: Trigger{Kind: NewFile}}
		p.call(Event{Name: events.PreToolUse, Needs: append(needs(NewFile), second), HostAttaches: argument == "by-tool"})
	case "commit":
		p.call(Event{Name: events.PreToolUse, Needs: needs(Call), Input: fsys.VersionOfText(argument)})
	case "committed":
		p.call(Event{Name: events.PostToolUse, Needs: needs(Call)})
	case "remove", "list":
		p.call(Event{Name: events.PreToolUse, ReadOnly: verb == "list", Input: fsys.VersionOfText(verb)})
	case "search":
		p.call(Event{Name: events.PostToolUse, Needs: needs(Likely)})
	case "result":
		p.call(Event{Name: events.PostToolUse})
	case "use-skill":
		after(Invoked, events.Excerpt{})
	case "say", "same-prompt":
		if verb == "say" {
			p.prompt += "x"
		}
		p.send(Event{Name: events.UserPromptSubmit, ID: fsys.VersionOfText(p.prompt), Needs: p.forText(argument)})
	case "brief":
		p.call(Event{Name: events.PreToolUse, Brief: Brief{AgentType: argument, Keywords: "release"}})
	case "create-large":
		p.call(Event{Name: events.PreToolUse, Needs: needs(NewFile), Composed: maxHeldChars + 1})
	case "same-call":
		p.calls--
		p.call(Event{Name: events.PreToolUse, Needs: needs(NewFile)})
	case "change":
		p.call(Event{Name: events.PreToolUse, Needs: needs(ChangedFile)})
	case "changed":
		p.call(Event{Name: events.PostToolUse, Needs: needs(ChangedFile)})
	case "diff":
		p.call(Event{Name: events.PostToolUse, Needs: needs(ShownFile)})
	case "read":
		after(Attached, events.Excerpt{})
	case "open", "piece":
		var lines events.Excerpt
		if _, err := fmt.Sscanf(argument, "%d-%d", &lines.First, &lines.Last); err != nil {
			p.t.Fatal(err)
		}
		after(map[string]SightingKind{"open": Opened, "piece": Printed}[verb], lines)
	case "print":
		after(Printed, events.Excerpt{})
	case "author":
		after(Authored, events.Excerpt{})
	case "|":
		p.send(Event{Name: events.PostToolBatch, Got: func(Claim) bool { return argument != "replaced" }})
	case "loaded":
		p.send(Event{Name: events.InstructionsLoaded, Loaded: p.rule.Path, NamesContext: argument != "somewhere"})
	case "problem":
		p.call(Event{Name: events.PostToolUse, Problem: argument})
	default:
		return false
	}
	return true
}

func (p *player) forText(text string) []Need {
	if text != "release" {
		return nil
	}
	return []Need{{Rule: p.rule, Trigger: Trigger{Kind: Keyword, Subject: text}}}
}

func (p *player) start(source string) Start {
	start := Start{
		Source: source, Map: ruleMap,
		Label: func(string) string { return "label" },
	}
	switch source {
	case "with-errors":
		start.Errors = []string{"errors"}
	case "with-the-rule":
		start.Files = []string{p.rule.Path}
	}
	return start
}

func (p *player) addLine(verb, argument string) bool {
	record := events.Record{UUID: fmt.Sprint(len(p.lines[p.agent]) + 1), Parent: p.parent, Time: p.now.UnixMilli()}
	switch verb {
	case "+prompt":
		record.Kind = events.Prompted
		record.Text = argument
	case "+answer": // with the numbers of its calls
		p.message++
		record.Kind = events.Answered
		record.Message = fmt.Sprint(p.message)
		record.Calls = strings.Split(argument, ",")
	case "+result":
		record.Kind = events.Returned
		record.Calls = []string{argument}
	case "+read-rule":
		record.Kind = events.Returned
		record.Calls = []string{argument}
		record.Paths = []string{p.rule.Path}
	case "+hold":
		record.Kind = events.Returned
		record.Text = events.HoldLead
	case "+attach":
		record.Kind = events.Attached
		record.Paths = []string{p.rule.Path}
	case "+sent":
		record.Kind = events.Added
		record.Sent = []events.Delivery{{Path: p.rule.Label, Quoted: true}}
	case "+map":
		record.Kind = events.Added
		record.Text = "Another hook's words.\n\n" + ruleMap
	case "+boundary": // with the numbers of the lines that it preserves
		record.Kind = events.Compacted
		record.Preserved = strings.FieldsFunc(argument, func(r rune) bool { return r == ',' })
	case "+other":
		record.Kind = events.Other
	default:
		return false
	}
	p.lines[p.agent] = append(p.lines[p.agent], record)
	p.parent = record.UUID
	return true
}

func (p *player) changeScene(verb, argument string) bool {
	switch verb {
	case "long":
		p.rule = testRule("long", 50_000)
	case "chars":
		chars, _ := strconv.Atoi(argument)
		p.rule = testRule("sized", chars)
	case "skill":
		p.rule.Skill = "commit"
	case "planning", "cannot-read":
		p.scene = verb
	case "untrusted":
		p.rule.Text = nil
	case "other-rule":
		p.rule = testRule("other", 100)
	case "renamed":
		p.rule.Path += ".new"
	case "gate":
		p.gate = map[string]config.Gate{
			"strict": config.GateStrict, "notify": config.GateNotify, "off": config.GateOff,
		}[argument]
	case "no-batch":
		p.turns = TurnsUnreported
	case "unseen-settings":
		p.turns = TurnsUnknown
	case "in":
		p.agent = argument
	case "new-prompt":
		p.prompt += "x"
	case "rewind":
		p.parent = argument
	case "later":
		p.now = p.now.Add(3 * time.Second)
	case "removed":
		p.state = State{}
	case "damaged":
		p.state = Lost()
	default:
		return false
	}
	return true
}

// call numbers the calls from 1.
func (p *player) call(event Event) {
	p.calls++
	event.Call = fmt.Sprint(p.calls)
	p.send(event)
}

// send does what the hook does, and checks that the step leaves the state that it is given alone.
func (p *player) send(event Event) {
	event.Agent = p.agent
	event.Prompt = p.prompt
	event.Gate = p.gate
	event.Turns = p.turns
	event.Launch = "/p"
	event.Triggers = &Triggers{HasKeywords: true}
	event.ForText = p.forText
	event.Planning = p.scene == "planning"
	event.CanRead = func() bool { return p.scene != "cannot-read" }
	began := p.now
	for {
		lines := p.lines[p.agent]
		tail := events.Tail{Records: lines[p.state.Cursor(p.agent).Offset:], Cursor: events.Cursor{Offset: int64(len(lines))}}
		before := cache.Encode(p.state.Fields)
		next, reply := Step(p.state, event, tail, p.now)
		if cache.Encode(p.state.Fields) != before {
			p.t.Fatal("the step changed its argument")
		}
		p.state = next
		if !reply.Wait {
			p.note(reply, p.now.Sub(began))
			break
		}
		p.now = p.now.Add(10 * time.Millisecond)
		p.do(p.late)
		p.late = nil
	}
	stored := cache.Encode(p.state.Fields)
	p.state = State{}
	cache.Decode(stored, p.state.Fields)
}

func (p *player) note(reply Reply, waited time.Duration) {
	switch {
	case waited > time.Second/2:
		p.t.Errorf("the step waited %s", waited)
	case waited > time.Second/4:
		p.said = append(p.said, "waited-in-vain")
	case waited > 0:
		p.said = append(p.said, "waited")
	}
	text := strings.Join(reply.ToModel, "\n\n")
	if chars := len([]rune(text)); chars > events.MaxContext {
		p.t.Errorf("the model is sent %d characters", chars)
	}
	text += strings.ReplaceAll(reply.Deny, "TEXT OF", "IN THE REASON")
	for _, sign := range []struct{ words, meaning string }{
		{words: events.HoldLead, meaning: "hold"},
		{words: "TEXT OF", meaning: "text"},
		{words: "IN THE REASON", meaning: "text-in-reason"},
		{words: "read all of it", meaning: "name"},
		{words: "use the skill", meaning: "skill"},
		{words: "an earlier one", meaning: "too"},
		{words: "Another result of this turn", meaning: "coming"},
		{words: "you wrote", meaning: "late"},
		{words: "this command showed", meaning: "unseen"},
		{words: ruleMap, meaning: "map"},
		{words: "Compaction dropped", meaning: "dropped"},
	} {
		if strings.Contains(text, sign.words) {
			p.said = append(p.said, sign.meaning)
		}
	}
	p.said = append(p.said, reply.ToUser...)
}
