package hosttest

import (
	"os/exec"
	"runtime"
	"syscall"
)

// leaveNetwork moves the calling goroutine, and the processes that it starts, into a network with loopback only.
// That takes root and iproute2; without them it does nothing.
func leaveNetwork() {
	ip, err := exec.LookPath("ip")
	if err != nil {
		return
	}
	runtime.LockOSThread() // never unlocked, so the thread ends with the goroutine
	if syscall.Unshare(syscall.CLONE_NEWNET) == nil {
		_ = exec.Command(ip, "link", "set", "lo", "up").Run()
	}
}
