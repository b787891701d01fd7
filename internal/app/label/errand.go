package label

import (
	"context"
	"fmt"
	"strings"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/base/setting"
)

// An errand is work that the page asks for, and does not wait for. It returns
// what to tell the user.
type errand func(context.Context) (string, error)

// An errandState is what the page says of the latest errand.
type errandState struct {
	Text    string `json:"text"`
	Running bool   `json:"running"`
	Failed  bool   `json:"failed"`
}

func (s *Session) startErrand(doing string, e errand) error {
	if s.errand.Running {
		return refusal("Wait until this is done: " + s.errand.Text)
	}
	s.errand = errandState{Text: doing, Running: true}
	s.errands <- e
	return nil
}

func (s *Session) runErrands(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case e := <-s.errands:
			text, err := e(ctx)
			if err != nil {
				text = strings.TrimSpace(text + " " + setting.WithFlags(err))
			}
			s.mu.Lock()
			s.errand = errandState{Text: text, Failed: err != nil}
			s.mu.Unlock()
		}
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
	err := s.startErrand("Saving the model…", func(ctx context.Context) (string, error) {
		model, err := fit(ctx, examples, training)
		if err == nil {
			err = model.Save(s.opts.Model)
		}
		if err != nil {
			return "The model was not saved:", err
		}
		s.mu.Lock()
		s.saving = false
		s.mu.Unlock()
		from := output.Count(len(examples), "labelled document")
		if guessed := model.Info().Guessed; guessed > 0 {
			from += " and " + output.Count(guessed, "unlabelled one")
		}
		return fmt.Sprintf("Saved %s, learned from %s.", s.opts.Model, from), nil
	})
	s.saving = s.saving || err == nil
	return err
}
