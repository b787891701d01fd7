package dual

import (
	"testing"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/model/support"
)

// reviews returns every fifth document of an imdb split.
func reviews(b *testing.B, split string) (docs []corpora.Document) {
	for i, doc := range read(b, "imdb/"+split+".jsonl.gz") {
		if i%5 == 0 {
			docs = append(docs, doc)
		}
	}
	return docs
}

func fitReviews(b *testing.B, docs []corpora.Document) *support.Model {
	s := settings(model.Hinge)
	s.Tolerance, s.Threads = 1e-3, 0
	m, _ := fit(b, must(expr.Parse("gaussian(norm(words(1..3, weight=tfidf)), sigma=1)")), docs, s)
	return m
}

func BenchmarkFit(b *testing.B) {
	docs := reviews(b, "train")
	for b.Loop() {
		b.ReportMetric(float64(len(fitReviews(b, docs).Bytes())), "model-bytes")
	}
}

func BenchmarkScore(b *testing.B) {
	m, docs := fitReviews(b, reviews(b, "train")), reviews(b, "test")
	for i := 0; b.Loop(); i++ {
		score(m, docs[i%len(docs)])
	}
}
