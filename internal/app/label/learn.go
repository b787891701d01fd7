package label

import (
	"context"
	"slices"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/parallel"
)

const (
	queueLength = 40
	// mostRanked bounds the open items that a round looks at.
	mostRanked = 20_000
	// A model's doubts are worth following once it has so many examples, and so
	// many for each class. Until then, new classes are still turning up.
	leastExamples, leastPerClass = 20, 2
)

// A lesson is what the last round of learning came to.
type lesson struct {
	// revision and renamings are how far the answers had come when it began.
	revision, renamings int
	model               *classifier.Model // nil with fewer than two classes
	queue               []*item           // the best to ask about first
	why                 reason
	err                 error
}

// Prepare makes the first lesson, so that the first question is a good one.
func (s *Session) Prepare(ctx context.Context) error {
	s.retrain(ctx, s.opts.Training)
	return ctx.Err() // The page shows any other error, which more answers may mend.
}

// Learn retrains and measures as answers come, until ctx ends.
func (s *Session) Learn(ctx context.Context) {
	training := s.background()
	var m measurement
	for ctx.Err() == nil {
		// The folds take turns with retraining, which would otherwise wait for them all.
		retrained := s.retrain(ctx, training)
		measured := s.measure(ctx, &m, training)
		if !retrained && !measured {
			select {
			case <-s.changed:
			case <-ctx.Done():
			}
		}
	}
}

// background returns the options of training that leave a core to the page.
func (s *Session) background() classifier.Options {
	training := s.opts.Training
	training.Threads = max(1, parallel.Threads(training.Threads)-1)
	return training
}

// retrain replaces the lesson if answers have come since, and says whether it did.
func (s *Session) retrain(ctx context.Context, training classifier.Options) bool {
	s.mu.Lock()
	if s.lesson.revision == s.revision {
		s.mu.Unlock()
		return false
	}
	l := s.lesson
	l.revision, l.renamings = s.revision, len(s.log.Renamings)
	l.queue = slices.DeleteFunc(slices.Clone(l.queue), func(it *item) bool { return !it.open() })
	examples, answered, open, sample := s.examples(), documentsOf(s.answered), s.openItems(), s.sampled()
	s.mu.Unlock()

	l.model, l.err = fit(ctx, examples, training)
	if l.err == nil {
		// The questions are chosen without knowledge of the sample. They would otherwise
		// keep away from its documents, which then score too low when they are held out.
		l.err = l.choose(ctx, sample.without(examples), sample.without(slices.Concat(s.labelled, answered)), open, training)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lesson = l
	return true
}

// choose fills the queue with open items that are no near copies of those seen.
func (l *lesson) choose(ctx context.Context, examples, seen []corpora.Document, open []*item, training classifier.Options) (err error) {
	asking := classifier.SuggestOptions{Top: queueLength, Except: seen, Seed: training.Seed, Threads: training.Threads}
	var doubter *classifier.Model
	if len(examples) >= max(leastExamples, leastPerClass*countClasses(examples)) {
		doubter, err = fit(ctx, examples, training)
	}
	switch {
	case err != nil:
	case doubter != nil:
		l.why = unsure
		l.queue, err = suggest(ctx, doubter, open, asking)
	case l.why != varied || len(l.queue) < queueLength/4: // Labels do not change what is varied.
		l.why = varied
		l.queue, err = suggest(ctx, nil, open, asking)
	}
	return err
}

// openItems returns those that are open, or a random part of very many.
func (s *Session) openItems() (open []*item) {
	for _, it := range s.pile.shuffled {
		if len(open) == mostRanked {
			break
		}
		if it.open() {
			open = append(open, it)
		}
	}
	return open
}

func documentsOf(items []*item) []corpora.Document {
	docs := make([]corpora.Document, len(items))
	for i, it := range items {
		docs[i] = it.doc
	}
	return docs
}

func countClasses(examples []corpora.Document) int {
	classes := map[string]bool{}
	for _, doc := range examples {
		for _, label := range doc.Labels {
			classes[label] = true
		}
	}
	return len(classes)
}

// fit returns no model unless there are two classes.
func fit(ctx context.Context, examples []corpora.Document, training classifier.Options) (*classifier.Model, error) {
	if countClasses(examples) < 2 {
		return nil, nil
	}
	return classifier.Train(ctx, corpora.Slice(examples), training)
}

func suggest(ctx context.Context, model *classifier.Model, open []*item, opts classifier.SuggestOptions) ([]*item, error) {
	suggestions, err := classifier.Suggest(ctx, model, corpora.Slice(documentsOf(open)), opts)
	if err != nil {
		return nil, err
	}
	queue := make([]*item, len(suggestions))
	for i, suggestion := range suggestions {
		queue[i] = open[suggestion.Position]
	}
	return queue, nil
}
