package rules

import (
	"os"
	"strconv"
	"strings"
)

// argsOf returns the command line of a process, or nothing.
func argsOf(pid int) []string {
	line, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/cmdline")
	return strings.Split(strings.TrimSuffix(string(line), "\x00"), "\x00")
}
