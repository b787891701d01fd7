package classifier

import (
	"errors"
	"iter"
	"sync"

	"github.com/doccls/doccls/corpora"
)

// A window is a ring of documents on their way from one reader, through several
// workers, to one consumer, in order. Each side takes all that is ready under
// one lock, so hand-overs are rare on a fast stream and immediate on a slow one.
type window struct {
	mu                   sync.Mutex
	room, waiting, ready sync.Cond // for the reader, the workers and the consumer
	slots                []slot
	// Documents are numbered from 0: those below read have arrived, those below
	// claimed have a worker, and those below yielded are gone.
	read, claimed, yielded int
	bytes, mostBytes       int // of text in the ring
	ended, stopped         bool
	err                    error
}

type slot struct {
	decision Decision // at first only its Document
	err      error
	size     int
	done     bool
}

const (
	slotsEach = 512       // for each worker
	bytesEach = 512 << 10 // for each worker
	// A worker claims this much text at a time, and at least one document.
	claimBytes = 32 << 10
)

func newWindow(workers int) *window {
	w := &window{slots: make([]slot, workers*slotsEach), mostBytes: workers * bytesEach}
	w.room.L, w.waiting.L, w.ready.L = &w.mu, &w.mu, &w.mu
	return w
}

func (w *window) slot(n int) *slot { return &w.slots[n%len(w.slots)] }

func (w *window) stop(err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.stopped, w.err = true, err
	w.room.Broadcast()
	w.waiting.Broadcast()
	w.ready.Broadcast()
}

// full reports whether the ring holds more than the given share of its limits.
// It always has room for a document for each worker.
func (w *window) full(divisor int) bool {
	held := w.read - w.yielded
	return held >= len(w.slots)/divisor || w.bytes >= w.mostBytes/divisor && held > len(w.slots)/slotsEach
}

func (w *window) fill(docs iter.Seq2[corpora.Document, error]) {
	var failure error
	for doc, err := range docs {
		if _, skip := errors.AsType[*corpora.SkipError](err); err != nil && !skip {
			failure = err
			break
		}
		if !w.put(doc, err) {
			break
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.ended = true; !w.stopped {
		w.err = failure
	}
	w.waiting.Broadcast()
	w.ready.Broadcast()
}

func (w *window) put(doc corpora.Document, err error) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	for w.full(1) && !w.stopped {
		w.room.Wait()
	}
	if w.stopped {
		return false
	}
	// Even an empty document is some work.
	size := len(doc.Text) + 16*len(doc.Vector) + 128
	for _, field := range doc.Fields {
		if field.Text != doc.Text {
			size += len(field.Text)
		}
	}
	if r := doc.Record; r != nil {
		size += int(r.End - r.Start)
		for _, cell := range r.Cells {
			size += len(cell.Value)
		}
	}
	*w.slot(w.read) = slot{decision: Decision{Document: doc}, err: err, size: size}
	w.read, w.bytes = w.read+1, w.bytes+size
	w.waiting.Signal()
	return true
}

// work hands settle one run of slots after another.
func (w *window) work(settle func([]*slot)) {
	var run []*slot
	w.mu.Lock()
	defer w.mu.Unlock()
	for !w.stopped && (w.claimed < w.read || !w.ended) {
		if w.claimed == w.read {
			w.waiting.Wait()
			continue
		}
		from := w.claimed
		for size := 0; w.claimed < w.read && size < claimBytes; w.claimed++ {
			size += w.slot(w.claimed).size
		}
		to := w.claimed
		w.mu.Unlock()
		run = run[:0]
		for n := from; n < to; n++ {
			run = append(run, w.slot(n))
		}
		settle(run)
		w.mu.Lock()
		for n := from; n < to; n++ {
			w.slot(n).done = true
		}
		w.ready.Signal()
	}
}

// drain yields the decisions, and then the error that ended the stream, if any.
func (w *window) drain(yield func(Decision, error) bool) {
	for to := 0; ; {
		from := to
		var idle bool
		var err error
		if to, idle, err = w.next(from); to == from {
			if err != nil {
				yield(Decision{}, err)
			}
			return
		}
		for n := from; n < to; n++ {
			decision := &w.slot(n).decision
			decision.Last = idle && n == to-1
			if !yield(*decision, nil) {
				return
			}
		}
	}
}

// next frees the slots before from, and waits for a run of results that starts
// there. idle says that nothing after the run is being worked on.
func (w *window) next(from int) (to int, idle bool, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for ; w.yielded < from; w.yielded++ {
		w.bytes -= w.slot(w.yielded).size
		*w.slot(w.yielded) = slot{}
	}
	if !w.full(2) {
		w.room.Signal()
	}
	for to = from; !w.stopped; w.ready.Wait() {
		for to < w.read && w.slot(to).done {
			to++
		}
		if to > from || w.ended && to == w.read {
			break
		}
	}
	return to, to == w.read, w.err
}
