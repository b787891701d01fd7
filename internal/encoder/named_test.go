package encoder

import (
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/doccls/doccls/internal/encoder/hub"
)

var download = flag.Bool("download", false, "download the named models, about 570 MB, where they are not cached")

func named(t testing.TB, name string) *Encoder {
	t.Helper()
	if testing.Short() {
		t.Skip("runs a real model")
	}
	if !*download {
		t.Setenv("HF_HUB_OFFLINE", "1")
	}
	e, err := Open(t.Context(), Identity{Name: name}, Options{Notify: func(message string) { t.Log(message) }})
	if errors.Is(err, hub.ErrOffline) && !*download {
		t.Skipf("%s is not cached; to fetch it, run go test ./internal/encoder -download", name)
	} else if err != nil {
		t.Fatal(err)
	}
	return e
}

// The references are from tokenizers 0.22, and ONNX Runtime in float32.
func TestNamedModelsGiveTheReferenceIDsAndVectors(t *testing.T) {
	for _, p := range pins() {
		t.Run(p.name, func(t *testing.T) {
			e := named(t, p.name)
			if got, want := e.Identity(), (Identity{p.name, p.revision, p.checksum}); got != want {
				t.Errorf("got %+v, want %+v", got, want)
			}
			file, err := os.Open("testdata/" + p.name + ".jsonl.gz")
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = file.Close() }()
			lines, err := gzip.NewReader(file)
			if err != nil {
				t.Fatal(err)
			}
			least, decoder := 1.0, json.NewDecoder(lines)
			for range 35 {
				var want struct {
					Text   string
					IDs    []int32
					Vector []float64
				}
				if err := decoder.Decode(&want); err != nil {
					t.Fatal(err)
				}
				if got := e.tokenizer.IDs(want.Text); !slices.Equal(got, want.IDs) {
					t.Errorf("%q: got %v, want %v", want.Text, got, want.IDs)
				}
				cosine := dot(mustEncode(t, e, 1, want.Text)[0], want.Vector) / math.Sqrt(dot(want.Vector, want.Vector))
				if least = min(least, cosine); !(math.Abs(1-cosine) < 1e-4) {
					t.Errorf("%q: the cosine is %v", want.Text, cosine)
				}
			}
			t.Logf("the least cosine is %.7f", least)
		})
	}
}

// The sums are from testdata/digests.py. The ranges leave out only unassigned, private and the newest Chinese characters.
func TestNamedModelsCutEveryCharacterAsTheLibraryDoes(t *testing.T) {
	for name, want := range map[string]uint32{"english": 0x1b1bda5d, "multilingual": 0x28dec066} {
		t.Run(name, func(t *testing.T) {
			e, sum := named(t, name), crc32.NewIEEE()
			for _, span := range [][2]rune{{0, 0xd800}, {0xe000, 0x32400}, {0xe0000, 0xe0200}, {0xf0000, 0xf0001}, {0x10ffff, 0x110000}} {
				for r := span[0]; r < span[1]; r++ {
					_ = binary.Write(sum, binary.LittleEndian, e.tokenizer.IDs(fmt.Sprintf("a%cb ²%[1]c %[1]c\u0301", r)))
				}
			}
			if got := sum.Sum32(); got != want {
				t.Errorf("got %#x, want %#x", got, want)
			}
		})
	}
}
