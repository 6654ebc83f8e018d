package usage

import (
	"cmp"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"rulekeeper/internal/events"
	"rulekeeper/internal/order"
	"rulekeeper/internal/rules"
)

// Blocks counts how often hooks refused something.
type Blocks struct {
	GateHolds int `json:"gate_holds"`
	// Untied are the blocks by a command that enforced-by does not name, Unnamed those whose command is not recorded.
	Untied  int        `json:"untied"`
	Unnamed int        `json:"unnamed"`
	Rules   []Enforced `json:"rules"`
}

// Enforced is a rule to which enforced-by ties hooks.
type Enforced struct {
	Path          string   `json:"path"`
	Hooks         []string `json:"hooks"`
	Missing       bool     `json:"missing,omitempty"` // It cannot be read.
	Tokens        int      `json:"tokens"`
	Blocks        int      `json:"blocks"`
	Per1000Tokens float64  `json:"per_1000_tokens"`
}

func newBlocks(project *rules.Project, enforcedBy map[string][]string) *Blocks {
	blocks := &Blocks{}
	for name, hooks := range enforcedBy {
		path := filepath.FromSlash(project.ExpandHome(name))
		if !filepath.IsAbs(path) {
			path = filepath.Join(project.Root, path)
		}
		text, err := project.Read(path)
		blocks.Rules = append(blocks.Rules, Enforced{
			Path: project.Show(path), Hooks: hooks, Missing: err != nil, Tokens: project.Parse(text).Tokens,
		})
	}
	return blocks
}

func (b *Blocks) add(block events.Block) {
	if strings.HasPrefix(block.Reason, events.HoldLead) {
		b.GateHolds++
		return
	}
	tied := false
	for i, rule := range b.Rules {
		if slices.ContainsFunc(rule.Hooks, func(hook string) bool { return isBy(block, hook) }) {
			b.Rules[i].Blocks++
			tied = true
		}
	}
	switch {
	case tied || block.Doubtful:
	case block.Command == "":
		b.Unnamed++
	default:
		b.Untied++
	}
}

// isBy looks for a hook's name in the command, as whole words: push.sh is not block-force-push.sh. Without a command,
// the reason has to begin with the name: further on, or in the error of a tool, it may be a quotation.
func isBy(block events.Block, hook string) bool {
	text := plain(block.Command)
	start := `(^|[^\w-])`
	if block.Command == "" {
		text = plain(block.Reason)
		start = `^\[?`
	}
	name := strings.TrimPrefix(strings.TrimPrefix(plain(hook), "./"), "[")
	if name == "" || !strings.Contains(text, name) {
		return false
	}
	found, _ := regexp.MatchString(start+regexp.QuoteMeta(name)+`($|[^\w-])`, text)
	return found
}

// plain removes the differences between spellings of one command.
func plain(command string) string {
	return strings.NewReplacer(`"`, "", `'`, "", `\`, "/").Replace(command)
}

// finish works out the rates, and puts the rules whose hooks blocked most first.
func (b *Blocks) finish() {
	for i, rule := range b.Rules {
		if rule.Tokens > 0 {
			b.Rules[i].Per1000Tokens = math.Round(float64(rule.Blocks)*1000/float64(rule.Tokens)*100) / 100
		}
	}
	order.Sort(b.Rules, func(x, y Enforced) int { return cmp.Or(y.Blocks-x.Blocks, cmp.Compare(x.Path, y.Path)) })
}
