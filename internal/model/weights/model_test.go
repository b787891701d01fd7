package weights

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/dev/testenv"
	"github.com/doccls/doccls/internal/feature"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/model"
)

// A plainModel is a Model's plain twin: made-up weights in maps.
type plainModel struct {
	Learned
	features []map[uint64]Feature // by leaf
	// docs are the documents whose features it holds, and as many others.
	docs []corpora.Document
}

type occurrence struct {
	order int
	tf    float64
}

// plainFrequencies finds a leaf's features without the counter.
func plainFrequencies(of expr.Leaf, doc corpora.Document) map[uint64]occurrence {
	found := make(map[uint64]occurrence)
	leaf, counts := of.(expr.Grams)
	if !counts {
		for _, c := range doc.Vector {
			found[feature.CoordinateHash(c.Index)] = occurrence{0, c.Value}
		}
		return found
	}
	for g := range leaf.Spec.Grams(feature.Text(&doc, leaf.Field)) {
		found[g.Hash] = occurrence{g.Order, found[g.Hash].tf + 1}
	}
	for h, o := range found {
		found[h] = occurrence{o.order, leaf.Weighting.TF.Value(o.tf)}
	}
	return found
}

func newPlainModel(t rapid.TB, kernel string, machines int, seed uint64) *plainModel {
	node, err := expr.Parse(kernel)
	if err != nil {
		t.Fatal(err)
	}
	const known = 3
	random := rand.New(rand.NewPCG(seed, 1))
	p := &plainModel{Learned: Learned{Documents: known}}
	p.Form, _ = expr.Explicit(node)
	texts := testenv.Texts(seed, 2*known+1, 2)
	for d, text := range texts[1:] {
		p.docs = append(p.docs, corpora.Document{
			Text: text, Fields: []corpora.Field{{Name: "title", Text: texts[d]}},
			Vector: []corpora.Component{{Index: d + 1, Value: -0.5}, {Index: 9, Value: 2}},
		})
	}
	for range machines {
		p.Bias = append(p.Bias, random.NormFloat64())
	}
	for _, leaf := range p.Form.Leaves {
		p.features, p.Reach = append(p.features, make(map[uint64]Feature)), append(p.Reach, 1)
		counted, _ := leaf.(expr.Grams)
		p.Unseen = append(p.Unseen, float64(1-min(1, counted.Weighting.MinDF)))
	}
	for i, table := range expr.Tables(p.Form.Leaves) {
		var hashes []uint64
		for _, doc := range p.docs[:known] {
			for h, o := range plainFrequencies(p.Form.Leaves[table.Leaf], doc) {
				if o.order == table.Order {
					hashes = append(hashes, h)
				}
			}
		}
		slices.Sort(hashes)
		var features []*Feature
		for _, h := range slices.Compact(hashes) {
			f := madeUpFeature(random, h, machines)
			p.features[table.Leaf][h], features = f, append(features, &f)
		}
		half := len(features) / 2
		p.Pieces = append(p.Pieces, Piece{i, copies(features[:half])}, Piece{i, copies(features[half:])})
	}
	return p
}

// madeUpFeature has weights in one machine, in some or in all.
func madeUpFeature(random *rand.Rand, hash uint64, machines int) Feature {
	f := Feature{Hash: hash, Square: 0.5 + random.Float32(), DF: 2}
	share, always := float64(random.IntN(5))/4, random.IntN(machines)
	for m := range machines {
		if m == always || random.Float64() < share {
			sign := float32(2*random.IntN(2) - 1)
			f.Entries = append(f.Entries, Entry{uint32(m), sign * (0.1 + 0.9*random.Float32())})
		}
	}
	return f
}

// copies yields features that Pack may prune in place.
func copies(features []*Feature) func(func(*Feature) bool) {
	return func(yield func(*Feature) bool) {
		for _, f := range features {
			if !yield(&Feature{Hash: f.Hash, Square: f.Square, DF: f.DF, Entries: slices.Clone(f.Entries)}) {
				return
			}
		}
	}
}

// score returns bias + Σ r · tf · v by machine, and Σ r · |tf|, which bounds
// the sum since no weight passes 1.
func (p *plainModel) score(doc corpora.Document) (scores []float64, bound float64) {
	self, scales := make([]float64, len(p.features)), make([]float64, len(p.features))
	for l, leaf := range p.Form.Leaves {
		for h, o := range plainFrequencies(leaf, doc) {
			self[l] += o.tf * o.tf * cmp.Or(float64(p.features[l][h].Square), p.Unseen[l])
		}
	}
	p.Form.Scales(self, scales)
	scores = slices.Clone(p.Bias)
	for l, leaf := range p.Form.Leaves {
		for h, o := range plainFrequencies(leaf, doc) {
			bound += scales[l] * math.Abs(o.tf)
			for _, e := range p.features[l][h].Entries {
				scores[e.Machine] += scales[l] * o.tf * float64(e.Weight)
			}
		}
	}
	return scores, bound
}

func (p *plainModel) pack(t rapid.TB, c Compression, threads int) *Model {
	m, err := Pack(context.Background(), p.Learned, c, threads)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

var kernels = rapid.Custom(func(t *rapid.T) string {
	leaf := func() string {
		return fmt.Sprintf("%s, tf=%s, min_df=%d)",
			rapid.SampledFrom([]string{"words(1", "words(1..3", "words(2, punct=true", "chars(2..3", "chars(3, inword=true", "chars(1..4, inword=true, punct=true"}).Draw(t, "grams"),
			rapid.SampledFrom([]string{"count", "binary", "binary", "log"}).Draw(t, "tf"), rapid.IntRange(0, 1).Draw(t, "min_df"))
	}
	shapes := []string{"norm(%s) + 0.5*norm(%s)", "norm(%s + linear + 2*%s)", `%s + field("title", norm(%s))`}
	return fmt.Sprintf(rapid.SampledFrom(shapes).Draw(t, "shape"), leaf(), leaf())
})

func TestScoresEqualThoseOfWeightsInMaps(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// These need each codec, each width of an entry, and more than one vector of machines.
		machines := rapid.SampledFrom([]int{1, 1, 3, 3, 40, 260}).Draw(t, "machines")
		p := newPlainModel(t, kernels.Draw(t, "kernel"), machines, rapid.Uint64().Draw(t, "seed"))
		c, tolerance := Compression{Lossy: rapid.Bool().Draw(t, "lossy")}, 1e-6
		if c.Lossy {
			tolerance = 0.03 // a code of s² is off by up to 4.4%, and r by half of that
		}
		m := p.pack(t, c, 1)
		if !bytes.Equal(m.Bytes(), p.pack(t, c, 3).Bytes()) {
			t.Fatal("three threads pack other bytes than one")
		}
		got, which := make([]float64, machines), machines/2
		if rapid.IntRange(0, 3).Draw(t, "long") == 0 {
			// Its pieces repeat each other, and it comes first to leave its traces in the buffers.
			gap := strings.Repeat(" ", 9000)
			long := strings.Join([]string{p.docs[0].Text, p.docs[4].Text, p.docs[1].Text, p.docs[4].Text, p.docs[0].Text, p.docs[2].Text}, gap)
			p.docs = slices.Insert(p.docs, 0, corpora.Document{Text: long}, corpora.Document{Text: gap + long})
		}
		for _, doc := range p.docs {
			want, bound := p.score(doc)
			_, err := m.Score(t.Context(), doc, got)
			for i := range got {
				if err != nil || !(math.Abs(got[i]-want[i]) <= tolerance*bound) {
					t.Fatalf("machine %d: got %v, %v; want %v within %v", i, got[i], err, want[i], tolerance*bound)
				}
			}
			again := make([]float64, machines)
			_, explain, err := m.Explain(t.Context(), doc, again)
			if err != nil || !slices.Equal(again, got) {
				t.Fatalf("explaining scores %v, %v; want %v", again, err, got)
			}
			e, err := explain(which, math.MaxInt)
			sum := e.Bias
			for _, part := range e.Contributions {
				sum += part.Value
			}
			if err != nil || !(math.Abs(sum-got[which]) <= 1e-5*bound+1e-12) {
				t.Fatalf("the explanation adds up to %v, %v; want %v", sum, err, got[which])
			}
		}
	})
}

func TestMoreFeaturesThanABatchScoreAsInMaps(t *testing.T) {
	var text strings.Builder
	for i := range batch + 99 {
		fmt.Fprintf(&text, "new%d ", i)
	}
	p := newPlainModel(t, "norm(words(1..2, tf=log))", 3, 1)
	doc, got := corpora.Document{Text: p.docs[0].Text + text.String() + p.docs[1].Text}, make([]float64, 3)
	want, _ := p.score(doc)
	_, err := p.pack(t, Compression{}, 1).Score(t.Context(), doc, got)
	if err != nil || !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestEvidenceSaysWhatTheDocumentShares(t *testing.T) {
	known := testenv.Texts(1, 7, 2)[1]
	for _, c := range []struct {
		kernel string
		doc    corpora.Document
		want   model.Evidence
	}{
		{"words(1..2)", corpora.Document{Text: known}, model.Known},
		{"words(1..2)", corpora.Document{Text: "unheard"}, model.Unknown},
		{"words(1..2)", corpora.Document{Text: "?!"}, model.Unknown},
		{"words(1..2)", corpora.Document{Text: " \n"}, model.Empty},
		{`field("title", words(1))`, corpora.Document{Text: known}, model.Empty},
		{"linear", corpora.Document{}, model.Known},
		{"linear", corpora.Document{Text: known}, model.Unknown},
	} {
		got, err := newPlainModel(t, c.kernel, 1, 1).pack(t, Compression{}, 1).Score(t.Context(), c.doc, make([]float64, 1))
		if err != nil || got.Evidence != c.want {
			t.Errorf("%s of %q: got %v, %v; want %v", c.kernel, c.doc.Text, got, err, c.want)
		}
	}
}

func TestAModelFitsItsSizeOrSaysWhatWould(t *testing.T) {
	for _, machines := range []int{1, 5} {
		p := newPlainModel(t, "norm(words(1..2))", machines, 1)
		whole := p.pack(t, Compression{Lossy: true}, 1)
		_, err := Pack(t.Context(), p.Learned, Compression{Lossy: true, MaxSize: 1}, 1)
		small, ok := errors.AsType[*TooSmallError](err)
		if !ok {
			t.Fatalf("one byte gives %v", err)
		}
		for _, size := range []int64{small.Least, (small.Least + int64(len(whole.Bytes()))) / 2} {
			m := p.pack(t, Compression{Lossy: true, MaxSize: size}, 1)
			if int64(len(m.Bytes())) > size || m.Features() == 0 || m.Features() >= whole.Features() {
				t.Errorf("%d bytes were allowed; %d of %d features take %d", size, m.Features(), whole.Features(), len(m.Bytes()))
			}
		}
	}
}

func TestDamagedWeightsAreRefusedOrScoreFinitely(t *testing.T) {
	for _, c := range []struct {
		grams    string
		machines int
		lossy    bool
	}{{"words(1)", 3, false}, {"words(1)", 1, true}, {"words(1)", 5, true}, {"chars(1, inword=true, tf=binary)", 5, true}} {
		p := newPlainModel(t, "norm("+c.grams+")", c.machines, 1)
		whole := p.pack(t, Compression{Lossy: c.lossy}, 1).Bytes()
		_, err := Decode(whole, p.Form, c.machines+1)
		if err == nil {
			t.Errorf("%+v: read for another number of machines", c)
		}
		scores, badRows := make([]float64, c.machines), 0
		for at := range whole {
			_, err := Decode(whole[:at], p.Form, c.machines)
			if err == nil {
				t.Fatalf("%+v: read when cut to %d of %d bytes", c, at, len(whole))
			}
			damaged := slices.Clone(whole)
			damaged[at] ^= 0xff
			m, err := Decode(damaged, p.Form, c.machines)
			if err != nil {
				continue
			}
			_, err = m.Score(t.Context(), corpora.Document{Text: p.docs[0].Text[:min(200, len(p.docs[0].Text))]}, scores)
			if errors.Is(err, errDamaged) {
				badRows++
			}
			if err == nil && slices.ContainsFunc(scores, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }) {
				t.Fatalf("%+v: with byte %d damaged, the scores are %v", c, at, scores)
			}
		}
		if badRows == 0 && c.machines > 1 {
			t.Errorf("%+v: no row was found to lie outside its table", c)
		}
	}
}
