package corpora

import (
	"errors"
	"sync"
	"sync/atomic"
)

// queueDepth is how many files a thread may be ahead of the consumer.
const queueDepth = 4

// A queue reads files on several goroutines, and emits them and their doubts in
// the order in which they were added. A file that holds many documents is left
// to the consumer's goroutine, which streams it.
type queue struct {
	pass    *pass
	work    chan *job
	pending []*job
	closed  atomic.Bool
}

type job struct {
	member
	doubts []error
	done   sync.WaitGroup
}

// queued calls fill with a queue, emits what is left in it, and ends its
// goroutines. What was added before fill failed is still emitted.
func queued(p *pass, fill func(*queue) error) error {
	q := &queue{pass: p, work: make(chan *job, queueDepth*p.Threads)}
	var workers sync.WaitGroup
	for range p.Threads {
		workers.Go(q.serve)
	}
	defer func() {
		q.closed.Store(true)
		close(q.work)
		workers.Wait()
	}()
	err := fill(q)
	if q.closed.Load() || errors.Is(err, errStopped) {
		return err
	}
	if stopped := q.shrink(0); stopped != nil {
		return stopped
	}
	return err
}

func (q *queue) serve() {
	for j := range q.work {
		if !q.closed.Load() {
			var f file
			if f, j.many = j.examine(q.pass, func(_ string, doubt error) { j.doubts = append(j.doubts, doubt) }); j.many {
				f.Close()
			}
		}
		j.done.Done()
	}
}

// add may emit earlier files, and this one.
func (q *queue) add(m member) error {
	if m.Fleeting || q.pass.Threads == 1 {
		if err := q.shrink(0); err != nil {
			return err
		}
		return m.read(q.pass)
	}
	j := &job{member: m}
	j.done.Add(1)
	q.work <- j
	q.pending = append(q.pending, j)
	return q.shrink(queueDepth*q.pass.Threads - 1)
}

// shrink emits files until at most n are pending. An error closes the queue.
func (q *queue) shrink(n int) (err error) {
	for err == nil && len(q.pending) > n {
		j := q.pending[0]
		q.pending[0], q.pending = nil, q.pending[1:]
		j.done.Wait()
		for _, doubt := range j.doubts {
			q.pass.warn(j.ID, doubt)
		}
		if j.many {
			err = j.read(q.pass)
		} else {
			err = j.emit(q.pass)
		}
	}
	q.closed.Store(err != nil)
	return err
}
