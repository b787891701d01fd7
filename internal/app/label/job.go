package label

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/filing"
	"github.com/doccls/doccls/internal/app/input"
	"github.com/doccls/doccls/internal/app/outfile"
	"github.com/doccls/doccls/internal/app/web"
	"github.com/doccls/doccls/internal/base/atomicfile"
)

// requestTimeout is how long a request of the page may take.
const requestTimeout = 30 * time.Second

type documents = iter.Seq2[corpora.Document, error]

// Options say what is to be labelled, where the results go, and how to train.
type Options struct {
	// Inboxes are the paths of the pile, and Labelled those of data that has labels.
	Inboxes, Labelled []string
	// Lines takes each line of the pile as a document.
	Lines bool
	// Labels is the file of answers, and Model where the page saves a model.
	Labels, Model string
	// Into, unless empty, gets the labelled files of the folders in Inboxes.
	Into string
	// Port is that of the page on 127.0.0.1, or 0 for a free one.
	Port uint16
	// Training is for every model. Its Seed also decides the random picks.
	Training classifier.Options

	modelChosen bool // The user did not name it.
}

func (o *Options) modelFile() outfile.File {
	from := slices.Concat(o.Inboxes, o.Labelled, []string{o.Labels})
	return outfile.File{Path: o.Model, From: from, Kinds: []outfile.Kind{outfile.Model}, Chosen: o.modelChosen}
}

// A Console is how [Run] reads documents, and talks to the user outside the page.
type Console struct {
	Reader corpora.Reader
	// Exclude are the patterns of Reader.Exclude.
	Exclude []string
	Inputs  input.Opener
	// Collect reads all of a stream that is readable.
	Collect func(context.Context, documents) ([]corpora.Document, error)
	// Ready is given the page's address.
	Ready        func(address string)
	Notef, Warnf func(format string, args ...any)
	// Skip is told of each file that could not be filed.
	Skip func(error)
}

// Check names the model if it has no name, and refuses options that contradict
// each other.
func (o *Options) Check() error {
	if o.Model == "" {
		o.Model, o.modelChosen = strings.TrimSuffix(o.Labels, filepath.Ext(o.Labels))+".model", true
	}
	isLabels := func(path string) bool { return samePath(path, o.Labels) }
	switch {
	case o.Labels == "" || o.Labels == "-":
		return errors.New("say which file keeps the answers, with -o LABELS.jsonl")
	case o.Training.Schema.Target != "" || o.Training.Schema.Vector != "":
		return errors.New("label gives classes to texts, so it takes neither --target-column nor --vector-column")
	case o.Model == "-" || isLabels(o.Model):
		return errors.New("the model needs a file of its own; name one with --model")
	case slices.ContainsFunc(slices.Concat(o.Inboxes, o.Labelled), isLabels):
		return fmt.Errorf("%s is both data and the file for the answers; give -o another name", o.Labels)
	case o.Into != "" && (o.Lines || slices.ContainsFunc(o.Inboxes, isNoFolder)):
		return errors.New("--into moves files, so DATA must be folders, with one document a file")
	case o.Into != "" && isNoFolder(o.Into):
		return fmt.Errorf("--into: %s is not a folder", o.Into)
	}
	return checkClasses(o.Training.Classes)
}

// isNoFolder reports whether path is standard input, or a file.
func isNoFolder(path string) bool {
	info, err := os.Stat(path)
	return path == "-" || err == nil && !info.IsDir()
}

// samePath reports whether two paths, which need not exist, are spelled alike.
func samePath(a, b string) bool {
	if filepath.Base(a) != filepath.Base(b) {
		return false
	}
	a, errA := filepath.Abs(a)
	b, errB := filepath.Abs(b)
	return errA == nil && errB == nil && a == b
}

// Run serves the page until ctx ends, and then files what is labelled.
func Run(ctx context.Context, opts Options, c Console) error {
	for _, path := range slices.Concat(opts.Inboxes, opts.Labelled) {
		if _, err := os.Stat(path); path != "-" && errors.Is(err, os.ErrNotExist) {
			return fmt.Errorf("%s: %w", path, atomicfile.Cause(err))
		}
	}
	if opts.modelChosen {
		opts.Model = outfile.Vacant(opts.Model)
	}
	if err := opts.modelFile().Check(); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(int(opts.Port))))
	if err != nil {
		return err
	}
	defer listener.Close() //nolint:errcheck // Serving closes it too.
	s, err := openSession(ctx, opts)
	if err != nil {
		return err
	}
	defer s.store.close()
	if err := s.read(ctx, c); err != nil {
		return err
	}
	if err := s.serve(ctx, listener, c.Ready); err != nil {
		return err
	}
	s.finish(context.WithoutCancel(ctx), c)
	return nil
}

// read loads the documents, and makes the first lesson. The page shows an error in
// that, which more answers may mend.
func (s *session) read(ctx context.Context, c Console) (err error) {
	// A pile that lies among the labelled folders is no class.
	reader, exclude := c.Reader, slices.Clone(c.Exclude)
	for _, root := range s.opts.Labelled {
		exclude = append(exclude, filing.PatternsIn(root, s.opts.Inboxes...)...)
	}
	if reader.Exclude, err = corpora.NewGlobs(exclude...); err != nil {
		return err
	}
	labelled, err := c.Collect(ctx, s.withoutResults(c.Inputs.Open(reader, s.opts.Labelled...)))
	if err != nil {
		return err
	}
	reader = c.Reader
	reader.Unlabelled, reader.Lines, reader.Whole = true, s.opts.Lines, s.opts.Into != ""
	pile, err := c.Collect(ctx, s.withoutResults(c.Inputs.RowsOrWhole(reader, input.IsSpreadsheet, s.opts.Inboxes...)))
	if err != nil {
		return err
	}
	if err := s.load(pile, labelled, c); err != nil {
		return err
	}
	s.findFiled(ctx, reader)
	s.firstLesson(ctx, firstWait)
	return ctx.Err()
}

// withoutResults leaves out the answers and the model, if they lie among the data.
func (s *session) withoutResults(docs documents) documents {
	return func(yield func(corpora.Document, error) bool) {
		for doc, err := range docs {
			path := doc.ID
			if s.opts.Lines {
				path = path[:max(0, strings.LastIndexByte(path, ':'))]
			}
			isResult := samePath(path, s.opts.Labels) || samePath(doc.ID, s.opts.Model)
			if !isResult && !yield(doc, err) {
				return
			}
		}
	}
}

func (s *session) serve(ctx context.Context, listener net.Listener, ready func(address string)) error {
	handler, path := s.page()
	ready(web.URL(listener.Addr()) + path)
	learning, stop := context.WithCancel(ctx)
	var learner sync.WaitGroup
	defer learner.Wait()
	defer stop()
	learner.Go(func() { s.keepLearning(learning) })
	return web.Serve(ctx, listener, handler, web.Timeouts{Arrival: requestTimeout, Answer: requestTimeout})
}

// finish waits for any saving or filing that the page has begun, files what is
// labelled, and says where things stand.
func (s *session) finish(ctx context.Context, c Console) {
	s.mu.Lock()
	begun := s.errand
	s.mu.Unlock()
	if begun.Running {
		c.Notef("%s Another Ctrl-C gives that up.", begun.Text)
		s.errands.Wait()
		c.Notef("%s", strings.ReplaceAll(s.errand.Text, "\n", " "))
	}
	filed, err := s.fileAll(ctx)
	if err != nil {
		c.Skip(fmt.Errorf("filing into %s: %w", s.opts.Into, err))
	}
	for _, why := range filed.left {
		c.Skip(why)
	}
	if total := s.filedSoFar(); total.moved > 0 {
		c.Notef("%s", total.summary(s.opts.Into))
	}
	c.Notef("%s", s.summary())
}
