package label

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/explain"
	"github.com/doccls/doccls/internal/app/flags"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/document/labellog"
	"github.com/doccls/doccls/internal/kernel/embedding"
)

const (
	// So that a book comes up as fast as a note, its opening bytes are shown and
	// guessed from, and those of the first screens are explained.
	opening, firstScreens = 16 << 10, 4 << 10
	// The choices rank the picker, and the first nine have a digit. The likeliest come before
	// the classes that the model has yet to learn, and the explained ones have their words.
	mostChoices, likeliest, explained = 300, 5, 3
	mostWords, mostMarks, mostFields  = 5, 14, 8
)

// A status is the state of the whole session.
type status struct {
	Documents int          `json:"documents"`
	Labelled  int          `json:"labelled"`
	Skipped   int          `json:"skipped"`
	Classes   []classCount `json:"classes"`
	Estimate  *estimate    `json:"estimate"`
	// Learning says that the model or the estimate lags behind the answers.
	Learning bool   `json:"learning"`
	Trouble  string `json:"trouble,omitempty"`
	Errand   errand `json:"errand"`
	// Waiting counts the files to be filed Into a folder.
	Into    string `json:"into,omitempty"`
	Waiting int    `json:"waiting"`
	Labels  string `json:"labels"`
}

type classCount struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
	// Given says that the data that was labelled beforehand has the class.
	Given bool `json:"given,omitempty"`
}

func (s *session) status() status {
	st := status{
		Documents: len(s.pile.items), Classes: []classCount{}, Estimate: s.estimate,
		Learning: s.lesson.revision != s.revision || s.measured != s.revision,
		Errand:   s.errand, Into: s.opts.Into, Waiting: len(s.moves()), Labels: s.opts.Labels,
	}
	for _, it := range s.pile.items {
		switch {
		case it.open():
		case it.answer != nil && it.answer.Skip:
			st.Skipped++
		default:
			st.Labelled++
		}
	}
	counts, given := s.classes(), map[string]bool{}
	for label := range s.given {
		given[s.log.Renamings.Apply(label)] = true
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		st.Classes = append(st.Classes, classCount{name, counts[name], given[name]})
	}
	if s.lesson.err != nil {
		st.Trouble = "Training failed: " + flags.Message(s.lesson.err)
	}
	return st
}

// A card is an item as the page shows it.
type card struct {
	Number  int    `json:"number"`
	ID      string `json:"id"`
	Label   string `json:"label"`
	Skipped bool   `json:"skipped"`
	// Given says that the label is from the data that was labelled beforehand.
	Given  bool             `json:"given"`
	Copies int              `json:"copies"`
	Why    reason           `json:"why,omitempty"`
	Fields []labellog.Field `json:"fields"`
	// Pieces of the text are plain and marked by turns. Cut says that more follows.
	Pieces  []string `json:"pieces"`
	Cut     bool     `json:"cut"`
	Choices []choice `json:"choices"`

	// What follows is taken under the session's lock, for complete to work on without it.
	doc       corpora.Document
	model     *classifier.Model
	vectors   *embedding.Memory
	renamings labellog.Renamings // since the model was trained
}

type choice struct {
	Label string `json:"label"`
	// Confidence is nil where the model has no opinion.
	Confidence *float64 `json:"confidence"`
	Words      []string `json:"words"`
}

// card begins an item's card, which is nil for no item.
func (s *session) card(it *item, why reason) *card {
	if it == nil {
		return nil
	}
	return &card{
		Number: it.number, ID: it.doc.ID, Label: s.labelOf(it), Skipped: it.answer != nil && it.answer.Skip,
		Given: it.answer == nil && len(it.given) > 0, Copies: it.copies, Why: why,
		doc: it.doc, model: s.lesson.model, vectors: s.vectors, renamings: s.log.Renamings[s.lesson.renamings:],
	}
}

// complete adds the text and the choices. Fields that the text is made of are left out.
func (c *card) complete(classes []classCount, textColumns []string, whole bool) {
	doc := c.opening(opening)
	c.Fields = []labellog.Field{}
	for _, f := range doc.Fields {
		isText := f.Text == doc.Text || slices.ContainsFunc(textColumns, func(name string) bool { return strings.EqualFold(name, f.Name) })
		if !isText && f.Text != "" && len(c.Fields) < mostFields {
			c.Fields = append(c.Fields, labellog.Field{Name: f.Name, Text: output.Excerpt(f.Text, 160)})
		}
	}
	guesses, marks := c.guess(doc, classes)
	c.Choices = withUnlearned(guesses, classes)

	text := doc.Text
	if whole {
		text = c.doc.Text
	}
	c.Pieces, c.Cut = pieces(text, marks), len(text) < len(c.doc.Text)
}

// guess ranks the classes that the model knows, and marks the words that speak
// for the first. A document that it can make nothing of gets neither.
func (c *card) guess(doc corpora.Document, classes []classCount) (guesses []choice, marks []explain.Mark) {
	decider, err := c.model.Decider(classifier.Policy{Top: len(classes)})
	if err != nil {
		return nil, nil
	}
	ranking := decider.Decide(doc).Top
	doc = c.opening(firstScreens)
	for _, candidate := range ranking {
		guess := choice{Label: c.renamings.Apply(candidate.Label), Confidence: &candidate.Confidence}
		_, exists := slices.BinarySearchFunc(classes, guess.Label, func(c classCount, name string) int { return strings.Compare(c.Name, name) })
		if !exists || hasChoice(guesses[:min(len(guesses), mostChoices)], guess.Label) {
			continue // It has been emptied or merged since.
		}
		if len(guesses) < explained {
			why, _ := c.model.Explain(context.Background(), doc, classifier.ExplainOptions{Label: candidate.Label}) // Without its words, a guess still serves.
			layout := explain.LayOut(doc, slices.DeleteFunc(why.Contributions, func(c classifier.Contribution) bool { return c.Encoder }))
			pro, _ := layout.Sides(mostWords)
			for _, p := range pro {
				guess.Words = append(guess.Words, output.Excerpt(p.Text, 30))
			}
			if len(guesses) == 0 {
				marks = layout.Words("", mostMarks)
			}
		}
		guesses = append(guesses, guess)
	}
	return guesses, marks
}

func hasChoice(choices []choice, label string) bool {
	return slices.ContainsFunc(choices, func(c choice) bool { return c.Label == label })
}

// withUnlearned returns the first guesses, with the classes that are not among
// the guesses put where a digit still picks them.
func withUnlearned(guesses []choice, classes []classCount) []choice {
	guessed := map[string]bool{}
	for _, g := range guesses {
		guessed[g.Label] = true
	}
	first := min(len(guesses), likeliest)
	choices := append([]choice{}, guesses[:first]...)
	for _, class := range classes {
		if !guessed[class.Name] {
			choices = append(choices, choice{Label: class.Name})
		}
	}
	choices = append(choices, guesses[first:]...)
	return choices[:min(len(choices), mostChoices)]
}

// pieces cuts a text before and after each mark that counts for the guess.
func pieces(text string, marks []explain.Mark) (pieces []string) {
	at := 0
	for _, m := range marks {
		if m.Value > 0 && m.Start >= at {
			pieces, at = append(pieces, text[at:m.Start], text[m.Start:m.End]), m.End
		}
	}
	return append(pieces, text[at:])
}
