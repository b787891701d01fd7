package classifier_test

import (
	"context"
	"fmt"
	"log"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
)

func ExampleTrain() {
	train, _ := corpora.Demo() // or corpora.Open("mail/")
	model, err := classifier.Train(context.Background(), train, classifier.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(model.Classify("I was charged twice for my invoice").Label)
	// Output: billing
}

func ExampleDecider_DecideAll() {
	ctx := context.Background()
	train, _ := corpora.Demo()
	model, err := classifier.Train(ctx, train, classifier.Options{})
	if err != nil {
		log.Fatal(err)
	}
	decider, err := model.Decider(classifier.Policy{MinConfidence: 0.5})
	if err != nil {
		log.Fatal(err)
	}
	inbox := corpora.Slice([]corpora.Document{{ID: "1", Text: "The courier lost my parcel"}, {ID: "2"}})
	for result, err := range decider.DecideAll(ctx, inbox, 0) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s %q %q\n", result.ID, result.Label, result.Reason)
	}
	// Output:
	// 1 "delivery" ""
	// 2 "" "empty"
}

func ExampleModel_Explain() {
	train, _ := corpora.Demo()
	model, err := classifier.Train(context.Background(), train, classifier.Options{Kernel: "norm(words(1, weight=tfidf))"})
	if err != nil {
		log.Fatal(err)
	}
	why, err := model.Explain(context.Background(), corpora.Document{Text: "Something about a Password"}, classifier.ExplainOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(why.Label, "because of", why.Contributions[0].Text)
	// Output: account because of Password
}
