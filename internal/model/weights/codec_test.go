package weights

import (
	"bytes"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/feature"
	"github.com/doccls/doccls/internal/kernel/expr"
)

// near draws numbers from 1 to most, on both sides of the edges.
func near(most int, edges ...int) *rapid.Generator[int] {
	return rapid.Custom(func(t *rapid.T) int {
		return min(max(1, rapid.SampledFrom(edges).Draw(t, "edge")+rapid.IntRange(-1, 1).Draw(t, "offset")), most)
	})
}

// coordinate makes up the feature of an index, with weights in so many machines, the last among them.
func coordinate(random *rand.Rand, index, entries, machines int) *Feature {
	f := &Feature{Hash: feature.CoordinateHash(index), Square: 0.5 + random.Float32(), DF: 2}
	for m := 0; m < machines; m++ {
		left := entries - len(f.Entries)
		if m == machines-1 || left > 1 && random.IntN(machines-1-m) < left-1 {
			f.Entries = append(f.Entries, Entry{uint32(m), float32(2*random.IntN(2)-1) * (0.5 + random.Float32()/2)})
		}
	}
	return f
}

// checkStored packs coordinates 1, 2, … in two pieces, and reads each back by a unit vector.
func checkStored(t rapid.TB, features []*Feature, machines int, lossy bool) {
	node, _ := expr.Parse("linear")
	half := len(features) / 2
	p := plainModel{Learned: Learned{
		Documents: 3, Bias: make([]float64, machines), Unseen: []float64{1}, Reach: []float64{1},
		Pieces: []Piece{{0, copies(features[:half])}, {0, copies(features[half:])}},
	}}
	p.Form, _ = expr.Explicit(node)
	m := p.pack(t, Compression{Lossy: lossy}, 2)
	if m.Features() != len(features) || !bytes.Equal(m.encode(), m.Bytes()) {
		t.Fatalf("%d of %d features are stored, or written again as other bytes", m.Features(), len(features))
	}
	weightError, lengthError := 0.0, 1e-6
	if lossy {
		weightError, lengthError = 0.005, 0.025 // half a step of a byte, and half a code of s²
	}
	got, want := make([]float64, machines), make([]float64, machines)
	for i, f := range features {
		doc := corpora.Document{Vector: []corpora.Component{{Index: i + 1, Value: 1}}}
		clear(want)
		for _, e := range f.Entries {
			want[e.Machine] = float64(e.Weight)
		}
		_, err := m.Score(context.Background(), doc, got)
		if err != nil || !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= weightError }) {
			t.Fatalf("feature %d, with %d weights, comes back otherwise: error %v", i, len(f.Entries), err)
		}
		vector, err := m.Vector(doc)
		if s := math.Sqrt(float64(f.Square)); err != nil || len(vector) != 1 || math.Abs(vector[0].Value/s-1) > lengthError {
			t.Fatalf("feature %d has the vector %v, %v; want the value %v", i, vector, err, s)
		}
	}
}

func TestRowsSurviveStoringAtEachBoundaryOfTheirCodec(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// The edges are those of a vector of sums, of an entry's width, and of a sparse row's length.
		machines := near(math.MaxInt, 1, 32, 256, 3*dense, 1<<16).Draw(t, "machines")
		entries := near(machines, 1, dense, machines/entrySize(machines), machines/2, machines)
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 1))
		features := make([]*Feature, rapid.IntRange(0, 3).Draw(t, "features"))
		for i := range features {
			features[i] = coordinate(random, i+1, entries.Draw(t, "entries"), machines)
		}
		checkStored(t, features, machines, rapid.Bool().Draw(t, "lossy"))
	})
}

func TestTablesSurviveStoringPast16BitsOfFeatures(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, c := range []struct {
		machines int
		lossy    bool
	}{{3, false}, {1, true}, {5, true}} {
		features := make([]*Feature, 1<<16+1)
		for i := range features {
			features[i] = coordinate(random, i+1, 1+random.IntN(c.machines), c.machines)
		}
		for _, n := range []int{63, 64, 65, 255, 256, 257, len(features)} {
			if n < 1000 || !testing.Short() {
				checkStored(t, features[:n], c.machines, c.lossy)
			}
		}
	}
}
