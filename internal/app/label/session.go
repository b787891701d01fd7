package label

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/outfile"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/document/labellog"
	"github.com/doccls/doccls/internal/kernel/embedding"
)

// A session is the labelling of one pile.
type session struct {
	opts    Options
	store   *store
	changed chan struct{} // wakes keepLearning
	errands sync.WaitGroup
	vectors *embedding.Memory // nil without an encoder

	pile     pile
	labelled []*given
	given    map[string]int // counts them by class

	// mu guards what follows, the store, and the items' answers and files.
	mu  sync.Mutex
	log *labellog.Log
	// answered are the items of log.Answers, and revision counts the changes to those.
	answered []*item
	revision int
	claims   map[string]claim // by tab
	lesson   lesson
	estimate *estimate
	measured int // the revision of the estimate
	errand   errand
	// filings counts the session's journals, and touched is when the last one of all changed.
	filings int
	touched time.Time
}

// openSession opens any encoder. It locks the file of answers, and makes it if it is missing.
func openSession(ctx context.Context, opts Options) (_ *session, err error) {
	var vectors *embedding.Memory
	if opts.Training.Embed != "" {
		if vectors, err = embedding.NewMemory(ctx, opts.Training.Embed); err != nil {
			return nil, err
		}
	}
	store, log, err := openStore(opts.Labels, outfile.File{Path: opts.Labels, From: opts.Inboxes}.Mode())
	if errors.Is(err, labellog.ErrForeign) {
		return nil, fmt.Errorf("%w; give -o another name, and this file as --labelled if it holds labels", err)
	} else if err != nil {
		return nil, err
	}
	return &session{
		opts: opts, store: store, log: log, vectors: vectors, changed: make(chan struct{}, 1),
		pile:  pile{byKey: map[labellog.Key]*item{}, byText: map[string][]*item{}},
		given: map[string]int{}, claims: map[string]claim{}, revision: 1,
	}, nil
}

// load takes the pile, whose labels are ignored, and the documents that
// were labelled beforehand.
func (s *session) load(docs, labelled []corpora.Document, c Console) error {
	var empty []string
	for _, doc := range docs {
		if name, _ := doc.Field(corpora.NameField); strings.TrimSpace(doc.Text) != "" || s.opts.Training.Schema.Names && name != "" {
			s.noteFile(s.pile.add(doc), doc.ID)
		} else {
			empty = append(empty, doc.ID)
		}
	}
	copies := len(docs) - len(empty) - len(s.pile.items)
	s.answered = s.pile.resume(s.log.Answers)
	if len(s.pile.items) == 0 {
		return errors.New("there is no document with a text to label")
	}
	s.pile.shuffle(s.opts.Training.Seed)
	for _, doc := range labelled {
		s.give(doc)
	}
	if s.store.end.Torn {
		c.Warnf("%s: the last line was cut short, and is left out", s.opts.Labels)
	}
	if len(empty) > 0 {
		c.Warnf("left out %s with no text: %s", output.Count(len(empty), "document"), output.Some(empty))
	}
	if copies > 0 {
		c.Notef("Exact copies are asked about once, which saves %s.", output.Count(copies, "question"))
	}
	s.noteGiven(c)
	return nil
}

// give takes a document that was labelled beforehand.
func (s *session) give(doc corpora.Document) {
	g := &given{s.inClassOfFolder(doc), s.pile.find(doc)}
	s.labelled = append(s.labelled, g)
	for _, label := range g.Labels {
		s.given[label]++
	}
	if len(g.Labels) == 0 {
		g.items = nil
	}
	for _, it := range g.items {
		it.given = append(it.given, g)
		it.settle(doc.ID, g.Labels[0])
	}
}

// noteGiven says what becomes of the pile's documents that were labelled beforehand.
func (s *session) noteGiven(c Console) {
	var ids []string
	for _, it := range s.pile.items {
		if it.answer == nil && len(it.given) > 0 {
			ids = append(ids, it.doc.ID)
		}
	}
	fate := "they are not asked about"
	if s.opts.Into != "" {
		fate = "the page shows their labels, and files them once you agree"
	}
	if len(ids) > 0 {
		c.Notef("--labelled already has %s of the pile, so %s: %s", output.Count(len(ids), "document"), fate, output.Some(ids))
	}
}

// summary says how far the labelling has come.
func (s *session) summary() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	st := s.status()
	return fmt.Sprintf("Labelled %s of %s. The answers are in %s.",
		output.Thousands(st.Labelled), output.Count(st.Documents, "document"), s.opts.Labels)
}

// labelOf returns an item's class, or "" if it has none.
func (s *session) labelOf(it *item) string {
	switch {
	case it.answer != nil:
		return it.answer.Label
	case len(it.given) > 0:
		return s.log.Renamings.Apply(it.given[0].Labels[0])
	}
	return ""
}

// An example is a document to learn from, and its item if it is one of the pile.
type example struct {
	doc  corpora.Document
	item *item
}

// examples returns what there is to learn from, in the order in which "train"
// would read the labelled data and then the answers.
func (s *session) examples() (examples []example) {
	for _, g := range s.labelled {
		if g.overruled() {
			continue
		}
		e := example{doc: g.Document}
		e.doc.Labels = nil
		for _, label := range g.Labels {
			e.doc.Labels = append(e.doc.Labels, s.log.Renamings.Apply(label))
		}
		slices.Sort(e.doc.Labels)
		e.doc.Labels = slices.Compact(e.doc.Labels)
		if len(g.items) > 0 {
			e.item = g.items[0]
		}
		examples = append(examples, e)
	}
	for _, it := range s.answered {
		if doc := it.doc; !it.answer.Skip {
			doc.Labels = []string{it.answer.Label}
			examples = append(examples, example{doc, it})
		}
	}
	return examples
}

// classes counts the examples of each class. One that was added on its own may have none.
func (s *session) classes() map[string]int {
	counts, overruled := map[string]int{}, map[*given]bool{}
	for label, n := range s.given {
		counts[s.log.Renamings.Apply(label)] += n
	}
	for _, it := range s.answered {
		for _, g := range it.given {
			overruled[g] = true
		}
		if !it.answer.Skip {
			counts[it.answer.Label]++
		}
	}
	for g := range overruled {
		for _, label := range g.Labels {
			counts[s.log.Renamings.Apply(label)]--
		}
	}
	maps.DeleteFunc(counts, func(_ string, n int) bool { return n == 0 })
	for _, class := range slices.Concat(s.log.Classes(), s.listed()) {
		counts[class] += 0
	}
	return counts
}
