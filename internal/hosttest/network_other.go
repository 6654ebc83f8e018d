//go:build !linux

package hosttest

func leaveNetwork() {}
