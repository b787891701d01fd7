package semi

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/dev/testenv"
	"github.com/doccls/doccls/internal/dev/thesaurus"
	"github.com/doccls/doccls/internal/train"
	"github.com/doccls/doccls/ngram"
)

func TestMain(m *testing.M) {
	testenv.Seed()
	m.Run()
}

func randomDense(seed uint64, rows, columns int) dense {
	random, d := rand.New(rand.NewPCG(seed, 0)), newDense(rows, columns)
	d.each(func(_ int, row []float32) {
		for c := range row {
			row[c] = float32(random.NormFloat64())
		}
	})
	return d
}

func TestProductsEqualGonums(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size, seed := rapid.IntRange(1, 70), rapid.Uint64().Draw(t, "seed")
		n, k := size.Draw(t, "rows"), size.Draw(t, "columns")
		x, d := randomDense(seed, n, size.Draw(t, "inner")), randomDense(seed+1, n, k)
		got, err := x.byRow().gramTimes(t.Context(), d, rapid.IntRange(1, 3).Draw(t, "threads"))
		var want mat.Dense
		want.Product(x.float64s(), x.transposed().float64s(), d.float64s())
		if err != nil || !mat.EqualApprox(got.float64s(), &want, 1e-3) {
			t.Fatalf("the products differ, error %v", err)
		}
	})
}

func TestTheLatentSpaceKeepsTheInnerProductsOfALowRankMatrix(t *testing.T) {
	x := randomDense(1, 90, 12)
	points, err := latent(t.Context(), x.byRow(), 40, 0, 2)
	var got, want mat.Dense
	got.Mul(points.float64s(), points.float64s().T())
	want.Mul(x.float64s(), x.float64s().T())
	if err != nil || !mat.EqualApprox(&got, &want, 1e-2) {
		t.Errorf("the Gram matrices differ, error %v", err)
	}
}

func TestNeighboursAreThoseOfAllPairs(t *testing.T) {
	var docs []corpora.Document
	for _, text := range testenv.Texts(1, 80, 4) {
		docs = append(docs, corpora.Document{Text: text})
	}
	s, err := newSpace(t.Context(), docs, []ngram.Spec{{Min: 1, Max: 1}, {Unit: ngram.Chars, Min: 3, Max: 3}}, 2)
	if err != nil {
		t.Fatal(err)
	}
	x := s.matrix()
	vectors := mat.NewDense(len(docs), x.columns, nil)
	for i, row := range x.rows {
		for n, id := range row.ids {
			vectors.Set(i, int(id), float64(row.values[n]))
		}
	}
	nearest, err := s.nearest(t.Context(), meanings{}, 5, 2)
	if err != nil {
		t.Fatal(err)
	}
	for i, row := range nearest.rows {
		cosines := make([]float64, len(docs))
		for j := range docs {
			cosines[j] = mat.Dot(vectors.RowView(i), vectors.RowView(j))
		}
		cosines[i] = 0
		sorted := slices.Sorted(slices.Values(cosines))
		for n := range 5 {
			if want := sorted[len(docs)-1-n]; math.Abs(cosines[row.ids[n]]-want) > 1e-6 {
				t.Fatalf("document %d's neighbour %d has the cosine %v, want %v", i, n, cosines[row.ids[n]], want)
			}
		}
	}
}

func TestThePileIsABoundedSampleInAnyOrder(t *testing.T) {
	var docs []corpora.Document
	for i := range 3000 {
		docs = append(docs, corpora.Document{Text: fmt.Sprintf("text %05d", i%1000), Labels: []string{"ignored"}})
	}
	sample := func(memory int64) (texts []string) {
		p := newPile(docs[:0], 2, memory, 0)
		for _, doc := range docs {
			p.add(doc)
		}
		for _, doc := range p.documents() {
			texts = append(texts, doc.Text+strings.Join(doc.Labels, ""))
		}
		return texts
	}
	all, some := sample(0), sample(100*10*bytesPerByte)
	slices.Reverse(docs)
	if len(all) != 1000 || !slices.Equal(some, all[:100]) || !slices.Equal(some, sample(100*10*bytesPerByte)) || len(all[0]) != 10 {
		t.Errorf("of %d texts, got the sample %q", len(all), some)
	}
}

func TestSharesFollowThePileOnlyWhereItClearlyDiffers(t *testing.T) {
	for _, c := range []struct{ first, least, most float64 }{{0.6, 0.49, 0.51}, {0.95, 0.85, 0.95}} {
		scores := newDense(100, 2)
		scores.each(func(i int, row []float32) { row[1] = float32(float64(i) + 0.5 - 100*c.first) })
		shares := teacher{truth: slices.Repeat([]int32{0, 1}, 5), errorRate: 0.3}.shares(scores)
		if shares[0] < c.least || shares[0] > c.most {
			t.Errorf("a scored share of %v became %v", c.first, shares[0])
		}
	}
}

func TestTheGuard(t *testing.T) {
	for name, c := range map[string]struct {
		comparison
		trusted bool
	}{
		"a clear gain":             {comparison{1000, 10, 700, 90, 50, 100}, true},
		"many labels, no gain":     {comparison{1000, 10, 700, 55, 50, 100}, false},
		"a handful, no clear loss": {comparison{250, 50, 180, 12, 18, 5}, true},
		"a handful, a clear loss":  {comparison{250, 50, 180, 5, 25, 5}, false},
		"a handful, near chance":   {comparison{10, 2, 8, 2, 1, 5}, false},
		"nothing held out":         {comparison{classes: 3}, false},
	} {
		if err := c.check(); errors.Is(err, ErrUnused) == c.trusted {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAnEncoderInTheKernelLeavesTheGuessesToTheTeacher(t *testing.T) {
	thesaurus.Use(t, "1")
	random, docs := rand.New(rand.NewPCG(1, 2)), make([]corpora.Document, 200)
	for i := range docs {
		docs[i].Labels = []string{fmt.Sprint(i % 2)}
		docs[i].Text = fmt.Sprintf("w%d x%d %xq%d", random.IntN(30), 2*random.IntN(9)+i%2, random.Uint32(), random.IntN(9))
	}
	var guesses [2][]int32
	for i, embed := range []string{"", "m"} {
		var job train.Job
		plain, err := train.Train(t.Context(), corpora.Slice(docs[:20]), job)
		if err != nil {
			t.Fatal(err)
		}
		job.Embed = embed
		s, err := newStudy(t.Context(), plain, docs[20:], "m", job)
		if err != nil {
			t.Fatal(err)
		}
		lesson, err := s.teach(t.Context(), s.labelled.All())
		if err != nil {
			t.Fatal(err)
		}
		guesses[i] = lesson.Classes
	}
	if len(guesses[0]) != len(docs) || !slices.Equal(guesses[0], guesses[1]) {
		t.Errorf("the guesses are %v without it, and %v with it", guesses[0], guesses[1])
	}
}
