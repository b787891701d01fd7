package linear

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/simd"
	"github.com/doccls/doccls/internal/dev/testenv"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/model/weights"
	"github.com/doccls/doccls/internal/train/problem"
	"github.com/doccls/doccls/ngram"
)

type failer interface{ Fatalf(string, ...any) }

// A problem trains on the first documents, and tests on the last five.
type sample struct {
	docs        []corpora.Document
	train, test []int
	targets     problem.Targets
	form        *expr.Form
}

func newProblem(t failer, kernel string, seed uint64, n, classes int, multi bool) sample {
	node, err := expr.Parse(kernel)
	if err != nil {
		t.Fatalf("%v", err)
	}
	p := sample{targets: problem.Targets{Classes: classes, Multi: multi}}
	p.form, _ = expr.Explicit(node)
	for i, text := range testenv.Texts(seed, n+5, classes) {
		if p.docs = append(p.docs, corpora.Document{Text: text}); i >= n {
			p.test = append(p.test, i)
			continue
		}
		of := []int32{int32(i % classes)}
		if multi && i%classes > 0 && i%3 == 0 {
			of = []int32{0, of[0]}
		}
		p.train, p.targets.Of = append(p.train, i), append(p.targets.Of, of)
	}
	return p
}

func (p sample) fold(t failer, threads int) *Fold {
	f, err := NewCorpus(p.docs, threads).Fold(context.Background(), p.form, p.train, p.targets, threads)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return f
}

// vectors returns each document's explicit vector by leaf, from package ngram.
func (p sample) vectors() [][]ngram.Vector {
	vectors := make([][]ngram.Vector, len(p.docs))
	for _, leaf := range p.form.Leaves {
		leaf := leaf.(expr.Grams)
		var counts []ngram.Vector
		for _, doc := range p.docs {
			counts = append(counts, leaf.Spec.Count(doc.Text))
		}
		fitted := leaf.Weighting.Fit(counts[:len(p.train)], p.targets.Of)
		for d := range p.docs {
			vectors[d] = append(vectors[d], fitted.Apply(counts[d]))
		}
	}
	for _, leaves := range vectors {
		self, scales := make([]float64, len(leaves)), make([]float64, len(leaves))
		for l, v := range leaves {
			self[l] = v.Dot(v)
		}
		p.form.Scales(self, scales)
		for l, v := range leaves {
			for i := range v.Values {
				v.Values[i] *= scales[l]
			}
		}
	}
	return vectors
}

// solvePlainly is the solver's plain twin: coordinate descent over a Gram
// matrix, in order and in 64 bits. It returns the objective and the test scores.
func (p sample) solvePlainly(gram [][]float64, m int, c float64) (float64, []float64) {
	beta, scores := make([]float64, len(p.train)), make([]float64, len(p.docs))
	for worst := 1.0; worst > 1e-8; {
		worst = 0
		for i := range beta {
			y, ridge := p.targets.Sign(i, m), 1/(2*c)
			if y > 0 {
				ridge /= p.targets.PositiveWeight(m)
			}
			step := max(-y*beta[i], -(y*scores[i]-1+y*beta[i]*ridge)/(gram[i][i]+1+ridge))
			beta[i], worst = beta[i]+y*step, max(worst, math.Abs(step))
			for j := range scores {
				scores[j] += y * step * (gram[i][j] + 1)
			}
		}
	}
	objective := 0.0 // at the solution, it is −½Σα
	for _, b := range beta {
		objective -= math.Abs(b) / 2
	}
	return objective, scores[len(p.train):]
}

var kernels = rapid.Custom(func(t *rapid.T) string {
	leaf := func() string {
		return fmt.Sprintf("%s, tf=%s, idf=%v, contrast=%v, min_df=%d)",
			rapid.SampledFrom([]string{"words(1", "words(1..3, punct=true", "words(2", "chars(2..3", "chars(3..4, inword=true"}).Draw(t, "grams"),
			rapid.SampledFrom([]string{"count", "binary", "log"}).Draw(t, "tf"), rapid.SampledFrom([]float64{0, 0.5, 1.5}).Draw(t, "idf"),
			rapid.SampledFrom([]float64{0, 0.25, 1}).Draw(t, "contrast"), rapid.IntRange(0, 3).Draw(t, "min_df"))
	}
	shape := rapid.SampledFrom([]string{"norm(%s) + 0.5*norm(%s)", "norm(%s + 2*%s)", "0.001*%s + norm(norm(%s) + words(1))"}).Draw(t, "shape")
	return fmt.Sprintf(shape, leaf(), leaf())
})

func TestWeightsEqualThePlainSolutionOverExplicitVectors(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := newProblem(t, kernels.Draw(t, "kernel"), rapid.Uint64().Draw(t, "seed"), rapid.IntRange(12, 30).Draw(t, "documents"),
			rapid.SampledFrom([]int{2, 3, 10}).Draw(t, "classes"), rapid.Bool().Draw(t, "multi"))
		s := problem.Settings{C: rapid.SampledFrom([]float64{0.1, 1, 4}).Draw(t, "C"), Tolerance: 1e-5, Threads: 2}
		fold := p.fold(t, 2)
		model, outcomes, err := fold.Train(t.Context(), s, weights.Compression{})
		tested, err2 := fold.Test(t.Context(), p.test, s, []float64{s.C / 4, s.C}, false)
		if err != nil || err2 != nil {
			t.Fatal(err, err2)
		}
		vectors, gram := p.vectors(), make([][]float64, len(p.train))
		for i := range gram {
			gram[i] = make([]float64, len(p.docs))
			for j := range gram[i] {
				for l, v := range vectors[i] {
					gram[i][j] += v.Dot(vectors[j][l])
				}
			}
		}
		scores, inFold := make([]float64, len(outcomes)), make([]float64, len(outcomes))
		for m, o := range outcomes {
			objective, want := p.solvePlainly(gram, m, s.C)
			if !o.Converged || math.Abs(o.Objective/objective-1) > 1e-4 {
				t.Fatalf("machine %d: %+v, want the objective %v", m, o, objective)
			}
			for i, d := range p.test {
				if _, err := model.Score(t.Context(), p.docs[d], scores); err != nil {
					t.Fatal(err)
				}
				tested.Score(1, i, inFold)
				if max(math.Abs(scores[m]-want[i]), math.Abs(inFold[m]-want[i])) > 1e-3 {
					t.Fatalf("machine %d, document %d: the model gives %v and the fold %v, want %v", m, d, scores[m], inFold[m], want[i])
				}
			}
		}
	})
}

func TestJoinedRowsGiveTheScoresOfTheTables(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := newProblem(t, kernels.Draw(t, "kernel"), rapid.Uint64().Draw(t, "seed"), 50, rapid.SampledFrom([]int{33, 40}).Draw(t, "classes"), false)
		f, threads := p.fold(t, 1), rapid.IntRange(1, 3).Draw(t, "threads")
		j, err := f.join(t.Context(), threads)
		if j == nil || err != nil {
			t.Skip("the rows are long")
		}
		var sums [2][]simd.Row
		for way := range sums {
			var b block
			b.reset(f, 16, min(simd.MaxWidth, p.targets.Classes-16), true)
			if way == 1 {
				b.Vectors = j.vectors(&b)
			}
			sums[way] = make([]simd.Row, len(p.train))
			for i := range p.train {
				var step simd.Row
				for lane := range step {
					step[lane] = float32((i+lane)%5 - 2)
				}
				b.Vectors.Add(&step, i)
				b.Vectors.Dot(&sums[way][i], i)
				clear(sums[way][i][b.Lanes:])
			}
		}
		for i, want := range sums[0] {
			if !slices.EqualFunc(sums[1][i][:], want[:], func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-3 }) {
				t.Fatalf("document %d scores %v, want %v", i, sums[1][i], want)
			}
		}
	})
}

func TestRoughDescentsEndNearTheSolution(t *testing.T) {
	for _, classes := range []int{2, 40} {
		f := newProblem(t, "norm(words(1..2, idf=1))", 1, 1000, classes, false).fold(t, 2)
		objective := func(s problem.Settings) (sum float64) {
			s.C, s.Threads = 2, 2
			_, outcomes, err := f.Train(t.Context(), s, weights.Compression{})
			if err != nil {
				t.Fatal(err)
			}
			for _, o := range outcomes {
				sum += o.Objective
			}
			return sum
		}
		exact, rough, hasty := objective(problem.Settings{Tolerance: 1e-3}), objective(problem.Settings{}), objective(problem.Settings{Hasty: true})
		if rough/exact < 0.99 || hasty/exact < 0.95 || hasty <= rough {
			t.Errorf("%d classes: objectives %v and, in haste, %v; want %v", classes, rough, hasty, exact)
		}
	}
}

func TestObjectiveMatchesLIBLINEAR(t *testing.T) {
	if _, err := exec.LookPath("liblinear-train"); err != nil {
		t.Skip("needs liblinear-train, from Debian's liblinear-tools")
	}
	for seed, kernel := range []string{"norm(words(1..3, weight=tfidf))", "norm(chars(2..4, tf=binary, contrast=1))", "0.1*words(1..2)"} {
		p := newProblem(t, kernel, uint64(seed), 400, 2, false)
		var rows bytes.Buffer
		vectors := p.vectors()
		var all []ngram.Vector
		for _, v := range vectors {
			all = append(all, v[0])
		}
		vocabulary := ngram.NewVocabulary(all)
		for _, d := range p.train {
			dense := make([]float64, vocabulary.Len())
			for i, h := range all[d].Hashes {
				id, _ := vocabulary.ID(h)
				dense[id] = all[d].Values[i]
			}
			fmt.Fprint(&rows, p.targets.Sign(d, 0))
			for id, x := range dense {
				if x != 0 {
					fmt.Fprintf(&rows, " %d:%v", id+1, x)
				}
			}
			rows.WriteByte('\n')
		}
		path := filepath.Join(t.TempDir(), "rows")
		if err := os.WriteFile(path, rows.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
		out, err := exec.Command("liblinear-train", "-s", "1", "-B", "1", "-c", "2", "-e", "0.00001", path, path+".model").CombinedOutput()
		printed := regexp.MustCompile(`Objective value = (\S+)`).FindSubmatch(out)
		if err != nil || printed == nil {
			t.Fatalf("%v: %s", err, out)
		}
		want, _ := strconv.ParseFloat(string(printed[1]), 64)
		_, outcomes, err := p.fold(t, 1).Train(t.Context(), problem.Settings{C: 2, Tolerance: 1e-5, Threads: 1}, weights.Compression{})
		if err != nil || math.Abs(outcomes[0].Objective/want-1) > 1e-5 {
			t.Errorf("%s: got %+v, %v; LIBLINEAR's objective is %v", kernel, outcomes, err, want)
		}
	}
}

func TestBytesDoNotDependOnHowClassesShareThreads(t *testing.T) {
	p := newProblem(t, "norm(words(1..2, idf=1, contrast=1))", 1, 300, 43, false)
	for _, s := range []problem.Settings{{C: 1}, {C: 1, Tolerance: 0.01}, {C: 1, Learner: model.Perceptron, Epochs: 5}} {
		var first []byte
		for _, s.Threads = range []int{1, 3, 6} {
			model, _, err := p.fold(t, s.Threads).Train(t.Context(), s, weights.Compression{Lossy: s.Tolerance == 0})
			if err != nil {
				t.Fatal(err)
			}
			if first == nil {
				first = model.Bytes()
			} else if !bytes.Equal(first, model.Bytes()) {
				t.Errorf("%+v gives other bytes than one thread", s)
			}
		}
	}
}

func TestSmallPiecesPackAsWholeTablesDo(t *testing.T) {
	defer func(rows int) { pieceRows = rows }(pieceRows)
	rapid.Check(t, func(t *rapid.T) {
		p := newProblem(t, kernels.Draw(t, "kernel"), rapid.Uint64().Draw(t, "seed"), 40, rapid.SampledFrom([]int{2, 3, 40}).Draw(t, "classes"), false)
		s := problem.Settings{C: 1, Threads: 3}
		c := rapid.SampledFrom([]weights.Compression{{}, {Lossy: true}, {Lossy: true, MaxSize: 4000}}).Draw(t, "compression")
		pieceRows = math.MaxInt32
		whole, want, err := p.fold(t, 1).Train(t.Context(), s, c)
		pieceRows = rapid.IntRange(20, 200).Draw(t, "rows")
		cut, got, err2 := p.fold(t, 3).Train(t.Context(), s, c)
		if err != nil || err2 != nil {
			t.Fatal(err, err2)
		}
		if !bytes.Equal(cut.Bytes(), whole.Bytes()) {
			t.Fatalf("%d features in %d bytes differ from %d in %d", cut.Features(), len(cut.Bytes()), whole.Features(), len(whole.Bytes()))
		}
		for m := range want {
			if math.Abs(got[m].Margin-want[m].Margin) > 1e-9*want[m].Margin {
				t.Fatalf("machine %d: got %+v, want %+v", m, got[m], want[m])
			}
		}
	})
}

func TestPrunedAndQuantisedScoresStayNearTheExactOnes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		classes := rapid.SampledFrom([]int{2, 2, 3, 3, 5, 12, 12, 40}).Draw(t, "classes")
		checkLossy(t, newProblem(t, kernels.Draw(t, "kernel"), rapid.Uint64().Draw(t, "seed"), 40, classes, false))
	})
	// A machine's number takes two bytes here.
	checkLossy(t, newProblem(t, "norm(words(1..2, idf=1))", 1, 600, 300, false))
}

func checkLossy(t failer, p sample) {
	fold, s := p.fold(t, 1), problem.Settings{C: 1, Threads: 1}
	exact, _, err := fold.Train(context.Background(), s, weights.Compression{})
	lossy, _, err2 := fold.Train(context.Background(), s, weights.Compression{Lossy: true})
	if err != nil || err2 != nil {
		t.Fatalf("%v, %v", err, err2)
	}
	want, got := make([]float64, p.targets.Machines()), make([]float64, p.targets.Machines())
	var sum float64
	for _, doc := range p.docs[len(p.train):] {
		_, err = exact.Score(context.Background(), doc, want)
		_, err2 = lossy.Score(context.Background(), doc, got)
		if err != nil || err2 != nil {
			t.Fatalf("%v, %v", err, err2)
		}
		for m := range want {
			sum += (got[m] - want[m]) * (got[m] - want[m])
		}
	}
	// The margin is 1. Most of the error is in the lengths, which lose the pruned n-grams.
	if rms := math.Sqrt(sum / float64(len(p.test)*len(want))); rms > 0.1 || len(lossy.Bytes()) > len(exact.Bytes()) {
		t.Fatalf("scores are off by %v, in %d bytes against %d", rms, len(lossy.Bytes()), len(exact.Bytes()))
	}
}
