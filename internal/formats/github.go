package formats

import (
	"fmt"
	"path/filepath"
	"strings"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
)

// maxAnnotations is how many of each level GitHub shows for a step. Of the rest, its log shows only the message.
const maxAnnotations = 10

// GitHub returns the workflow commands that annotate findings in a pull request. Their paths start at root.
func GitHub(root string, findings []diag.Finding) string {
	data := strings.NewReplacer("%", "%25")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	var out strings.Builder
	var counts [diag.Error + 1]int
	for _, finding := range findings {
		path, inside := fsys.Within(root, finding.Path)
		if !inside {
			path = filepath.ToSlash(finding.Path)
		}
		message := finding.FullMessage()
		counts[finding.Level]++
		if counts[finding.Level] > maxAnnotations {
			message = fmt.Sprintf("%s:%d: %s [%s]", path, finding.Line, message, finding.Check)
		}
		// display.Line spells out line breaks, which would end the command and let the rest be another.
		fmt.Fprintf(&out, "::%s file=%s,line=%d,title=%s::%s\n",
			[...]string{diag.Advice: "notice", diag.Warning: "warning", diag.Error: "error"}[finding.Level],
			property.Replace(display.Line(path)), finding.Line, finding.Check,
			data.Replace(display.Line(message)))
	}
	return out.String()
}
