package ngram_test

import (
	"fmt"

	"github.com/doccls/doccls/ngram"
)

func ExampleSpec_Count() {
	trigrams := ngram.Spec{Unit: ngram.Words, Min: 3, Max: 3}
	a := trigrams.Count("the cat sat on the mat and the cat sat down")
	b := trigrams.Count("a dog and the cat sat on the rug")
	fmt.Println(a.Dot(b))
	// Output: 5
}

func ExampleWeighting_Fit() {
	words := ngram.Spec{Unit: ngram.Words, Min: 1, Max: 1}
	training := []ngram.Vector{words.Count("the cat"), words.Count("the dog")}
	weights := ngram.Weighting{TF: ngram.Log, IDF: 1}.Fit(training, nil)
	fmt.Printf("%.2f %.2f\n", weights.Apply(words.Count("the")).Values, weights.Apply(words.Count("cat")).Values)
	// Output: [1.00] [1.41]
}

func ExampleVocabulary_Set() {
	bigrams := ngram.Spec{Unit: ngram.Chars, Min: 2, Max: 2}
	a, b := bigrams.Count("banana"), bigrams.Count("ananas")
	vocabulary := ngram.NewVocabulary([]ngram.Vector{a, b})
	fmt.Println(vocabulary.Set(a).Dot(vocabulary.Set(b)), "of", vocabulary.Len())
	// Output: 2 of 4
}
