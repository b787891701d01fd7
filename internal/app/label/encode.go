package label

import (
	"context"
	"time"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/explain"
	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/kernel/embedding"
)

// firstWait is how long the page's opening waits for the encoder.
const firstWait = 3 * time.Second

// firstLesson makes one, so that the first question is a good one. If the encoder has
// much to read, that goes by the words alone, and keepLearning soon replaces it.
func (s *session) firstLesson(ctx context.Context, wait time.Duration) {
	training := s.opts.Training
	if s.vectors == nil {
		s.retrain(ctx, training)
		return
	}
	soon, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	if s.retrain(soon, training); s.lesson.err != nil {
		s.lesson, training.Embed = lesson{}, ""
		s.retrain(ctx, training)
		s.lesson.revision = 0
	}
}

func (s *session) encode(ctx context.Context, items []*item, threads int) error {
	texts := make([]string, len(items))
	for i, it := range items {
		texts[i] = it.doc.Text
	}
	_, err := s.vectors.Encode(ctx, texts, threads, nil)
	return err
}

// encoded parts the open items into those that have a vector and the rest. The
// first batch, from which the random picks come, is given theirs.
func (s *session) encoded(ctx context.Context, open []*item, threads int) (done, rest []*item, err error) {
	err = s.encode(ctx, open[:min(len(open), embedding.Batch)], threads)
	for _, it := range open {
		if s.vectors.Lacks(it.doc.Text) {
			rest = append(rest, it)
		} else {
			done = append(done, it)
		}
	}
	return done, rest, err
}

// encodeMore gives one more batch of the pile its vectors, and says whether there was one.
func (s *session) encodeMore(ctx context.Context, threads int) bool {
	s.mu.Lock()
	batch := s.lesson.unencoded[:min(len(s.lesson.unencoded), embedding.Batch)]
	s.mu.Unlock()
	if len(batch) == 0 {
		return false
	}
	err := s.encode(ctx, batch, threads)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lesson.unencoded = s.lesson.unencoded[len(batch):]; err != nil {
		s.lesson.unencoded, s.lesson.err = nil, err
	}
	return true
}

// opening returns the start of the card's document, with the vector of all of it. Where that is
// yet to come it has an empty one, and the model goes by the words, so that no key waits.
func (c *card) opening(bytes int) corpora.Document {
	doc := explain.Opening(c.doc, bytes)
	if c.vectors != nil {
		e := c.vectors.Recall(c.doc.Text)
		e.Text = doc.Text
		document.AddEmbedding(&doc, e)
	}
	return doc
}
