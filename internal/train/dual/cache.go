package dual

import (
	"container/list"
	"context"
	"errors"
	"math"
	"sync"
	"sync/atomic"

	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/kernel/gram"
	"github.com/doccls/doccls/internal/train/learner"
	"github.com/doccls/doccls/internal/train/problem"
)

var errRange = errors.New("a kernel value is too large to train on (above 3e38); normalise the kernel with norm")

// A cache keeps the rows last used, within a budget, for all machines at once.
// Like LIBSVM's, it keeps them in single precision. Every row passes through
// it, so the budget changes the time and never the result.
type cache struct {
	matrix  gram.Matrix
	n, room int       // room counts rows
	whole   []float32 // the full matrix, if Prepare found room for it

	mu      sync.Mutex
	entries []*entry  // by row
	idle    list.List // the entries that no reader holds, oldest first
	held    int       // the number of entries
}

type entry struct {
	row     int
	readers int
	idle    *list.Element

	mu     sync.Mutex
	filled bool
	values []float32
}

func newCache(k gram.Matrix, budget int64) *cache {
	n := k.Len()
	return &cache{matrix: k, n: n, room: int(min(int64(n), budget/int64(4*n+1))), entries: make([]*entry, n)}
}

// compute sets values to part of row i, by way of scratch.
func (c *cache) compute(ctx context.Context, i, from int, values []float32, scratch []float64) error {
	scratch = scratch[:len(values)]
	if err := c.matrix.Row(ctx, i, from, scratch); err != nil {
		return err
	}
	for j, v := range scratch {
		if math.Abs(v) > math.MaxFloat32 {
			return errRange
		}
		values[j] = float32(v)
	}
	return nil
}

// Prepare implements [learner.Rows]. It computes the whole matrix if that fits:
// by symmetry it costs half of all rows, and an SVM on text asks for most of them.
func (c *cache) Prepare(ctx context.Context, threads int, meter *problem.Meter) ([]float64, error) {
	n := c.n
	diagonal := make([]float64, n)
	if c.whole != nil { // from the fit with an earlier C
		for i := range diagonal {
			diagonal[i] = float64(c.whole[i*n+i])
		}
		return diagonal, nil
	}
	if c.room < n {
		return diagonal, parallel.For(ctx, threads, n, func(_, i int) error {
			value := make([]float32, 1)
			err := c.compute(ctx, i, i, value, diagonal[i:])
			diagonal[i] = float64(value[0])
			return err
		})
	}
	c.whole = make([]float32, n*n)
	scratch := make([][]float64, threads)
	progress := meter.Task(max(meter.Total(), 10*problem.TaskUnits))
	var computed atomic.Int64
	err := parallel.For(ctx, threads, n, func(worker, task int) error {
		if scratch[worker] == nil {
			scratch[worker] = make([]float64, n)
		}
		i := n - 1 - task // the longest first, so that the threads end together
		err := c.compute(ctx, i, 0, c.whole[i*n:][:i+1], scratch[worker])
		diagonal[i] = float64(c.whole[i*n+i])
		progress(float64(computed.Add(int64(i+1))) / float64(n*(n+1)/2))
		return err
	})
	if err != nil {
		return nil, err
	}
	return diagonal, c.mirror(ctx, threads)
}

// mirror copies the whole matrix's lower triangle to the upper.
func (c *cache) mirror(ctx context.Context, threads int) error {
	n := c.n
	// Mirroring a band of rows at a time uses every cache line that it reads.
	const band = 32
	return parallel.For(ctx, threads, (n+band-1)/band, func(_, task int) error {
		from := task * band
		for i := from + 1; i < n; i++ {
			for j, v := range c.whole[i*n+from : i*n+min(i, from+band)] {
				c.whole[(from+j)*n+i] = v
			}
		}
		return nil
	})
}

// hold returns row i's entry, which stays in the cache until it is released.
func (c *cache) hold(i int) *entry {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.entries[i]
	switch {
	case e != nil:
	case c.held >= c.room && c.idle.Len() > 0:
		e = c.idle.Front().Value.(*entry)
		c.entries[e.row], e.filled = nil, false
	default:
		e = &entry{values: make([]float32, c.n)}
		c.held++
	}
	if e.idle != nil {
		c.idle.Remove(e.idle)
	}
	c.entries[i], e.row, e.idle = e, i, nil
	e.readers++
	return e
}

func (c *cache) release(e *entry) {
	if e == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	e.readers--
	if e.readers == 0 {
		e.idle = c.idle.PushBack(e)
	}
}

// A reader is one goroutine's way into the cache.
type reader struct {
	cache   *cache
	threads int
	recent  [2]*entry
	scratch []float64
}

// Reader implements [learner.Rows].
func (c *cache) Reader(threads int) learner.RowReader { return &reader{cache: c, threads: threads} }

// leastPart is the shortest part of a row that is worth a goroutine.
const leastPart = 1024

// Row implements [learner.RowReader].
func (r *reader) Row(ctx context.Context, i int) ([]float32, error) {
	c := r.cache
	if c.whole != nil {
		return c.whole[i*c.n:][:c.n], ctx.Err()
	}
	c.release(r.recent[0])
	e := c.hold(i)
	r.recent = [2]*entry{r.recent[1], e}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.filled {
		return e.values, ctx.Err()
	}
	if r.scratch == nil {
		r.scratch = make([]float64, c.n)
	}
	parts := max(1, min(r.threads, c.n/leastPart))
	err := parallel.For(ctx, parts, parts, func(_, part int) error {
		from, to := part*c.n/parts, (part+1)*c.n/parts
		return c.compute(ctx, i, from, e.values[from:to], r.scratch[from:])
	})
	e.filled = err == nil
	return e.values, err
}

// Close implements [learner.RowReader].
func (r *reader) Close() {
	r.cache.release(r.recent[0])
	r.cache.release(r.recent[1])
}
