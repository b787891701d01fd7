package shard

import (
	"bufio"
	"bytes"
	"context"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/wire"
	"github.com/doccls/doccls/internal/dev/testenv"
	"github.com/doccls/doccls/internal/train/linear"
)

func TestMain(m *testing.M) {
	testenv.Seed()
	os.Exit(m.Run())
}

func listed(all ...piece) pieces {
	return func(yield func(piece, error) bool) {
		for _, p := range all {
			if !yield(p, nil) {
				return
			}
		}
	}
}

func TestSummedSlicesEqualTheSumOfTheArrays(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 200).Draw(t, "length")
		want, got := make([]float32, n), make([]float32, n)
		var in []piece
		for _, array := range rapid.SliceOf(rapid.SliceOfN(rapid.SampledFrom([]float32{0, 0, 0.1, -3}), n, n)).Draw(t, "arrays") {
			in = append(in, piece{1, new(slicer[float32]).pack(array)})
			for i, v := range array {
				want[i] += v
			}
		}
		err := sumSlices(listed(in...), func(p piece) error { return addSlice([][]float32{got}, p) })
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %v, %v, want %v", got, err, want)
		}
	})
}

func TestListCutShortIsAnError(t *testing.T) {
	var whole bytes.Buffer
	_ = writePiece(&whole, piece{3, []byte("bytes")})
	_ = writePiece(&whole, piece{key: endKey})
	for n := range whole.Len() + 1 {
		var last error
		for _, last = range readPieces(bufio.NewReader(bytes.NewReader(whole.Bytes()[:n]))) {
		}
		if (last == nil) != (n == whole.Len()) {
			t.Errorf("%d of %d bytes: %v", n, whole.Len(), last)
		}
	}
}

func FuzzPieces(f *testing.F) {
	base := task{Kernel: "words(1) + chars(2, tf=binary, contrast=1)", Labels: []string{"a", "b"}, Groups: 1, Keep: 9, Hashes: [][]uint64{{1}, {2}}, Features: []int{1, 1}}
	if err := base.prepare(); err != nil {
		f.Fatal(err)
	}
	var w wire.Writer
	putDocument(&w, &corpora.Document{Text: "some text", Labels: []string{"a"}, Fields: []corpora.Field{{Name: "to", Text: "x"}}})
	seed := func(p piece) error { f.Add(slices.Clone(p.bytes)); return nil }
	f.Add(w.Bytes)
	f.Add(new(slicer[float32]).pack([]float32{0, 1}))
	_ = base.count(context.Background(), listed(piece{0, w.Bytes}), seed)
	_ = base.encode(context.Background(), 0, listed(piece{0, w.Bytes}), seed)
	f.Fuzz(func(t *testing.T, b []byte) {
		for _, s := range []step{countStep, mergeStep, encodeStep, ingestStep, tallyStep, sumStep} {
			task := base
			task.Step = s
			_ = task.run(t.Context(), 0, listed(piece{1, b}), func(piece) error { return nil })
		}
		var shard linear.Shard
		if _, err := base.readShard(&shard, listed(piece{0, b})); err == nil && slices.ContainsFunc(shard.Rows[0].IDs, func(id uint32) bool { return id > 0 }) {
			t.Error("a feature beyond the vocabulary was accepted")
		}
	})
}
