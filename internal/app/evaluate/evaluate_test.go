package evaluate

import (
	"math"
	"math/big"
	"strconv"
	"testing"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
)

func TestSignTestSumsTheBinomialTails(t *testing.T) {
	for n := range 60 {
		for a := range n + 1 {
			ways := new(big.Int)
			for k := range n + 1 {
				if min(k, n-k) <= min(a, n-a) {
					ways.Add(ways, new(big.Int).Binomial(int64(n), int64(k)))
				}
			}
			count, _ := ways.Float64()
			if got, want := SignTest(a, n-a), count/math.Exp2(float64(n)); math.Abs(got-want) > 1e-9*want {
				t.Errorf("%d against %d: got %v, want %v", a, n-a, got, want)
			}
		}
	}
}

func TestThirtyThousandLabelsAreListedAsPairs(t *testing.T) {
	train := []corpora.Document{{Text: "apple", Labels: []string{"0"}}, {Text: "saw", Labels: []string{"1"}}}
	model, err := classifier.Train(t.Context(), corpora.Slice(train), classifier.Options{Kernel: "words(1)"})
	if err != nil {
		t.Fatal(err)
	}
	docs := make([]corpora.Document, 30_000)
	for i := range docs {
		docs[i] = corpora.Document{Text: "apple", Labels: []string{strconv.Itoa(i)}}
	}
	e, err := Model(t.Context(), model, corpora.Slice(docs), classifier.EvaluateOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if c := e.Confusion; c.Matrix != nil || len(c.Pairs) != len(docs) || c.Pairs[2] != (Pair{"10", "0", 1}) {
		t.Errorf("got %d rows and %d pairs", len(c.Matrix), len(c.Pairs))
	}
}
