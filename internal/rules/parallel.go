package rules

import (
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Together runs some functions at once, the first on the caller's goroutine, and waits for all. A panic reaches the
// caller, where the hook can recover from it.
func Together(first func(), others ...func()) {
	var helpers errgroup.Group
	for _, work := range others {
		helpers.Go(func() (err error) {
			defer func() {
				if cause := recover(); cause != nil {
					err = fmt.Errorf("%v", cause)
				}
			}()
			work()
			return nil
		})
	}
	first()
	if err := helpers.Wait(); err != nil {
		panic(err)
	}
}

// InParallel works on the items on every core.
func InParallel[T any](items []T, work func(T)) {
	EachInParallel(len(items), func(i int) { work(items[i]) })
}

// EachInParallel is InParallel for the numbers below count, by which a caller can store the results.
func EachInParallel(count int, work func(i int)) {
	var taken atomic.Int64
	// A goroutine for each item would grow a new stack to the parser's depth each time.
	drain := func() {
		for next := taken.Add(1); int(next) <= count; next = taken.Add(1) {
			work(int(next) - 1)
		}
	}
	helpers := max(min(runtime.GOMAXPROCS(0), count)-1, 0)
	Together(drain, slices.Repeat([]func(){drain}, helpers)...)
}
