// Package parallel works on every core.
package parallel

import (
	"github.com/sourcegraph/conc"
	"github.com/sourcegraph/conc/iter"
)

// Run runs some functions at once, the first on the caller's goroutine, and waits for all. Unlike errgroup, the
// library hands a panic to the caller, where the hook can recover from it.
func Run(first func(), others ...func()) {
	var helpers conc.WaitGroup
	for _, work := range others {
		helpers.Go(work)
	}
	first()
	helpers.Wait()
}

// Each works on the items, and waits for all.
func Each[T any](items []T, work func(T)) {
	Times(len(items), func(i int) { work(items[i]) })
}

// Times is Each for the numbers below count, by which a caller can store the results.
func Times(count int, work func(i int)) {
	if count == 1 { // Waking a second core would cost a changed rule more than its parse.
		work(0)
		return
	}
	iter.ForEachIdx(make([]struct{}, count), func(i int, _ *struct{}) { work(i) })
}
