package encoder

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/dev/testenv"
)

// BenchmarkBesideONNXRuntime encodes a test split on all cores. Our time includes
// the opening, and the peer's does not. It takes minutes; run it with -benchtime 1x.
func BenchmarkBesideONNXRuntime(b *testing.B) {
	for _, split := range []string{"banking77/test.jsonl.gz", "c50/test.tar.gz"} {
		b.Run(filepath.Dir(split), func(b *testing.B) {
			path := testenv.Shared(b, "corpora/"+split)
			var texts []string
			for doc, err := range corpora.Open(path) {
				if err != nil {
					b.Fatal(err)
				}
				texts = append(texts, doc.Text)
			}
			var peer struct {
				Seconds float64 `json:"encode_s"`
			}
			out, err := exec.Command(testenv.Shared(b, "peers/embed"), filepath.Dir(path), "1").Output()
			if err != nil || json.Unmarshal(out, &peer) != nil {
				b.Fatalf("the peer printed %q: %v", out, err)
			}
			for b.Loop() {
				mustEncode(b, named(b, "english"), 0, texts...)
			}
			seconds := b.Elapsed().Seconds() / float64(b.N)
			b.ReportMetric(float64(len(texts))/seconds, "texts/s")
			b.ReportMetric(peer.Seconds/seconds, "×peer")
		})
	}
}

func BenchmarkOpen(b *testing.B) {
	for _, p := range pins() {
		b.Run(p.name, func(b *testing.B) {
			for b.Loop() {
				named(b, p.name)
			}
		})
	}
}

// BenchmarkOneText shows that no huge text costs much more than a page.
func BenchmarkOneText(b *testing.B) {
	huge := func(part string) string { return strings.Repeat(part, 60<<20/len(part)) }
	const sentence = "Please refund the fee on my card. "
	texts := [][2]string{
		{"sentence", sentence}, {"page", strings.Repeat(sentence, 100)},
		{"60MiB", huge(sentence)}, {"spaces", huge(" ")}, {"word", huge("refund")}, {"Chinese", huge("我的卡在哪里")},
	}
	for _, p := range pins() {
		e := named(b, p.name)
		for _, text := range texts {
			b.Run(p.name+"/"+text[0], func(b *testing.B) {
				for b.Loop() {
					mustEncode(b, e, 1, text[1])
				}
			})
		}
	}
}
