package formats

import (
	"fmt"
	"path/filepath"
	"strings"

	"rulekeeper/internal/diag"
	"rulekeeper/internal/display"
	"rulekeeper/internal/fsys"
)

// GitHub returns the workflow commands that annotate findings in a pull request. Their paths start at root.
func GitHub(root string, findings []diag.Finding) string {
	data := strings.NewReplacer("%", "%25")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	var out strings.Builder
	for _, finding := range findings {
		path, inside := fsys.Within(root, finding.Path)
		if !inside {
			path = filepath.ToSlash(finding.Path)
		}
		// display.Line spells out line breaks, which would end the command and let the rest be another.
		fmt.Fprintf(&out, "::%s file=%s,line=%d,title=%s::%s\n",
			[...]string{diag.Advice: "notice", diag.Warning: "warning", diag.Error: "error"}[finding.Level],
			property.Replace(display.Line(path)), finding.Line, finding.Check,
			data.Replace(display.Line(finding.FullMessage())))
	}
	return out.String()
}
