// Package stack grows the main goroutine's stack once, before the libraries are initialised. Each later growth would
// walk a deep stack, and page in the binary's tables for every function on it.
//
// It must import nothing: that is what makes it run first.
package stack

const size = 48 << 10

func init() { reserve(false) } //nolint:gochecknoinits // main would be too late

// reserve has a large frame, which it does not touch.
//
//go:noinline
func reserve(touch bool) byte {
	if touch {
		var frame [size]byte
		return first(&frame)
	}
	return 0
}

//go:noinline
func first(frame *[size]byte) byte { return frame[0] }
