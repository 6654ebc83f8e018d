package display

import (
	"os"
	"os/exec"
	"strings"
)

// Program returns the start of a command line that works on the launch folder dir, as seen from where it is typed.
func Program(dir string) string {
	if dir == "." || dir == "" {
		return ownName()
	}
	return ownName() + " -C " + PathWord(dir)
}

// ownName returns what starts this program in a shell. A project's copy from npm is on no PATH but that of npx.
func ownName() string {
	const packages = "node_modules"
	if self, _ := os.Executable(); strings.Contains(self, packages) {
		if found, err := exec.LookPath("rulekeeper"); err != nil || strings.Contains(found, packages) {
			return "npx rulekeeper"
		}
	}
	return "rulekeeper"
}
