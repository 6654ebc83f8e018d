package hook

import (
	"path/filepath"
	"slices"
	"strings"

	"rulekeeper/internal/events"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/rules/trigger"
	"rulekeeper/internal/session"
)

// triggers sums up what the project's rules and skills wait for.
func (h *handler) triggers() *session.Triggers {
	var all session.Triggers
	for _, waiting := range h.project.WithTriggers() {
		for _, written := range waiting.Triggers.Before {
			tool, _, _ := strings.Cut(written, "(")
			if !slices.Contains(all.Tools, tool) {
				all.Tools = append(all.Tools, tool)
			}
		}
		all.HasKeywords = all.HasKeywords || len(waiting.Triggers.Keywords) > 0
	}
	if len(all.Tools) > 0 {
		all.Tools = append(all.Tools, "ToolSearch")
	}
	if all.HasKeywords {
		all.Tools = append(all.Tools, "Agent", "Task", "Workflow")
	}
	return &all
}

// mayAddTriggers is false for a changed instruction file that has none. Any other change may uncover a skill.
func (h *handler) mayAddTriggers(path string) bool {
	file := h.project.Find(path)
	return file == nil || !file.Triggers.Empty()
}

// keywordNeeds leaves out the skills that a subagent starts with.
func (h *handler) keywordNeeds(text string) []session.Need {
	found := slices.DeleteFunc(h.project.LoadsForPrompt(text), func(one rules.Triggered) bool {
		return h.event.Name == events.SubagentStart && one.Skill != nil &&
			slices.Contains(h.project.Agent(h.event.AgentType).Preloads, one.Skill.Name)
	})
	return h.triggeredNeeds(found, session.Keyword)
}

// callNeeds returns the rules that wait for the call, and for the tools that it has loaded.
func (h *handler) callNeeds() []session.Need {
	writesPlan := h.event.Planning && h.event.Action() != events.Runs && len(h.call.writes) > 0
	if !h.isWaitedFor || writesPlan {
		return nil
	}
	call := trigger.NewCall(h.event.Tool(), h.event.Input(), h.call.Effects, h.worktree.Launch, h.project.Home)
	if h.event.IsAfterCall() {
		var changed []string
		for _, w := range h.call.writes {
			changed = append(changed, w.Path)
		}
		call = call.Changing(changed)
	}
	needs := h.triggeredNeeds(slices.DeleteFunc(h.project.LoadsForCall(call), h.isFetching), session.Call)
	for _, tool := range h.event.LoadedTools() {
		needs = append(needs, h.triggeredNeeds(h.project.WaitingFor(tool), session.Likely)...)
	}
	return needs
}

// isFetching reports whether the call is what a hold would ask for: the use of that skill, or a Read of a rule with
// triggers. What waits for such a Read comes with its result.
func (h *handler) isFetching(waiting rules.Triggered) bool {
	if h.event.Action() == events.Reads && !h.event.IsAfterCall() {
		file := h.onDemandAt(filePath(&h.event))
		return file != nil && !file.Triggers.Empty()
	}
	return h.isUsed(waiting.Skill)
}

// isUsed reports whether the call or the prompt uses a skill, which may be nil. The bare name of a subfolder's skill
// may mean another one, so there only the transcript tells.
func (h *handler) isUsed(skill *rules.Skill) bool {
	name := h.event.Skill()
	return skill != nil && name != "" &&
		(skill.Alias == name || skill.Name == name && !h.project.IsSubfolder(skill.AsFile().Base))
}

func (h *handler) brief() session.Brief {
	text, agentType := h.event.Brief()
	if text == "" || !h.isWaitedFor {
		return session.Brief{}
	}
	var keywords []string
	for _, found := range h.project.LoadsForPrompt(text) {
		keywords = append(keywords, found.Trigger)
	}
	return session.Brief{AgentType: agentType, Keywords: strings.Join(keywords, "; ")}
}

func (h *handler) triggeredNeeds(all []rules.Triggered, kind session.TriggerKind) []session.Need {
	var needs []session.Need
	for _, found := range all {
		by := session.Trigger{Kind: kind, Subject: found.Trigger}
		needs = append(needs, session.Need{Rule: h.triggeredRule(found), Trigger: by})
	}
	return needs
}

// triggeredRule asks for a skill by its name, but sends the text of one that the model cannot use by itself.
func (h *handler) triggeredRule(found rules.Triggered) session.Rule {
	rule := h.rule(found.File)
	isListed := found.Skill != nil && found.Skill.Status <= rules.NameOnly
	if isListed && h.project.Agent(h.event.AgentType).UsesSkills {
		rule.Skill = found.Skill.Name
	}
	if text := rule.Text; text != nil && found.Skill != nil && found.Skill.Kind == rules.SkillFolder {
		// The host would fill this in, and the skill's scripts cannot be found without it.
		folder := filepath.ToSlash(filepath.Dir(found.Path))
		rule.Text = func() string { return strings.ReplaceAll(text(), "${CLAUDE_SKILL_DIR}", folder) }
	}
	return rule
}

// skillSightings returns the skill with triggers that a call or a prompt uses.
func (h *handler) skillSightings() []session.Sighting {
	if h.event.Skill() == "" || h.event.Failed() {
		return nil
	}
	var seen []session.Sighting
	for _, waiting := range h.project.WithTriggers() {
		if h.isUsed(waiting.Skill) {
			seen = append(seen, session.Sighting{Rule: h.triggeredRule(waiting), Kind: session.Invoked})
		}
	}
	return seen
}

// promptNeeds returns the rules for a prompt's keywords and paths, less those that the host loads for an @ mention.
func (h *handler) promptNeeds() []session.Need {
	needs := h.keywordNeeds(h.event.Text)
	needs = append(needs, h.triggeredNeeds(h.project.LoadsForSkill(h.event.Skill()), session.Call)...)
	mentioned := map[string]bool{}
	for path, isMention := range h.project.PathsIn(h.event.Text) {
		isMention = isMention && h.project.LoadsForMention(path)
		mentioned[path] = mentioned[path] || isMention
		for _, need := range h.needs(path, session.Likely) {
			mentioned[need.Rule.Path] = mentioned[need.Rule.Path] || isMention
			needs = append(needs, need)
		}
	}
	return slices.DeleteFunc(needs, func(need session.Need) bool { return mentioned[need.Rule.Path] })
}

// mayTrigger reports whether a context waits for a call of this tool. A command may stand for a file tool.
func (h *handler) mayTrigger(state session.State) bool {
	waited := trigger.Set{Before: state.Tools(h.event.Agent)}
	// A trigger for Edit waits for Write too.
	return waited.WaitsFor(h.event.Tool()) || len(h.call.writes) > 0 && waited.WaitsFor("Write") ||
		h.call.MayRead() && waited.WaitsFor("Read")
}
