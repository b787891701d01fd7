package linear

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/model/weights"
	"github.com/doccls/doccls/internal/train/problem"
)

// topics returns n training documents and 200 to test, of which document i has the
// class i % classes. With multi, every third has the next class too. A class
// shares its words with its neighbours, and all share the short ones.
func topics(t failer, kernel string, seed uint64, n, classes int, multi bool) sample {
	p := newProblem(t, kernel, seed, 0, classes, multi)
	p.docs, p.test = nil, nil
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range n + 200 {
		of := []int32{int32(i % classes)}
		if multi && i%3 == 0 && i%classes+1 < classes {
			of = append(of, of[0]+1)
		}
		var text strings.Builder
		for _, c := range of {
			for range 3 {
				fmt.Fprintf(&text, "topic%d w%d w%d ", 4*int(c)+random.IntN(7), random.IntN(12), random.IntN(3000))
			}
		}
		p.docs = append(p.docs, corpora.Document{Text: text.String()})
		if i < n {
			p.train, p.targets.Of = append(p.train, i), append(p.targets.Of, of)
		} else {
			p.test = append(p.test, i)
		}
	}
	return p
}

func (p sample) scores(t failer, shortlists bool, s problem.Settings) (all [][]float64) {
	f := p.fold(t, s.Threads)
	f.Shortlists = shortlists
	tested, err := f.Test(context.Background(), p.test, s, []float64{s.C}, false)
	if err != nil {
		t.Fatalf("%v", err)
	}
	for i := range p.test {
		all = append(all, make([]float64, p.targets.Machines()))
		tested.Score(0, i, all[i])
	}
	return all
}

func (p sample) trainApart(t failer, s problem.Settings, lossy bool) *weights.Model {
	f := p.fold(t, s.Threads)
	f.Shortlists = true
	m, _, err := f.Train(context.Background(), s, weights.Compression{Lossy: lossy})
	if err != nil {
		t.Fatalf("%v", err)
	}
	return m
}

func TestAShortlistOfAllDocumentsGivesTheMachineOfABlock(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := newProblem(t, kernels.Draw(t, "kernel"), rapid.Uint64().Draw(t, "seed"), 20, 3, rapid.Bool().Draw(t, "multi"))
		s := problem.Settings{C: 0.5, Tolerance: 1e-4, Threads: 1}
		want := p.scores(t, false, s)
		m, got := p.trainApart(t, s, false), make([]float64, 3)
		for i, doc := range p.test {
			if _, err := m.Score(context.Background(), p.docs[doc], got); err != nil {
				t.Fatal(err)
			}
			if !slices.EqualFunc(got, want[i], func(a, b float64) bool { return math.Abs(a-b) < 2e-3 }) {
				t.Fatalf("document %d scores %v, want %v", doc, got, want[i])
			}
		}
	})
}

const topicKernel = "norm(words(1..2, tf=log, idf=1))"

func TestAnExcerptHoldsWhatItsDocumentsHaveOfItsVocabulary(t *testing.T) {
	for _, classes := range []int{60, 200} { // with the frequent features, and without
		p := topics(t, topicKernel, 1, 2400, classes, false)
		f := p.fold(t, 1)
		x, err := f.invert(t.Context(), 1)
		if err != nil {
			t.Fatal(err)
		}
		e := newExcerpt(x)
		for m, positives := range p.targets.Members()[:3] {
			e.load(m, positives, 0)
			_, size := shortlistSize(len(positives), false)
			distinct := slices.Compact(slices.Sorted(slices.Values(e.list.docs)))
			if len(distinct) != size || size >= len(p.train) || !slices.Equal(e.list.docs[:len(positives)], positives) || (e.vocabulary.frequent > 0) != (classes == 60) {
				t.Fatalf("%d classes: %d documents and %d frequent features, want %d documents", classes, len(distinct), e.vocabulary.frequent, size)
			}
			for row, i := range e.list.docs {
				if got, want := e.entries(row), e.plainEntries(i); !slices.Equal(got, want) {
					t.Fatalf("%d classes, machine %d, document %d: got %v, want %v", classes, m, i, got, want)
				}
			}
		}
	}
}

func (e *excerpt) entries(row int) (cells []cell) {
	places, values := e.row(row)
	for j, place := range places {
		cells = append(cells, cell{place, values[j]})
	}
	slices.SortFunc(cells, func(a, b cell) int { return int(a.at) - int(b.at) })
	return cells
}

// plainEntries looks each feature of the vocabulary up in a document's own rows.
func (e *excerpt) plainEntries(i int) (cells []cell) {
	held := make(map[uint32]float32)
	for p, part := range e.parts {
		for _, side := range part.sides() {
			ids, tf := part.row(side, e.train[i])
			for j, id := range ids {
				held[uint32(e.first[p])+id] = e.factorsOf(i)[part.leaf] * tf[j]
			}
		}
	}
	for place, feature := range e.vocabulary.features {
		if value, ok := held[feature.id]; ok {
			cells = append(cells, cell{uint32(place), value})
		}
	}
	return cells
}

func TestShortlistsAnswerAsWellAsBlocksInTheFoldAndInTheModel(t *testing.T) {
	for _, multi := range []bool{false, true} {
		const classes = 200
		p, s := topics(t, topicKernel, 2, 10*classes, classes, multi), problem.Settings{C: 1, Threads: 2}
		right := func(scores [][]float64) (n int) {
			for i, doc := range p.test {
				if best := model.Best(scores[i]); best == doc%classes || multi && doc%3 == 0 && best == doc%classes+1 {
					n++
				}
			}
			return n
		}
		inFold := p.scores(t, true, s)
		if got, want := right(inFold), right(p.scores(t, false, s)); got < want-4 || want < 120 || want == len(p.test) {
			t.Errorf("multi %v: %d of %d are right, and %d in blocks", multi, got, len(p.test), want)
		}
		// The model must keep the frequent words, which have no weights, or its norms are wrong.
		m, scores := p.trainApart(t, s, true), make([]float64, classes)
		for i, doc := range p.test {
			if _, err := m.Score(t.Context(), p.docs[doc], scores); err != nil {
				t.Fatal(err)
			}
			if best := model.Best(inFold[i]); math.Abs(scores[best]-inFold[i][best]) > 0.03 {
				t.Fatalf("multi %v, document %d: the model gives %v and the fold %v", multi, doc, scores[best], inFold[i][best])
			}
		}
		if s.Threads = 5; !bytes.Equal(m.Bytes(), p.trainApart(t, s, true).Bytes()) {
			t.Errorf("multi %v: two and five threads give different models", multi)
		}
	}
}

func TestExactWeightsOnShortlistsGrowWithThePositives(t *testing.T) {
	size := func(classes int) int {
		return len(topics(t, topicKernel, 3, 5*classes, classes, false).trainApart(t, problem.Settings{C: 1, Threads: 2}, false).Bytes())
	}
	if small, large := size(200), size(800); large > 5*small {
		t.Errorf("200 classes take %d bytes, and 800 take %d", small, large)
	}
}

func TestShortlistsAreForManyClassesOfSparseText(t *testing.T) {
	for _, c := range []struct {
		kernel             string
		documents, classes int
		want               bool
	}{
		{topicKernel, 4000, problem.ManyClasses, true},
		{topicKernel, 4000, problem.ManyClasses - 1, false},
		{topicKernel, 1000, problem.ManyClasses, false}, // a list would hold half the documents
		{"norm(chars(1))", 4000, problem.ManyClasses, false},
	} {
		p := topics(t, c.kernel, 4, c.documents, c.classes, false)
		corpus := NewCorpus(p.docs[:c.documents], 1)
		if err := corpus.Index(t.Context(), p.form.Leaves); err != nil {
			t.Fatal(err)
		}
		if got := corpus.SuitsShortlists(p.form, p.targets); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
