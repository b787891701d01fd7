package explain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/parallel"
)

// The sample is shared among the classes, down to a floor for each. An n-gram
// too rare to show in so many documents is not among a class's strongest.
const sampleSize, leastOfAClass = 2000, 100

// A Class is a label and its n-grams, strongest first.
type Class struct {
	Label string `json:"label"`
	Grams []Gram `json:"grams"`
	// Encoder is what any encoders add to the class's score, and Rest what all else but the bias adds, on average.
	Encoder float64 `json:"encoder,omitempty"`
	Rest    float64 `json:"-"`
}

// A Gram is an n-gram that counts for a class. Runs of characters count
// towards the words that they lie in.
type Gram struct {
	// Text is in lower case, with each run of white space as one space.
	Text string `json:"text"`
	// Field is the field that holds it, or "" for the document's text.
	Field string `json:"field,omitempty"`
	// Weight is what it adds to the class's score, on average over the
	// documents that were read.
	Weight float64 `json:"weight"`
	// Documents is how many of those hold it.
	Documents int `json:"documents"`
}

// Strongest returns, for each of the model's classes, the top n-grams that add most
// to the scores of that class's documents in docs. Of a large class it reads
// an evenly spaced sample. A model that keeps support vectors has no
// weights for n-grams, and its classes come back with none.
// A model keeps only hashes, so the words come from labelled documents.
//
// A regression has the classes "higher" and "lower": the documents on each side of
// its mean, and the n-grams that move their values that way.
func Strongest(ctx context.Context, model *classifier.Model, docs []corpora.Document, top, threads int) ([]Class, error) {
	info := model.Info()
	members := map[string][]*corpora.Document{}
	if len(info.SupportVectors) == 0 {
		for i, doc := range docs {
			for _, label := range classesOf(info, doc) {
				members[label] = append(members[label], &docs[i])
			}
		}
	}
	if info.Regression != nil {
		info.Labels = []string{higher, lower}
	}
	classes := make([]Class, len(info.Labels))
	err := parallel.For(ctx, threads, len(classes), func(_, c int) error {
		label := info.Labels[c]
		explained, sign := label, 1.0
		if info.Regression != nil {
			explained, sign = "", float64(1-2*c)
		}
		class, err := sum(ctx, model, explained, sign, members[label], max(leastOfAClass, sampleSize/len(classes)))
		class.Label, class.Grams = label, append([]Gram{}, class.Grams[:min(top, len(class.Grams))]...)
		classes[c] = class
		return err
	})
	return classes, err
}

const higher, lower = "higher", "lower"

func classesOf(info classifier.Info, doc corpora.Document) []string {
	switch {
	case info.Regression == nil || doc.Target == nil:
		return doc.Labels
	case *doc.Target > info.Regression.Mean:
		return []string{higher}
	}
	return []string{lower}
}

// sum returns the n-grams that count for label in n of docs, or with a sign of −1
// against it, strongest first.
func sum(ctx context.Context, model *classifier.Model, label string, sign float64, docs []*corpora.Document, n int) (class Class, _ error) {
	type name struct{ field, text string }
	position := map[name]int{}
	var grams []Gram
	n = min(n, len(docs))
	for i := range n {
		if err := ctx.Err(); err != nil {
			return class, err
		}
		doc := docs[i*len(docs)/n]
		explanation, err := model.Explain(ctx, *doc, options(*doc, label))
		if errors.Is(err, classifier.ErrNoAnswer) {
			continue
		}
		if err != nil {
			return class, fmt.Errorf("%s: %w", doc.ID, err)
		}
		for _, phrase := range LayOut(*doc, explanation.Contributions).Phrases() {
			weight := sign * phrase.Value / float64(n)
			if phrase.Kind == "encoder" {
				class.Encoder += weight
				continue
			}
			class.Rest += weight
			key := name{phrase.Field, strings.ToLower(phrase.Text)}
			p, ok := position[key]
			if !ok {
				p, position[key] = len(grams), len(grams)
				grams = append(grams, Gram{Text: key.text, Field: key.field})
			}
			grams[p].Weight += weight
			grams[p].Documents++
		}
	}
	grams = slices.DeleteFunc(grams, func(g Gram) bool { return g.Weight <= 0 })
	slices.SortStableFunc(grams, func(a, b Gram) int { return cmp.Compare(b.Weight, a.Weight) })
	class.Grams = grams
	return class, nil
}
