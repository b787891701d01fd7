package label

import (
	"context"
	"fmt"
	"strings"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/flags"
	"github.com/doccls/doccls/internal/base/output"
)

// An errand is work that the page asks for, and does not wait for.
type errand struct {
	Text    string `json:"text"`
	Running bool   `json:"running"`
	Failed  bool   `json:"failed"`
}

// startErrand runs work to its end, even if the page or the server ends first.
// The work returns what to tell the user.
func (s *session) startErrand(doing string, work func(context.Context) (string, error)) error {
	if s.errand.Running {
		return refusal("Wait until this is done: " + s.errand.Text)
	}
	s.errand = errand{Text: doing, Running: true}
	s.errands.Go(func() {
		text, err := work(context.Background())
		if err != nil {
			text = strings.TrimSpace(text + "\n" + flags.Message(err))
		}
		s.setErrand(errand{Text: text, Failed: err != nil})
	})
	return nil
}

func (s *session) setErrand(e errand) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.errand = e
}

// startSaving trains a model on the answers so far, and on the rest of the pile
// where that helps, which takes too long to do after every answer.
func (s *session) startSaving() error {
	examples, training := all(s.examples()), s.renamed(s.background())
	if countClasses(examples, training.Classes) < 2 {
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
		model, err := fit(s.vectors.In(ctx), examples, training)
		if err == nil {
			err = s.opts.modelFile().Copy(model)
		}
		if err != nil {
			return "The model was not saved:", err
		}
		from := output.Count(len(examples), "labelled document")
		if n := len(training.Classes); n > 0 {
			from += " and " + output.Count(n, "class name")
		}
		if guessed := model.Info().Guessed; guessed > 0 {
			from += " and " + output.Count(guessed, "unlabelled one") + ", which the expected accuracy leaves out"
		}
		return fmt.Sprintf("Saved %s, learned from %s.", s.opts.Model, from), nil
	})
}
