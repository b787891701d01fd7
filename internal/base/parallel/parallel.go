// Package parallel runs numbered tasks on a bounded number of goroutines.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// mostThreads bounds the scratch space that a slip of the finger can ask for.
const mostThreads = 512

// Threads returns n, or the number of usable cores if n is not positive.
func Threads(n int) int {
	if n > 0 {
		return min(n, mostThreads)
	}
	return runtime.GOMAXPROCS(0)
}

// For calls do for each task in [0, tasks), in ascending order of starting, on
// at most threads goroutines. The worker number is below threads, and no two
// running calls share one, so it can index scratch space.
//
// After a task fails or ctx ends, no further task starts. For returns when all
// have stopped, with ctx's error or that of the lowest task that failed.
func For(ctx context.Context, threads, tasks int, do func(worker, task int) error) error {
	var (
		next   atomic.Int64
		mu     sync.Mutex
		failed = tasks
		first  error
	)
	work := func(worker int) {
		for ctx.Err() == nil {
			task := int(next.Add(1) - 1)
			if task >= tasks {
				return
			}
			if err := do(worker, task); err != nil {
				next.Store(int64(tasks))
				mu.Lock()
				if task < failed {
					failed, first = task, err
				}
				mu.Unlock()
			}
		}
	}
	var wg sync.WaitGroup
	for worker := 1; worker < min(threads, tasks); worker++ {
		wg.Go(func() { work(worker) })
	}
	work(0)
	wg.Wait()
	if err := ctx.Err(); err != nil {
		return err
	}
	return first
}

// Split cuts the items [0, n) into the given number of runs of about equal
// cost. Run i is [bounds[i], bounds[i+1]), and may be empty.
func Split(n, runs int, cost func(item int) int) (bounds []int) {
	total := 0
	for i := range n {
		total += cost(i)
	}
	bounds = make([]int, runs+1)
	item, sum := 0, 0
	for run := 1; run < runs; run++ {
		for ; item < n && sum < total/runs*run; item++ {
			sum += cost(item)
		}
		bounds[run] = item
	}
	bounds[runs] = n
	return bounds
}
