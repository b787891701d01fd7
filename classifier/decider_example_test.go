package classifier_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/sparsekernel"
)

func ExampleModel_Decider() {
	ctx := context.Background()
	train, _ := corpora.Demo()
	model, err := classifier.Train(ctx, train, classifier.Options{})
	if err != nil {
		log.Fatal(err)
	}
	decider, err := model.Decider(classifier.Policy{
		MinConfidence:   0.5,
		LabelConfidence: map[string]float64{"billing": 0.9},
		Scores:          []string{"billing"},
	})
	if err != nil {
		log.Fatal(err)
	}
	inbox := corpora.Slice([]corpora.Document{{ID: "1", Text: "The courier lost my parcel"}})
	for decision, err := range decider.DecideAll(ctx, inbox, 0) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(decision.Document.Text, "is about", decision.Label)
	}
	row, _ := json.Marshal(decider.Decide(corpora.Document{ID: "2"}))
	fmt.Println(string(row))
	// Output:
	// The courier lost my parcel is about delivery
	// {"id":"2","label":null,"confidence":0,"reason":"empty","score_billing":null}
}

func ExampleResumeOnline() {
	online, _ := classifier.NewOnline(sparsekernel.Linear(), 0)
	_, _ = online.Learn([]float64{2}, "up")
	var file bytes.Buffer
	if _, err := online.WriteTo(&file); err != nil { // or online.Save(path)
		log.Fatal(err)
	}

	online, err := classifier.ResumeOnline(sparsekernel.Linear(), &file)
	if err != nil {
		log.Fatal(err)
	}
	_, _ = online.Learn([]float64{-1}, "down")
	label, _, _ := online.Predict([]float64{3})
	fmt.Println(label)
	// Output: up
}
