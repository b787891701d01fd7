package label

import (
	"context"
	"fmt"
	"strings"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/base/setting"
)

// An errand is work that the page asks for, and does not wait for.
type errand struct {
	Text    string `json:"text"`
	Running bool   `json:"running"`
	Failed  bool   `json:"failed"`
}

// startErrand runs work to its end, even if the page or the server ends first.
// The work returns what to tell the user.
func (s *Session) startErrand(doing string, work func(context.Context) (string, error)) error {
	if s.errand.Running {
		return refusal("Wait until this is done: " + s.errand.Text)
	}
	s.errand = errand{Text: doing, Running: true}
	s.errands.Go(func() {
		text, err := work(context.Background())
		if err != nil {
			text = strings.TrimSpace(text + "\n" + setting.WithFlags(err))
		}
		s.setErrand(errand{Text: text, Failed: err != nil})
	})
	return nil
}

func (s *Session) setErrand(e errand) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.errand = e
}

// Finish waits for any saving or filing that the page has begun. It tells what that
// is, and then how it ended.
func (s *Session) Finish(tell func(string)) {
	s.mu.Lock()
	e := s.errand
	s.mu.Unlock()
	if e.Running {
		tell(e.Text + " Another Ctrl-C gives that up.")
		s.errands.Wait()
		tell(s.errand.Text)
	}
}

// startSaving trains a model on the answers so far, and on the rest of the pile
// where that helps, which takes too long to do after every answer.
func (s *Session) startSaving() error {
	examples, training := s.examples(), s.background()
	if countClasses(examples) < 2 {
		return refusal("A model needs documents of at least two classes.")
	}
	var open []*item
	for _, it := range s.pile.items {
		if it.open() {
			open = append(open, it)
		}
	}
	if len(open) > 0 {
		training.Unlabelled = corpora.Slice(documentsOf(open))
	}
	training.Progress = func(p classifier.Progress) {
		if p.Total > 0 {
			s.setErrand(errand{Text: fmt.Sprintf("Saving the model: %s, %d%%…", p.Stage, 100*p.Done/p.Total), Running: true})
		}
	}
	return s.startErrand("Saving the model…", func(ctx context.Context) (string, error) {
		model, err := fit(ctx, examples, training)
		if err == nil {
			err = model.Save(s.opts.Model)
		}
		if err != nil {
			return "The model was not saved:", err
		}
		from := output.Count(len(examples), "labelled document")
		if guessed := model.Info().Guessed; guessed > 0 {
			from += " and " + output.Count(guessed, "unlabelled one") + ", which the expected accuracy leaves out"
		}
		return fmt.Sprintf("Saved %s, learned from %s.", s.opts.Model, from), nil
	})
}
