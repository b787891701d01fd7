package classifier_test

import (
	"context"
	"fmt"
	"log"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
)

func ExampleModel_Evaluate() {
	ctx := context.Background()
	docs := []corpora.Document{{Text: "apple pear", Labels: []string{"fruit"}}, {Text: "hammer saw", Labels: []string{"tool"}}}
	model, err := classifier.Train(ctx, corpora.Slice(docs), classifier.Options{Kernel: "words(1)"})
	if err != nil {
		log.Fatal(err)
	}
	docs = append(docs, corpora.Document{ID: "corer", Text: "apple pear", Labels: []string{"tool"}})
	m, err := model.Evaluate(ctx, corpora.Slice(docs), classifier.EvaluateOptions{
		Each: func(r classifier.Decision, right bool) {
			if !right {
				fmt.Println(r.ID, "was taken for", r.Label)
			}
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("ROC AUC", m.Separation.ROCAUC)
	// Output:
	// corer was taken for fruit
	// ROC AUC 0.75
}
