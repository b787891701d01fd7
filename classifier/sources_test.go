package classifier_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
)

// Every source has all classes, one after another. Its texts share a jargon that
// says nothing of the class, and four in five have a word that does.
func TestDataJoinedFromSourcesGetsATrueExpectation(t *testing.T) {
	joined := func(sizes func(source, class int) int) (docs []corpora.Document) {
		r := rand.New(rand.NewPCG(1, 0))
		for source := range 5 {
			for class := range 3 {
				for range sizes(source, class) {
					told := class
					if r.IntN(5) == 0 {
						told = (class + 1 + r.IntN(2)) % 3
					}
					text := fmt.Sprintf("s%[1]d a%[1]d b%[1]d c%[1]d class%d noise%d", source, told, r.Uint64())
					docs = append(docs, corpora.Document{Text: text, Labels: []string{fmt.Sprint(class)}})
				}
			}
		}
		return docs
	}
	for name, sizes := range map[string]func(int, int) int{
		"even":   func(int, int) int { return 100 },
		"small":  func(int, int) int { return 20 },
		"uneven": func(source, class int) int { return 80 + 20*((source+class)%3) },
	} {
		m, err := classifier.Train(t.Context(), corpora.Slice(joined(sizes)), classifier.Options{Kernel: "norm(words(1))"})
		if err != nil {
			t.Fatal(err)
		}
		if got := m.Info().HeldOut.Accuracy; got < 0.72 || got > 0.88 {
			t.Errorf("%s: expects %.2f, where 0.8 is true", name, got)
		}
	}
}
