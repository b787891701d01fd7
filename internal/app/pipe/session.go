package pipe

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/base/frame"
)

// Protocol changes whenever the Python package must change with the binary.
const Protocol = 3

// A request is what its first piece says, and the arrays that follow.
type request struct {
	Protocol int
	Verb     string
	// Object is the client's number for the model or the map that the verb opens
	// or uses. Forget lists those that it has no more use for.
	Object int
	Forget []int
	// Settings has the values of each, as its flag would take them, by its key in a config file.
	Settings map[string][]string
	// Tables are in the order of their arrays, by role.
	Tables []table
	// Numbers asks for a regression.
	Numbers bool
	// Trimmed says that Spark's rows were a table's.
	Trimmed bool
	Label   string
	Top     int

	arrays [][]byte
}

// A reply is the first piece, and the arrays that follow.
type reply struct {
	Fault    *fault          `json:"fault,omitempty"`
	Warnings []string        `json:"warnings,omitempty"`
	Result   json.RawMessage `json:"result,omitempty"`

	arrays [][]byte
}

func replyOf[T any](result T, arrays ...[]byte) (reply, error) {
	b, err := json.Marshal(result)
	return reply{Result: b, arrays: arrays}, err
}

// A Session holds what a client has opened.
type Session struct {
	// BeforeTraining, if not nil, may tune the process, which trains once and ends.
	// It is told Options.Memory.
	BeforeTraining func(memory int64)

	out    *bufio.Writer
	models map[int]*model
	maps   map[int]*explicitMap

	// mu guards these, and out while the session is busy.
	mu        sync.Mutex
	busy, due bool
	latest    classifier.Progress
}

// Serve answers requests until its input ends.
func (s *Session) Serve(ctx context.Context, input io.Reader, output io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	in := bufio.NewReaderSize(input, 64<<10)
	s.out, s.models, s.maps = bufio.NewWriterSize(output, 64<<10), map[int]*model{}, map[int]*explicitMap{}
	more := make(chan bool, 1)
	watch := func() {
		_, err := in.Peek(1)
		if more <- err == nil; err != nil {
			cancel()
		}
	}
	for watch(); <-more; {
		r, err := readRequest(in)
		if err != nil {
			return nil // The client gave up while it was writing.
		}
		go watch()
		s.setBusy(true)
		answer, err := s.handle(ctx, r)
		if s.setBusy(false); ctx.Err() != nil {
			return nil
		}
		if err != nil {
			answer = reply{Fault: faultOf(err, r)}
		}
		if err := s.send(answer); err != nil {
			return err
		}
	}
	return nil
}

// readRequest leaves the Protocol at 0 if the first piece is not understood.
func readRequest(in io.Reader) (*request, error) {
	r := new(request)
	_, head, err := frame.Read(in, nil)
	if json.Unmarshal(head, r) != nil {
		r.Protocol = 0
	}
	for err == nil {
		key, array, failure := frame.Read(in, nil)
		if err = failure; key == frame.End {
			break
		}
		r.arrays = append(r.arrays, array)
	}
	return r, err
}

func (s *Session) send(r reply) error {
	head, err := json.Marshal(r)
	if err != nil {
		return err
	}
	for _, piece := range append([][]byte{head}, r.arrays...) {
		_ = frame.Write(s.out, 0, piece) // Flush has any error.
	}
	_ = frame.Write(s.out, frame.End, nil)
	return s.out.Flush()
}

func (s *Session) handle(ctx context.Context, r *request) (reply, error) {
	if r.Protocol != Protocol {
		return reply{}, errProtocol
	}
	for _, object := range r.Forget {
		delete(s.models, object)
		delete(s.maps, object)
	}
	switch r.Verb {
	case "hello":
		return reply{}, nil
	case "train":
		return s.train(ctx, r)
	case "gram":
		return s.gram(ctx, r)
	case "fit map":
		return s.fitMap(ctx, r)
	case "open map":
		return s.openMap(r)
	case "open model":
		return s.openModel(r)
	}
	if m := s.maps[r.Object]; m != nil && r.Verb == "transform" {
		return m.transform(ctx, r)
	}
	if verb, m := modelVerbs[r.Verb], s.models[r.Object]; verb != nil && m != nil {
		return verb(m, ctx, r)
	}
	return reply{}, fmt.Errorf("%w: %q of %d", errProtocol, r.Verb, r.Object)
}

// beat is how often a client hears of long work, also if that has come no further.
// On Windows, and wherever Polars has been imported, Python sees Ctrl-C only between two reads.
const beat = 200 * time.Millisecond

func (s *Session) report(p classifier.Progress) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.latest = p
}

// setBusy leaves a pulse that is due alone, since a timer for each request would slow short ones.
func (s *Session) setBusy(busy bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.busy, s.latest = busy, (classifier.Progress{}); busy && !s.due {
		s.due = true
		time.AfterFunc(beat, s.pulse)
	}
}

// pulse sends the latest progress, and comes again for as long as the session is busy.
func (s *Session) pulse() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.due = s.busy; s.busy {
		_ = frame.Write(s.out, frame.Progress, fmt.Appendf(nil, "[%q,%d,%d]", cmp.Or(s.latest.Stage, "reading"), s.latest.Done, s.latest.Total))
		_ = s.out.Flush() // The reply will meet any error too.
		time.AfterFunc(beat, s.pulse)
	}
}
