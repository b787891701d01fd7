package corpora

import (
	"io"
	"sync"
	"sync/atomic"
)

// queueDepth is how many files a thread may be ahead of the consumer.
const queueDepth = 4

// A queue reads files on several goroutines and emits them in the order in
// which they were added. A file that holds many documents is left to the
// consumer's goroutine, which streams it.
type queue struct {
	s       *scan
	work    chan *job // nil until a file needs it
	pending []*job
	closed  atomic.Bool
	workers sync.WaitGroup
}

type job struct {
	entry
	doc  Document
	many bool
	done sync.WaitGroup
}

// add may emit earlier files, and this one.
func (q *queue) add(e entry) error {
	if len(q.pending) == 0 && (e.open == nil || q.s.Threads == 1) {
		return q.s.entry(e)
	}
	j := &job{entry: e, doc: Document{Text: e.text}}
	if e.open != nil {
		q.start()
		j.done.Add(1)
		q.work <- j
	}
	q.pending = append(q.pending, j)
	return q.shrink(queueDepth*q.s.Threads - 1)
}

func (q *queue) start() {
	if q.work != nil {
		return
	}
	q.work = make(chan *job, queueDepth*q.s.Threads)
	for range q.s.Threads {
		q.workers.Go(func() {
			for j := range q.work {
				if !q.closed.Load() {
					j.err = q.read(j)
				}
				j.done.Done()
			}
		})
	}
}

func (q *queue) read(j *job) error {
	return j.with(func(e entry, r io.Reader) error {
		c, err := q.s.probe(e, r)
		if err != nil {
			return err
		}
		defer c.close()
		if j.many = q.s.holdsMany(c); !j.many {
			j.doc, err = q.s.one(c)
		}
		return err
	})
}

// shrink emits files until at most n are pending.
func (q *queue) shrink(n int) error {
	for len(q.pending) > n {
		j := q.pending[0]
		q.pending[0], q.pending = nil, q.pending[1:]
		j.done.Wait()
		var err error
		if j.many {
			err = q.s.entry(j.entry)
		} else {
			err = q.s.result(j.entry, j.doc, j.err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// queued calls fill with a queue, emits what is left in it, and ends its
// goroutines. What was added before fill failed is still emitted.
func (s *scan) queued(fill func(*queue) error) error {
	q := &queue{s: s}
	defer func() {
		q.closed.Store(true)
		if q.work != nil {
			close(q.work)
			q.workers.Wait()
		}
	}()
	err := fill(q)
	if err == errStopped { //nolint:errorlint // Nothing below source wraps it.
		return err
	}
	if stopped := q.shrink(0); stopped != nil {
		return stopped
	}
	return err
}

// entry reads and emits one file on the consumer's goroutine.
func (s *scan) entry(e entry) error {
	if e.open == nil {
		return s.result(e, Document{Text: e.text}, e.err)
	}
	return s.skip(e.id, e.with(s.member))
}

// with opens the file for the time of one call.
func (e entry) with(read func(entry, io.Reader) error) error {
	r, err := e.open()
	if err != nil {
		return err
	}
	defer r.Close() //nolint:errcheck // It was only read.
	return read(e, r)
}
