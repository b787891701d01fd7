package label

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/labellog"
	"github.com/doccls/doccls/internal/base/output"
)

// ErrForeign says that the file for the answers holds something else.
var ErrForeign = labellog.ErrForeign

// Options say where a session's results go, and how it trains.
type Options struct {
	// Labels is the file of answers, and Model where the page saves a model.
	Labels, Model string
	// Into, unless empty, gets the labelled files of the folders in Inboxes.
	Into    string
	Inboxes []string
	// Training is for every model. Its Seed also decides the random picks.
	Training classifier.Options
}

// A Session is the labelling of one pile. Open it, Load it, and then serve its
// Handler while it Learns.
type Session struct {
	opts    Options
	store   *store
	changed chan struct{} // wakes Learn
	errands sync.WaitGroup

	pile     pile
	labelled []corpora.Document // beforehand
	given    map[string]int     // counts them by class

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
}

// Open locks the file of answers, and makes it if it is missing.
func Open(opts Options) (*Session, error) {
	store, log, err := openStore(opts.Labels)
	if err != nil {
		return nil, err
	}
	return &Session{
		opts: opts, store: store, log: log, changed: make(chan struct{}, 1),
		pile: pile{byText: map[string]*item{}}, given: map[string]int{}, claims: map[string]claim{}, revision: 1,
	}, nil
}

// Close lifts the lock.
func (s *Session) Close() { s.store.close() }

// An Intake says what Load found.
type Intake struct {
	// Empty counts the documents with no text, which are left out.
	Empty int
	// Torn says that the last line of the answers was cut short.
	Torn bool
}

// Load takes the pile, whose labels are ignored, and the documents that
// were labelled beforehand.
func (s *Session) Load(docs, labelled []corpora.Document) (Intake, error) {
	intake := Intake{Torn: s.store.end.Torn}
	for _, doc := range docs {
		if strings.TrimSpace(doc.Text) == "" {
			intake.Empty++
		} else {
			s.noteFile(s.pile.add(doc), doc.ID)
		}
	}
	for _, answer := range s.log.Answers {
		it := s.pile.add(documentOf(answer.Entry))
		it.answer, s.answered = answer, append(s.answered, it)
	}
	if len(s.pile.items) == 0 {
		return intake, errors.New("there is no document with a text to label")
	}
	s.pile.shuffle(s.opts.Training.Seed)
	s.labelled = labelled
	for _, doc := range labelled {
		it := s.pile.byText[keyOf(doc.Text)]
		if it != nil {
			it.given = doc.Labels
		}
		for _, label := range doc.Labels {
			s.given[label]++
		}
	}
	return intake, nil
}

// Summary says how far the labelling has come.
func (s *Session) Summary() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	st := s.status()
	return fmt.Sprintf("Labelled %s of %s. The answers are in %s.",
		output.Thousands(st.Labelled), output.Count(st.Documents, "document"), s.opts.Labels)
}

// labelOf returns an item's class, or "" if it is open or skipped.
func (s *Session) labelOf(it *item) string {
	switch {
	case it.answer != nil:
		return it.answer.Label
	case len(it.given) > 0:
		return s.log.Renamings.Apply(it.given[0])
	}
	return ""
}

// examples returns what there is to learn from, in the order in which "train"
// would read the labelled data and then the answers.
func (s *Session) examples() (docs []corpora.Document) {
	for _, doc := range s.labelled {
		if s.log.Find(keyOf(doc.Text)) != nil {
			continue
		}
		doc.Labels = slices.Clone(doc.Labels)
		for i, label := range doc.Labels {
			doc.Labels[i] = s.log.Renamings.Apply(label)
		}
		slices.Sort(doc.Labels)
		doc.Labels = slices.Compact(doc.Labels)
		docs = append(docs, doc)
	}
	for _, it := range s.answered {
		if doc := it.doc; !it.answer.Skip {
			doc.Labels = []string{it.answer.Label}
			docs = append(docs, doc)
		}
	}
	return docs
}

// classes counts the examples of each class, which may have none.
func (s *Session) classes() map[string]int {
	counts := map[string]int{}
	for _, class := range s.log.Classes() {
		counts[class] = 0
	}
	for label, n := range s.given {
		counts[s.log.Renamings.Apply(label)] += n
	}
	for _, it := range s.answered {
		for _, overruled := range it.given {
			counts[s.log.Renamings.Apply(overruled)]--
		}
		if !it.answer.Skip {
			counts[it.answer.Label]++
		}
	}
	return counts
}
