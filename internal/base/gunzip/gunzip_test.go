package gunzip

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"testing"
	"testing/iotest"

	fastgzip "github.com/klauspost/compress/gzip"
	"pgregory.net/rapid"

	"github.com/doccls/doccls/internal/dev/testenv"
)

func TestMain(m *testing.M) {
	testenv.Seed()
	os.Exit(m.Run())
}

func compress(data []byte, level int, h gzip.Header) []byte {
	var b bytes.Buffer
	w, _ := gzip.NewWriterLevel(&b, level)
	w.Header = h
	_, _ = w.Write(data)
	_ = w.Close()
	return b.Bytes()
}

func reference(file []byte) ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}

// sample has literals of very uneven frequency, which get long codes, and
// repeats at every distance, overlapping ones among them.
func sample(seed uint64, size int) []byte {
	random := rand.New(rand.NewPCG(seed, 0))
	spread, repeats := 1+40*random.Float64()*random.Float64(), random.IntN(8)
	var data []byte
	for len(data) < size {
		if len(data) == 0 || random.IntN(8) >= repeats {
			data = append(data, byte(int(random.ExpFloat64()*spread)))
			continue
		}
		distance := 1 + random.IntN(min(len(data), 1<<random.IntN(16)))
		for range random.IntN(1 << random.IntN(10)) {
			data = append(data, data[len(data)-distance])
		}
	}
	return data
}

func TestReadsWhatTheStandardLibraryWrote(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var file, want []byte
		for range rapid.IntRange(1, 3).Draw(t, "members") {
			data := sample(rapid.Uint64().Draw(t, "seed"), rapid.SampledFrom([]int{0, 1, 20, 3000, 70000, 400000}).Draw(t, "size"))
			h := rapid.SampledFrom([]gzip.Header{{}, {Name: "a.txt", Comment: "b", Extra: make([]byte, 5000)}}).Draw(t, "header")
			file = append(file, compress(data, rapid.SampledFrom([]int{gzip.HuffmanOnly, 0, 1, 5}).Draw(t, "level"), h)...)
			want = append(want, data...)
		}
		var r io.Reader = bytes.NewReader(file)
		if rapid.Bool().Draw(t, "trickle") {
			r = iotest.DataErrReader(iotest.OneByteReader(r))
		}
		if got, err := io.ReadAll(NewReader(r)); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("read %d bytes, want %d; error %v", len(got), len(want), err)
		}
	})
}

func TestAssemblyReadsAsPlainGoDoes(t *testing.T) {
	if !hasAssembly {
		t.Skip("there is no assembly for this processor")
	}
	read := func(file []byte, assembly bool) ([]byte, error) {
		defer func(was bool) { hasAssembly = was }(hasAssembly)
		hasAssembly = assembly
		return io.ReadAll(NewReader(bytes.NewReader(file)))
	}
	rapid.Check(t, func(t *rapid.T) {
		data := sample(rapid.Uint64().Draw(t, "seed"), rapid.SampledFrom([]int{20, 3000, 70000, 600000}).Draw(t, "size"))
		file := compress(data, rapid.SampledFrom([]int{gzip.HuffmanOnly, 1, 5}).Draw(t, "level"), gzip.Header{})
		for _, bit := range rapid.SliceOfN(rapid.IntRange(0, 8*len(file)-1), 0, 2).Draw(t, "flipped bits") {
			file[bit/8] ^= 1 << (bit % 8)
		}
		want, wantErr := read(file, false)
		got, err := read(file, true)
		// What comes before the end of a cut file depends on where the last step began.
		if errors.Is(wantErr, io.ErrUnexpectedEOF) {
			n := min(len(got), len(want))
			got, want = got[:n], want[:n]
		}
		if !errors.Is(err, wantErr) || !bytes.Equal(got, want) {
			t.Fatalf("read %d bytes, error %v; plain Go read %d, error %v", len(got), err, len(want), wantErr)
		}
	})
}

func TestEveryTruncationIsReportedAndYieldsOnlyTrueBytes(t *testing.T) {
	data := sample(3, 1500)
	for _, level := range []int{0, 6} {
		file := compress(data, level, gzip.Header{Name: "a"})
		for n := range len(file) {
			got, err := io.ReadAll(NewReader(bytes.NewReader(file[:n])))
			if !errors.Is(err, io.ErrUnexpectedEOF) || !bytes.HasPrefix(data, got) {
				t.Fatalf("level %d, %d of %d bytes: read %d, error %v", level, n, len(file), len(got), err)
			}
		}
	}
}

func agree(t *testing.T, file []byte) {
	t.Helper()
	want, wantErr := reference(file)
	got, err := io.ReadAll(NewReader(bytes.NewReader(file)))
	// compress/gzip refuses a name of over 511 bytes, which the format allows.
	if errors.Is(wantErr, gzip.ErrHeader) && len(file) > 512 {
		return
	}
	if (err == nil) != (wantErr == nil) || err == nil && !bytes.Equal(got, want) {
		t.Fatalf("read %d bytes, error %v; compress/gzip read %d, error %v", len(got), err, len(want), wantErr)
	}
}

func TestEveryFlippedBitIsJudgedAsTheStandardLibraryDoes(t *testing.T) {
	file := compress(sample(5, 1200), 6, gzip.Header{})
	for bit := range 8 * len(file) {
		file[bit/8] ^= 1 << (bit % 8)
		agree(t, file)
		file[bit/8] ^= 1 << (bit % 8)
	}
}

func TestAFailingSourceGivesItsError(t *testing.T) {
	file, broken := compress(sample(1, 300000), 1, gzip.Header{}), errors.New("broken")
	r := io.MultiReader(bytes.NewReader(file[:len(file)/2]), iotest.ErrReader(broken))
	if _, err := io.ReadAll(NewReader(r)); !errors.Is(err, broken) {
		t.Fatalf("error %v", err)
	}
}

func FuzzAgreesWithTheStandardLibrary(f *testing.F) {
	for seed, level := range []int{0, 1, 6, 9, gzip.HuffmanOnly} {
		f.Add(compress(sample(uint64(seed), 400), level, gzip.Header{Name: "a"}))
	}
	f.Add(compress([]byte("abcabcabc"), 6, gzip.Header{}))
	f.Fuzz(agree)
}

func BenchmarkBesideKlauspost(b *testing.B) {
	file, err := os.ReadFile(testenv.Shared(b, "corpora/imdb/test.jsonl.gz"))
	if err != nil {
		b.Fatal(err)
	}
	run := func(name string, open func(io.Reader) io.Reader) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				n, err := io.Copy(io.Discard, open(bytes.NewReader(file)))
				if err != nil {
					b.Fatal(err)
				}
				b.SetBytes(n)
			}
		})
	}
	run("gunzip", func(r io.Reader) io.Reader { return NewReader(r) })
	run("klauspost", func(r io.Reader) io.Reader { z, _ := fastgzip.NewReader(r); return z })
}
