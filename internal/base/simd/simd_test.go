package simd

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/doccls/doccls/internal/dev/testenv"
)

func TestMain(m *testing.M) {
	testenv.Seed()
	m.Run()
}

// atEachLevel calls f with each instruction set that this machine has.
func atEachLevel(f func(name string)) {
	top := best
	defer func() { best = top }()
	for l, name := range map[level]string{plain: "plain", neon: "avx2 or neon", avx512: "avx512"} {
		best = l
		if l <= top {
			f(name)
		}
	}
}

func TestClassesMatchTheirDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SliceOfN(rapid.Byte(), 2*Block, 2*Block).Draw(t, "text")
		want, lower := make([]Classes, 2), slices.Clone(text)
		for i, ch := range text {
			if ch >= 'A' && ch <= 'Z' {
				ch += 'a' - 'A'
			}
			lower[i] = ch
			set := func(mask *uint64, ok bool) {
				if ok {
					*mask |= 1 << (i % Block)
				}
			}
			c := &want[i/Block]
			set(&c.Letter, ch >= 'a' && ch <= 'z' || ch > 127)
			set(&c.Digit, ch >= '0' && ch <= '9')
			set(&c.Underscore, ch == '_')
			set(&c.MidLetter, strings.IndexByte(":.'", ch) >= 0)
			set(&c.MidNumber, strings.IndexByte(",;.'", ch) >= 0)
			set(&c.Visible, ch > ' ' && ch < 127)
		}
		atEachLevel(func(name string) {
			lowered, got := slices.Clone(text), make([]Classes, 2)
			LowerAndClassify(lowered, got)
			if !slices.Equal(got, want) || !bytes.Equal(lowered, lower) {
				t.Fatalf("%s: got %q %x, want %x", name, lowered, got, want)
			}
		})
	})
}

func TestRowLoopsGiveTheBitsOfPlainGo(t *testing.T) {
	floats := func(t *rapid.T, n int) []float32 {
		return rapid.SliceOfN(rapid.Float32Range(-9, 9), n, n).Draw(t, "floats")
	}
	rapid.Check(t, func(t *rapid.T) {
		const rows = 5
		width := rapid.SampledFrom([]int{1, 2, 8, 16, 24, 32}).Draw(t, "width")
		stride := rapid.IntRange(1, 3).Draw(t, "stride")
		ids := rapid.SliceOfN(rapid.Uint32Max(rows-1), rapid.IntRange(0, 60).Draw(t, "entries"), 80).Draw(t, "ids")
		w, values, scale := floats(t, rows*width), floats(t, len(ids)), floats(t, rows*stride)
		matrix := func(w []float32) *Matrix { return &Matrix{w, width, scale, stride} }
		step := Row(floats(t, MaxWidth))
		small := rapid.SliceOfN(rapid.Byte(), rows+MaxWidth, rows+MaxWidth).Draw(t, "bytes")

		wantSum, wantW, wantAdded := step, slices.Clone(w), step
		gatherPlain(&wantSum, matrix(w), ids, values)
		scatterPlain(&step, matrix(wantW), ids, values)
		gatherBytesPlain(&wantAdded, small, ids, values)
		atEachLevel(func(name string) {
			sum, gotW, added := step, slices.Clone(w), step
			PrefetchRows(matrix(w), ids)
			Gather(&sum, matrix(w), ids, values)
			Scatter(&step, matrix(gotW), ids, values)
			GatherBytes(&added, small, ids, values)
			if sum != wantSum || !slices.Equal(gotW, wantW) || added != wantAdded {
				t.Fatalf("%s differs from plain Go", name)
			}
		})
	})
}

func BenchmarkGatherAndScatter(b *testing.B) {
	const rows, entries = 1 << 16, 1 << 20
	random := rand.New(rand.NewPCG(1, 2))
	m := &Matrix{make([]float32, rows*MaxWidth), MaxWidth, make([]float32, rows), 1}
	ids, values := make([]uint32, entries), make([]float32, entries)
	for i := range ids {
		ids[i] = random.Uint32N(1 + random.Uint32N(rows))
	}
	atEachLevel(func(name string) {
		b.Run(fmt.Sprint(name), func(b *testing.B) {
			var row Row
			for b.Loop() {
				Gather(&row, m, ids, values)
				Scatter(&row, m, ids, values)
			}
		})
	})
}
