package serve

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"time"

	"github.com/doccls/doccls/internal/app/web"
	"github.com/doccls/doccls/internal/base/bytesize"
)

const (
	// smallBody is the most that a light request holds. Some capacity is kept for those.
	smallBody = 64 << 10
	// longestWait is how long a request waits for a slot.
	longestWait = 2 * time.Second
	// leastMaxAnswer is the limit on a response, unless MaxBody is more.
	leastMaxAnswer = 256 << 20
)

// Limits bound what requests may take. All must be positive.
type Limits struct {
	// MaxBody is the most bytes, and MaxBatch the most documents, in a request.
	MaxBody  bytesize.Size
	MaxBatch int
	// MaxExplain is the most text in a document that is explained, which takes
	// some hundred times as much memory.
	MaxExplain bytesize.Size
	// MaxConcurrent is how many requests are worked on at once.
	MaxConcurrent int
	// MaxMemory is about the most that large requests take together.
	MaxMemory bytesize.Size
	// ReadTimeout is the time for a request to arrive, and Timeout that for its answer.
	ReadTimeout, Timeout time.Duration
}

// Grace is the longest that [Server.Serve] goes on after its context has ended.
func (l Limits) Grace() time.Duration { return l.timeouts().Grace() }

func (l Limits) timeouts() web.Timeouts {
	return web.Timeouts{Arrival: l.ReadTimeout, Answer: longestWait + l.Timeout}
}

func (l Limits) maxAnswer() bytesize.Size { return max(l.MaxBody, leastMaxAnswer) }

func (l Limits) errTooLarge() error {
	return problemf(http.StatusRequestEntityTooLarge, "the body is larger than %s; the server's --max-body raises the limit", l.MaxBody)
}

func (l Limits) errTooMany() error {
	return problemf(http.StatusRequestEntityTooLarge, "more than %d documents; the server's --max-batch raises the limit", l.MaxBatch)
}

func (l Limits) errAnswerTooLarge() error {
	return problemf(http.StatusRequestEntityTooLarge,
		"the answer is larger than %s; send fewer documents, or raise the server's --max-body above that", l.maxAnswer())
}

func (l Limits) errTooLongToExplain(id string) error {
	return problemf(http.StatusRequestEntityTooLarge, "%s: more than %s of text to explain; cut=true explains its start, and the server's --max-explain raises the limit", id, l.MaxExplain)
}

func (l Limits) errTooSlow() error {
	return problemf(http.StatusServiceUnavailable, "no answer within %v; the server's --timeout raises the limit", l.Timeout)
}

var errBusy = problemf(http.StatusServiceUnavailable, "the server is busy; try again, or raise its --max-concurrent or --max-memory")

// errGone has nginx's status, so that the metrics do not count it as the server's failure.
var errGone = &problem{499, "Client Closed Request", "the connection was closed before the answer"}

// capacity is what the requests under way have taken of the limits.
type capacity struct {
	Limits
	slots slots
	// heavySlots are taken as well, and first, for files and large bodies.
	heavySlots       slots
	held             atomic.Int64 // bytes of large bodies and answers
	reading, scoring budget
}

func newCapacity(l Limits) *capacity {
	return &capacity{
		Limits: l, slots: make(slots, l.MaxConcurrent), heavySlots: make(slots, l.MaxConcurrent-l.MaxConcurrent/4),
		reading: newBudget(l.MaxMemory / 4), scoring: newBudget(l.MaxMemory / 2),
	}
}

type slots chan struct{}

func (s slots) take(ctx context.Context, until time.Time) bool {
	select {
	case s <- struct{}{}:
		return true
	default: // The timer is only for those that wait.
	}
	select {
	case s <- struct{}{}:
		return true
	case <-time.After(time.Until(until)):
	case <-ctx.Done():
	}
	return false
}

// A claim is one request's share of the capacity.
type claim struct {
	*capacity
	bytes int64
	heavy bool
	taken []slots
}

func (c *claim) release() {
	c.held.Add(-c.bytes)
	for _, s := range c.taken {
		<-s
	}
}

// readBody counts a body as it arrives, so that a length merely promised takes nothing.
func (c *claim) readBody(r *http.Request) ([]byte, error) {
	if r.ContentLength > int64(c.MaxBody) {
		return nil, c.errTooLarge()
	}
	body := make([]byte, 0, min(max(r.ContentLength, 0), 4096)+1)
	for {
		body = slices.Grow(body, 1)
		n, err := r.Body.Read(body[len(body):cap(body)])
		body = body[:len(body)+n]
		switch {
		case int64(len(body)) > int64(c.MaxBody):
			return nil, c.errTooLarge()
		case len(body) > smallBody && !c.hold(int64(len(body))):
			return nil, errBusy
		case errors.Is(err, io.EOF):
			r.Body = http.NoBody
			return body, nil
		case errors.Is(err, os.ErrDeadlineExceeded):
			return nil, problemf(http.StatusRequestTimeout,
				"the body did not arrive within %v; the server's --read-timeout raises the limit", c.ReadTimeout)
		case err != nil:
			return nil, problemf(http.StatusBadRequest, "cannot read the body: %w", err)
		}
	}
}

// hold raises the claim to a total, and reports whether there is room for that.
// One alone always has room.
func (c *claim) hold(total int64) bool {
	held := c.held.Add(total - c.bytes)
	c.bytes = total
	return held == total || held <= int64(c.MaxMemory/4)
}

// admit waits a little for the slots that a request needs.
func (c *claim) admit(ctx context.Context, heavy bool) error {
	c.heavy = heavy
	needed, until := []slots{c.heavySlots, c.slots}, time.Now().Add(min(longestWait, c.Timeout))
	if !heavy {
		needed = needed[1:]
	}
	for i, s := range needed {
		if !s.take(ctx, until) {
			return errBusy
		}
		c.taken = needed[:i+1]
	}
	return nil
}

// work runs do until the timeout, and releases the claim when do returns. Heavy work
// has steps that cannot be interrupted, so it is not waited for past the timeout.
// Light work has none that lasts, and would spend much of its time on growing the
// stack of a new goroutine.
func (s *Server) work(ctx context.Context, c *claim, do func(context.Context) (reply, error)) (reply, error) {
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	var result reply
	var err error
	run := func() {
		defer c.release()
		defer s.survive(&err)
		result, err = do(ctx)
	}
	if c.heavy {
		done := make(chan struct{})
		go func() {
			defer close(done)
			run()
		}()
		select {
		case <-done:
		case <-ctx.Done():
		}
	} else {
		run()
	}
	switch ended := ctx.Err(); {
	case errors.Is(ended, context.DeadlineExceeded):
		return reply{}, c.errTooSlow()
	case ended != nil:
		return reply{}, errGone
	}
	return result, err
}

// survive must be deferred. It turns a panic into an error, and does not log the
// panic's value, which may quote the request.
func (s *Server) survive(err *error) {
	if recover() != nil {
		s.Logf("warning: a request ended in a panic: %s", debug.Stack())
		*err = problemf(http.StatusInternalServerError, "the server met a fault of its own")
	}
}
