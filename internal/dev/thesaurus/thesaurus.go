// Package thesaurus is an encoder for tests, which needs no download. It knows
// that words mean the same if they have the same last two letters, which n-grams
// of words cannot see.
package thesaurus

import (
	"context"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/doccls/doccls/internal/kernel/embedding"
)

const dimensions = 24

// Use makes every encoder a thesaurus whose weights have a checksum, until the
// test ends. It returns the count of texts that are encoded.
func Use(t testing.TB, checksum string) *atomic.Int64 {
	var encoded atomic.Int64
	encode := func(_ context.Context, texts []string, _ int, _ func(int)) (vectors [][]float32, _ error) {
		encoded.Add(int64(len(texts)))
		for _, text := range texts {
			vectors = append(vectors, Vector(text))
		}
		return vectors, nil
	}
	before := embedding.Use(func(_ context.Context, want embedding.Identity) (*embedding.Encoder, error) {
		if want.Checksum != "" && want.Checksum != checksum {
			return nil, fmt.Errorf("encoder %q has other weights", want.Name)
		}
		return &embedding.Encoder{Identity: embedding.Identity{Name: want.Name, Checksum: checksum, Dimensions: dimensions}, Encode: encode}, nil
	})
	t.Cleanup(func() { embedding.Use(before) })
	return &encoded
}

// Vector returns the unit vector of a text that is not blank.
func Vector(text string) []float32 {
	var sum [dimensions]float64
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		h := fnv.New64a()
		_, _ = h.Write([]byte(word[max(0, len(word)-2):]))
		rng := rand.New(rand.NewPCG(h.Sum64(), 0))
		for i := range sum {
			sum[i] += rng.Float64() - 0.5
		}
	}
	squares, vector := 0.0, make([]float32, dimensions)
	for _, x := range sum {
		squares += float64(x * x)
	}
	for i, x := range sum {
		vector[i] = float32(x / math.Sqrt(squares))
	}
	return vector
}
