package dual

import (
	"bytes"
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/dev/testenv"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/kernel/expr/exprtest"
	"github.com/doccls/doccls/internal/kernel/fitted"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/model/support"
	"github.com/doccls/doccls/internal/train/problem"
)

var learners = []model.Learner{model.Hinge, model.SquaredHinge, model.Perceptron}

func settings(learner model.Learner) problem.Settings {
	return problem.Settings{Learner: learner, C: 1, Tolerance: 1e-6, Seed: 1, Epochs: 5, Threads: 2}
}

func targets(docs []corpora.Document) problem.Targets {
	labels, classes := fitted.Classes(docs)
	return problem.Targets{Classes: len(labels), Of: classes}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func fit(t rapid.TB, kernel expr.Node, docs []corpora.Document, s problem.Settings) (*support.Model, []model.Outcome) {
	m, outcomes, err := Fit(context.Background(), kernel, docs, targets(docs), s)
	if err != nil {
		t.Fatal(err)
	}
	return m, outcomes
}

func score(m *support.Model, doc corpora.Document) []float64 {
	scores := make([]float64, len(m.Machines()))
	must(m.Score(context.Background(), doc, scores))
	return scores
}

func read(t testing.TB, name string) (docs []corpora.Document) {
	for doc, err := range corpora.Open(testenv.Shared(t, "corpora/"+name)) {
		docs = append(docs, must(doc, err))
	}
	return docs
}

func TestHingeMatchesLIBSVM(t *testing.T) {
	const heart = "heart/heart.libsvm"
	for _, c := range []struct {
		train, test, kernel string
		objective           float64
		support, right      int
	}{
		{heart, heart, "linear", -92.473359, 101, 229},
		{heart, heart, "poly(linear, degree=2, c=1)", -41.148585, 96, 258},
		{heart, heart, "gaussian(linear, sigma=2)", -95.895856, 137, 235},
		{"ep300/train.jsonl.gz", "ep300/test.jsonl.gz", "norm(chars(6))", -336.617986, 957, 1864},
	} {
		m, outcomes := fit(t, must(expr.Parse(c.kernel)), read(t, c.train), settings(model.Hinge))
		test := read(t, c.test)
		truth, right := targets(test), 0
		for i, doc := range test {
			if score(m, doc)[0]*truth.Sign(i, 0) > 0 {
				right++
			}
		}
		o := outcomes[0]
		t.Logf("%s: objective %.6f, %d support vectors, %d right", c.kernel, o.Objective, o.SupportVectors, right)
		if !o.Converged || math.Abs(o.Objective/c.objective-1) > 1e-6 ||
			math.Abs(float64(o.SupportVectors)/float64(c.support)-1) > 0.02 || math.Abs(float64(right-c.right)) > float64(len(test))/270 {
			t.Errorf("want %v, %d and %d", c.objective, c.support, c.right)
		}
	}
}

func TestSavedMachineScoresAsItsSupportVectorsSay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		kernel := expr.Norm{Of: exprtest.Kernel(t, 2)}
		docs := exprtest.Documents(t, rapid.IntRange(4, 14).Draw(t, "n"), rapid.IntRange(2, 3).Draw(t, "classes"))
		query, docs := docs[len(docs)-1], docs[:len(docs)-1]
		s := settings(rapid.SampledFrom(learners).Draw(t, "learner"))
		m, outcomes := fit(t, kernel, docs, s)
		s.Threads = 1
		if again, _ := fit(t, kernel, docs, s); !bytes.Equal(again.Bytes(), m.Bytes()) {
			t.Fatal("the bytes depend on the thread count")
		}
		loaded := must(support.Decode(m.Bytes(), kernel, len(outcomes)))
		scores := score(loaded, query)
		if !slices.Equal(scores, score(m, query)) || !bytes.Equal(loaded.Bytes(), m.Bytes()) {
			t.Fatal("the loaded machine differs")
		}
		for class, f := range m.Machines() {
			pairwise := f.Bias
			for i, sv := range f.Support {
				doc := docs[slices.IndexFunc(docs, func(d corpora.Document) bool { return d.Key == loaded.SupportVectors()[sv] })]
				pairwise += f.Coefficients[i] * must(m.Kernel().Eval(doc, query))
			}
			_, explain, err := loaded.Explain(t.Context(), query, make([]float64, len(loaded.Machines())))
			e := must(must(explain, err)(class, math.MaxInt))
			for _, c := range e.Contributions {
				e.Bias += c.Value
			}
			if math.Abs(pairwise-scores[class]) > 1e-9 || math.Abs(e.Bias-scores[class]) > 1e-9 {
				t.Fatalf("score %v, pair by pair %v, explained %v", scores[class], pairwise, e.Bias)
			}
		}
	})
}

var pets = []corpora.Document{
	{Text: "the cat purrs", Labels: []string{"cat"}}, {Text: "a cat naps", Labels: []string{"cat"}},
	{Text: "the dog barks", Labels: []string{"dog"}}, {Text: "a dog digs", Labels: []string{"dog"}},
}

func TestEvidenceNeedsSomethingShared(t *testing.T) {
	for _, kernel := range []string{"gaussian(words(1))", "norm(subsequence(2))", "mismatch(3, 1)", "mismatch(8, 3)"} {
		m, _ := fit(t, must(expr.Parse(kernel)), pets, settings(model.Hinge))
		for text, want := range map[string]model.Evidence{"the cat naps": model.Known, "ξψω": model.Unknown, " \n": model.Empty} {
			if got := must(m.Score(t.Context(), corpora.Document{Text: text}, make([]float64, 1))).Evidence; got != want {
				t.Errorf("%s on %q: evidence %d, want %d", kernel, text, got, want)
			}
		}
	}
}

func TestVectorsGiveTheInnerKernel(t *testing.T) {
	m, _ := fit(t, must(expr.Parse("gaussian(norm(words(1, weight=tfidf)) + 0.5*norm(chars(2)), sigma=2)")), pets, settings(model.Hinge))
	stranger := corpora.Document{Text: "the zebra naps"}
	for _, doc := range pets {
		difference := map[int]float64{}
		for _, c := range must(m.Vector(stranger)) {
			difference[c.Index] += c.Value
		}
		for _, c := range must(m.Vector(doc)) {
			difference[c.Index] -= c.Value
		}
		var distance float64
		for _, d := range difference {
			distance += d * d
		}
		if want := must(m.Kernel().Eval(stranger, doc)); math.Abs(math.Exp(-distance/8)-want) > 1e-12 {
			t.Errorf("the vectors give %v, want %v", math.Exp(-distance/8), want)
		}
	}
	m, _ = fit(t, must(expr.Parse("norm(subsequence(2))")), pets, settings(model.Hinge))
	if _, err := m.Vector(stranger); err == nil || !strings.Contains(err.Error(), "sparsekernel.Gram") {
		t.Errorf("got %v", err)
	}
}

func TestImpossibleRequestsAreRefusedWithTheWayOut(t *testing.T) {
	long := slices.Repeat([]corpora.Document{
		{Text: strings.Repeat("some words ", 1000), Labels: []string{"a"}}, {Text: strings.Repeat("more words ", 1000), Labels: []string{"b"}},
	}, 1000)
	for _, c := range []struct {
		kernel string
		memory int64
		says   string
	}{
		{"gaussian(chars(1..5))", 1 << 20, "Options.Memory"},
		{"subsequence(3)", 0, "Options.MaxSteps"},
		{"gaussian(linear)", 0, "these documents are text"},
		{`field("title", words(1))`, 0, `no document has the field "title"`},
		{"exp(words(1))", 0, "norm"},
	} {
		s := settings(model.Hinge)
		s.Memory = c.memory
		if _, _, err := Fit(t.Context(), must(expr.Parse(c.kernel)), long, targets(long), s); err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s: got %v, want %q", c.kernel, err, c.says)
		}
	}
}

func TestTextTooLongForItsRowIsRefused(t *testing.T) {
	s := settings(model.SquaredHinge)
	s.MaxSteps = 1e5
	m, _ := fit(t, must(expr.Parse("norm(subsequence(2))")), slices.Repeat(pets, 6), s)
	// The text takes 2·200² steps against itself, but 2·200·276 against the 24 others.
	if _, err := m.Score(t.Context(), corpora.Document{Text: strings.Repeat("cats", 50)}, make([]float64, 1)); err == nil || !strings.Contains(err.Error(), "Options.MaxSteps") {
		t.Errorf("got %v", err)
	}
}

var everyBase = must(expr.Parse("gaussian(words(1, weight=tfidf)) + subsequence(2) + norm(mismatch(2, 0)) + mismatch(8, 3)"))

func TestTruncatedMachineIsRefused(t *testing.T) {
	m, _ := fit(t, everyBase, pets, settings(model.Hinge))
	b := m.Bytes()
	for n := range b {
		if _, err := support.Decode(b[:n], everyBase, 1); err == nil {
			t.Fatalf("%d of %d bytes were accepted", n, len(b))
		}
	}
}

func FuzzDecode(f *testing.F) {
	m, _ := fit(f, everyBase, pets, settings(model.Hinge))
	f.Add(m.Bytes())
	f.Fuzz(func(t *testing.T, b []byte) {
		m, err := support.Decode(b, everyBase, 1)
		if err != nil {
			return
		}
		scores := make([]float64, 1)
		if _, err := m.Score(t.Context(), pets[0], scores); err == nil && !fitted.Finite(scores[0]) {
			t.Fatalf("the score is %v", scores[0])
		}
	})
}
