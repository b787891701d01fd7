package classifier_test

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/dev/testenv"
	"github.com/doccls/doccls/internal/feature/grams"
)

func BenchmarkOneShortText(b *testing.B) {
	m, docs := mustTrain(b, split(b, "banking77", "train"), classifier.Options{}), split(b, "banking77", "test")
	times := make([]time.Duration, 0, 1<<20)
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		start := time.Now()
		m.Classify(docs[i%len(docs)].Text)
		times = append(times[:min(len(times), cap(times)-1)], time.Since(start))
	}
	slices.Sort(times)
	b.ReportMetric(float64(times[len(times)/2]), "median-ns")
	b.ReportMetric(float64(times[len(times)*99/100]), "p99-ns")
}

// BenchmarkLimit sets classifying a test split beside what no classifier of
// word 1–3-grams can avoid: reading it, and hashing them. Run it with -cpu 1.
func BenchmarkLimit(b *testing.B) {
	for _, corpus := range []string{"20news", "imdb"} {
		m := mustTrain(b, split(b, corpus, "train"), classifier.Options{})
		paths, _ := filepath.Glob(filepath.Join(testenv.Shared(b, "corpora/"+corpus), "test.*"))
		var counter grams.Counter
		for _, stage := range []struct {
			name string
			do   func(text string)
		}{
			{"read", func(string) {}},
			{"hash", func(text string) {
				for counter.Reset(grams.Source{Punct: true}, text, 3); counter.Next(); {
					counter.Occurrences(3)
				}
			}},
			{"classify", func(text string) { m.Classify(text) }},
		} {
			b.Run(corpus+"/"+stage.name, func(b *testing.B) {
				for b.Loop() {
					for doc, err := range (corpora.Reader{Unlabelled: true}).Open(paths...) {
						if err != nil {
							b.Fatal(err)
						}
						stage.do(doc.Text)
					}
				}
			})
		}
	}
}
