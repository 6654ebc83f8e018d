package events

import "strings"

// HoldLead is how the reason for a hold begins. It tells holds from other refusals in a transcript.
const HoldLead = "Not a failure: rulekeeper paused this call"

// The words around a Delivery.
const (
	quoteLead   = "Rule "
	askLead     = "- "
	triggerLead = ", for "
	askToRead   = ": read all of it."
	askForSkill = ": use the skill "
)

// Delivery is a rule or a skill that the hook sent to the model, or asked it to fetch.
type Delivery struct {
	Path    string // relative to the launch folder, if it lies there
	Trigger string // the file, or the trigger as it is written
	Quoted  bool   // its text was sent
}

// Quote returns a rule's text as the model gets it.
func (d Delivery) Quote(text string) string {
	return quoteLead + d.Path + triggerLead + d.Trigger + ":\n" + text
}

// Ask returns the line that asks the model to use a skill or, without one, to read the file.
func (d Delivery) Ask(skill string) string {
	if skill == "" {
		return askLead + d.Path + triggerLead + d.Trigger + askToRead
	}
	return askLead + d.Path + triggerLead + d.Trigger + askForSkill + skill + "."
}

// Deliveries finds what Quote and Ask wrote in a hook's words. The first release wrote no trigger.
func Deliveries(text string) []Delivery {
	if !strings.HasPrefix(text, "rulekeeper") && !strings.Contains(text, "\n\nrulekeeper: ") &&
		!strings.Contains(text, HoldLead) {
		return nil
	}
	var found []Delivery
	for line := range strings.Lines(text) {
		head, quoted := strings.CutPrefix(line, quoteLead)
		head, complete := strings.CutSuffix(head, ":\n")
		if end := max(strings.LastIndex(line, askToRead), strings.LastIndex(line, askForSkill)); !quoted && end >= 0 {
			head, complete = strings.CutPrefix(line[:end], askLead)
		} else if !quoted {
			continue
		}
		path, trigger, _ := strings.Cut(head, triggerLead)
		if stem, rest, ok := strings.Cut(head, ".md"+triggerLead); ok { // A name may hold those words too.
			path = stem + ".md"
			trigger = rest
		}
		if complete && (trigger != "" || strings.HasSuffix(path, ".md")) {
			found = append(found, Delivery{Path: path, Trigger: trigger, Quoted: quoted})
		}
	}
	return found
}
