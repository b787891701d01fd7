package classifier_test

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/train/learner"
)

// A storage is a way to hold the training data. All here stand for one kernel.
type storage struct {
	name, kernel string
	memory       int64
	takes        func(*learner.Method) bool
}

var (
	// A polynomial has no explicit map, even of degree 1.
	onRows    = storage{"rows", "poly(norm(words(1)), degree=1, c=0)", 0, func(*learner.Method) bool { return true }}
	onWeights = storage{"weights", "norm(words(1))", 0, (*learner.Method).OnWeights}
	onShards  = storage{"shards", "norm(words(1))", 200 << 10, (*learner.Method).OnShards}
)

func (s storage) options(method *learner.Method, threads int) classifier.Options {
	opts := classifier.Options{
		Learner: classifier.Learner(method.Learner), Loss: classifier.Loss(method.Loss),
		Kernel: s.kernel, Memory: s.memory, Threads: threads,
	}
	if method.TakesC {
		opts.Tolerance = 1e-5
	}
	return opts
}

// separable returns noisy documents, each with a word that names its class.
// There are enough classes for threads to share them out.
func separable(seed uint64, n int) []corpora.Document {
	docs := synthetic(seed, n, 11, false)
	for i := range docs {
		docs[i].Text += strings.Repeat(" "+docs[i].Labels[0], 3)
	}
	return docs
}

// decisionValues returns the scores of all documents, by document and label.
func decisionValues(t *testing.T, m *classifier.Model, docs []corpora.Document) (scores []float64) {
	t.Helper()
	for _, doc := range docs {
		ranked := decide(t, m, doc).Top
		if ranked == nil || ranked[0].Label != doc.Labels[0] {
			t.Fatalf("%q is ranked as %v", doc.Text, ranked)
		}
		slices.SortFunc(ranked, func(a, b classifier.Candidate) int { return strings.Compare(a.Label, b.Label) })
		for _, c := range ranked {
			scores = append(scores, c.Score)
		}
	}
	return scores
}

func classLearners() []*learner.Method {
	return slices.DeleteFunc(learner.All(), func(m *learner.Method) bool { return m.Regresses })
}

func TestEveryLearnerConformsOnEveryStorage(t *testing.T) {
	train, test := separable(1, 440), separable(2, 33)
	for _, method := range classLearners() {
		want := decisionValues(t, mustTrain(t, train, onRows.options(method, 1)), test)
		for _, s := range []storage{onRows, onWeights, onShards} {
			if !s.takes(method) {
				continue
			}
			t.Run(fmt.Sprint(method.Learner, " ", method.Loss, " on ", s.name), func(t *testing.T) {
				trained := mustTrain(t, train, s.options(method, 1))
				file := bytesOf(t, trained)
				if !bytes.Equal(file, bytesOf(t, mustTrain(t, train, s.options(method, 3)))) {
					t.Error("three threads give other bytes than one")
				}
				loaded, err := classifier.Load(file)
				if err != nil {
					t.Fatal(err)
				}
				info := loaded.Info()
				if string(info.Learner) != method.Learner || string(info.Loss) != method.Loss {
					t.Errorf("the file says %s, %s", info.Learner, info.Loss)
				}
				if stores := len(info.SupportVectors) > 0; stores != (s.name == onRows.name) {
					t.Errorf("the model stores %d support vectors", len(info.SupportVectors))
				}
				for _, m := range info.Machines {
					if !m.Converged || m.Margin <= 0 || m.SupportVectors == 0 || (m.Mistakes > 0) != method.CountsMistakes {
						t.Errorf("the outcome is %+v", m)
					}
				}
				for i, score := range decisionValues(t, loaded, test) {
					if math.Abs(score-want[i]) > 1e-3 {
						t.Fatalf("score %d is %v, and %v on rows", i, score, want[i])
					}
				}
			})
		}
	}
}

// This also shows that the memory of onShards is too small to train in.
func TestLearnerWithNoSolverForShardsIsRefusedThere(t *testing.T) {
	for _, method := range classLearners() {
		if method.OnWeights() && !method.OnShards() {
			_, err := classifier.Train(t.Context(), corpora.Slice(separable(1, 440)), onShards.options(method, 1))
			if err == nil || !strings.Contains(err.Error(), "do not fit") {
				t.Errorf("%s: got %v", method.Learner, err)
			}
		}
	}
}
