package rules

import (
	"encoding/binary"
	"strings"

	"golang.org/x/sys/unix"
)

// argsOf returns the command line of a process, or nothing. The system answers with the number of arguments, the
// program's path, padding, the arguments and the environment.
func argsOf(pid int) []string {
	data, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(data) < 4 {
		return nil
	}
	_, rest, _ := strings.Cut(string(data[4:]), "\x00")
	words := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	return words[:min(len(words), int(binary.NativeEndian.Uint32(data)))]
}
