package rules

import (
	"github.com/sourcegraph/conc"
	"github.com/sourcegraph/conc/iter"
)

// Together runs some functions at once, the first on the caller's goroutine, and waits for all. Unlike errgroup, the
// library hands a panic to the caller, where the hook can recover from it.
func Together(first func(), others ...func()) {
	var helpers conc.WaitGroup
	for _, work := range others {
		helpers.Go(work)
	}
	first()
	helpers.Wait()
}

// InParallel works on the items on every core.
func InParallel[T any](items []T, work func(T)) {
	EachInParallel(len(items), func(i int) { work(items[i]) })
}

// EachInParallel is InParallel for the numbers below count, by which a caller can store the results.
func EachInParallel(count int, work func(i int)) {
	if count == 1 { // Waking a second core would cost a changed rule more than its parse.
		work(0)
		return
	}
	iter.ForEachIdx(make([]struct{}, count), func(i int, _ *struct{}) { work(i) })
}
