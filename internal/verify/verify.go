// Package verify asks the user's own Claude Code what a start holds, and compares its answer with ours.
package verify

import (
	"cmp"
	"context"
	"slices"

	"rulekeeper/internal/events"
	"rulekeeper/internal/order"
	"rulekeeper/internal/rules"
	"rulekeeper/internal/tokens"
)

// How far an estimate may be off. One file strays further than their sum.
const (
	filePercent  = 20
	totalPercent = 10
	perFile      = 25 // The host counts each file as a message of its own, which adds tokens.
)

// Verdict is the outcome. A start that does not fit is the graver news, so it wins over a disagreement.
type Verdict string

// The verdicts.
const (
	Agrees      Verdict = "agrees"
	Disagrees   Verdict = "disagrees"
	NoFit       Verdict = "no-fit"
	Unavailable Verdict = "unavailable"
)

// Report compares the host's start with ours. With Unavailable, Problem says why and only the files may be known.
type Report struct {
	Verdict Verdict `json:"verdict"`
	Problem string  `json:"problem,omitempty"`
	Model   string  `json:"model,omitempty"`
	Agree   bool    `json:"agree"`
	Files   []File  `json:"files"`
	Total   *Counts `json:"total"` // of the files that both sides list
	Fit     *Fit    `json:"fit"`
	// SuggestedTokenizer is set when the counts match the tokenizer that is not configured.
	SuggestedTokenizer string `json:"suggested_tokenizer,omitempty"`
}

// File is an instruction file that one side or both load at start.
type File struct {
	Path string `json:"path"`
	Counts
}

// Counts are the tokens by either side. They are 0 where a side gives none.
type Counts struct {
	Status   Status `json:"status"`
	Estimate int    `json:"estimate"`
	Host     int    `json:"host"`
}

// Status says how the two sides compare.
type Status string

// The statuses.
const (
	Same      Status = "same"
	Differs   Status = "differs"
	OnlyHost  Status = "only-host"
	OnlyOurs  Status = "only-rulekeeper"
	Uncounted Status = "uncounted"
)

// Fit sets the host's whole start against a 200k window.
type Fit struct {
	Fits    bool `json:"fits"`
	Start   int  `json:"start"`
	Reserve int  `json:"reserve"`
	Window  int  `json:"window"`
}

// Run asks the host and compares.
func Run(ctx context.Context, project *rules.Project, host Host) *Report {
	answer, err := host.ask(ctx, project)
	if err != nil {
		return &Report{Verdict: Unavailable, Problem: err.Error()}
	}
	report := compare(project, answer)
	if !answer.Counted {
		const problem = "Claude Code got no token counts from the API: it is logged out, or cannot reach it. " +
			"See claude auth status"
		return &Report{Verdict: Unavailable, Problem: problem, Model: report.Model, Files: report.Files}
	}
	reserve := cmp.Or(answer.Reserve.Value, rules.CompactionReserve)
	report.Fit = &Fit{Start: answer.Total.Value, Reserve: reserve, Window: rules.Window200k}
	report.Fit.Fits = report.Fit.Start+report.Fit.Reserve <= report.Fit.Window
	switch {
	case !report.Fit.Fits:
		report.Verdict = NoFit
	case !report.Agree:
		report.Verdict = Disagrees
	default:
		report.Verdict = Agrees
	}
	if report.Total.Status == Differs {
		report.SuggestedTokenizer = betterTokenizer(project, answer)
	}
	return report
}

func compare(project *rules.Project, answer events.Context) *Report {
	report := &Report{Model: answer.Model, Total: &Counts{}}
	unlisted := map[string]*rules.File{}
	for _, file := range project.Start {
		unlisted[file.Path] = file
	}
	totalSlack := 0
	for _, theirs := range answer.Files {
		target, _ := project.Resolve(project.Abs(theirs.Path))
		file := File{Path: project.Show(target), Counts: Counts{Status: OnlyHost}}
		if answer.Counted {
			file.Host = theirs.Tokens.Value
		}
		if ours := unlisted[target]; ours != nil {
			delete(unlisted, target)
			file.Path = project.Show(ours.Name)
			file.Estimate = ours.Tokens
			file.Status = Uncounted
			if answer.Counted {
				file.judge(filePercent, perFile+theirs.Tokens.Slack)
			}
			report.Total.Estimate += file.Estimate
			report.Total.Host += file.Host
			totalSlack += perFile + theirs.Tokens.Slack
		}
		report.Files = append(report.Files, file)
	}
	for _, ours := range unlisted {
		if ours.Tokens > 0 { // The host leaves out a file without text.
			counts := Counts{Status: OnlyOurs, Estimate: ours.Tokens}
			report.Files = append(report.Files, File{Path: project.Show(ours.Name), Counts: counts})
		}
	}
	order.Sort(report.Files, func(a, b File) int {
		return cmp.Or(max(b.Host, b.Estimate)-max(a.Host, a.Estimate), cmp.Compare(a.Path, b.Path))
	})
	report.Total.judge(totalPercent, totalSlack)
	differs := slices.ContainsFunc(report.Files, func(file File) bool { return file.Status != Same })
	report.Agree = report.Total.Status == Same && !differs
	return report
}

func (c *Counts) judge(percent, slack int) {
	c.Status = Same
	if max(c.Estimate-c.Host, c.Host-c.Estimate) > c.Host*percent/100+slack {
		c.Status = Differs
	}
}

// betterTokenizer names the other tokenizer, if the total agrees under that.
func betterTokenizer(project *rules.Project, answer events.Context) string {
	other := tokens.Old
	if project.Tokenizer == tokens.Old {
		other = tokens.New
	}
	recounted, err := rules.Load(project.Place, rules.Options{Tokenizer: other})
	if err != nil || compare(recounted, answer).Total.Status != Same {
		return ""
	}
	return other.String()
}
