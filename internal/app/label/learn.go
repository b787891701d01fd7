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
	unencoded           []*item // the open ones that the encoder has yet to read
	err                 error
}

// keepLearning retrains and measures as answers come, until ctx ends.
func (s *session) keepLearning(ctx context.Context) {
	training := s.background()
	var m measurement
	for ctx.Err() == nil {
		// The folds and the encoder take turns with retraining, which would otherwise wait for them all.
		retrained := s.retrain(ctx, training)
		measured := s.measure(ctx, &m, training)
		if !s.encodeMore(ctx, training.Threads) && !retrained && !measured {
			select {
			case <-s.changed:
			case <-ctx.Done():
			}
		}
	}
}

// background returns the options of training that leave a core to the page.
func (s *session) background() classifier.Options {
	training := s.opts.Training
	training.Threads = max(1, parallel.Threads(training.Threads)-1)
	return training
}

// retrain replaces the lesson if answers have come since, and says whether it did.
func (s *session) retrain(ctx context.Context, training classifier.Options) bool {
	s.mu.Lock()
	if s.lesson.revision == s.revision {
		s.mu.Unlock()
		return false
	}
	l := s.lesson
	l.revision, l.renamings = s.revision, len(s.log.Renamings)
	l.queue = slices.DeleteFunc(slices.Clone(l.queue), func(it *item) bool { return !it.open() })
	examples, open, sample := s.examples(), s.openItems(), s.sampled()
	ctx, training = s.vectors.In(ctx), s.renamed(training)
	skipped := documentsOf(slices.DeleteFunc(slices.Clone(s.answered), func(it *item) bool { return !it.answer.Skip }))
	s.mu.Unlock()

	l.model, l.err = fit(ctx, all(examples), training)
	rankable := open
	if l.err == nil && training.Embed != "" {
		rankable, l.unencoded, l.err = s.encoded(ctx, open, training.Threads)
	}
	if l.err == nil {
		// The questions are chosen without knowledge of the sample. They would otherwise
		// keep away from its documents, which then score too low when they are held out.
		l.err = l.choose(ctx, sample.without(examples), skipped, open, rankable, training)
	}
	if l.err == nil && training.Embed != "" {
		l.err = s.encode(ctx, l.queue, training.Threads)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lesson = l
	return true
}

// choose fills the queue with open items that are no near copies of those seen. A model
// looks only at the rankable ones.
func (l *lesson) choose(ctx context.Context, examples, skipped []corpora.Document, open, rankable []*item, training classifier.Options) (err error) {
	asking := classifier.SuggestOptions{Top: queueLength, Except: slices.Concat(examples, skipped), Seed: training.Seed, Threads: training.Threads}
	var doubter *classifier.Model
	if len(examples) >= max(leastExamples, leastPerClass*countClasses(examples, nil)) {
		doubter, err = fit(ctx, examples, training)
	}
	switch {
	case err != nil:
	case doubter != nil:
		l.why = unsure
		l.queue, err = suggest(ctx, doubter, rankable, asking)
	case l.why != varied || len(l.queue) < queueLength/4: // Labels do not change what is varied.
		l.why = varied
		l.queue, err = suggest(ctx, nil, open, asking)
	}
	return err
}

// openItems returns those that are open, or a random part of very many.
func (s *session) openItems() (open []*item) {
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

// fit returns no model unless there are two classes.
func fit(ctx context.Context, examples []corpora.Document, training classifier.Options) (*classifier.Model, error) {
	if countClasses(examples, training.Classes) < 2 {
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
