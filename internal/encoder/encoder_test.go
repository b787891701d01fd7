package encoder

import (
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
)

func TestVectorsEqualThoseOfPlainBERT(t *testing.T) {
	w, texts := tinyWeights(), tinyTexts()[:18]
	for config, pool := range map[string]func(column []float64) float64{
		`{"pooling_mode_mean_tokens": true}`: func(c []float64) float64 { return dot(c, slices.Repeat([]float64{1}, len(c))) },
		`{"pooling_mode_cls_token": true}`:   func(c []float64) float64 { return c[0] },
		`{"pooling_mode": "max"}`:            slices.Max[[]float64],
	} {
		e := mustOpen(t, Identity{Name: tinyFiles(t).with(poolingFile, "", config).folder(t)})
		for i, got := range mustEncode(t, e, 2, texts...) {
			states, want := w.forward(e.tokenizer.IDs(texts[i])), make([]float64, e.Dimensions())
			for j := range want {
				var column []float64
				for _, row := range states {
					column = append(column, row[j])
				}
				want[j] = pool(column)
			}
			for j := range want {
				if want := want[j] / math.Sqrt(dot(want, want)); !(math.Abs(float64(got[j])-want) < 2e-4) {
					t.Fatalf("%s, %q, at %d: got %v, want %v", config, texts[i], j, got[j], want)
				}
			}
		}
	}
}

func TestAVectorDependsOnItsTextAlone(t *testing.T) {
	e, texts := mustOpen(t, Identity{Name: tinyFiles(t).folder(t)}), tinyTexts()
	var want [][]float32
	for _, text := range texts {
		want = append(want, mustEncode(t, e, 1, text)...)
	}
	var wg sync.WaitGroup
	for threads := range 6 {
		wg.Go(func() {
			from, last := 5*threads, 0
			got, err := e.Encode(t.Context(), texts[from:], threads, func(done int) {
				if done <= last {
					t.Errorf("progress went from %d to %d", last, done)
				}
				last = done
			})
			if err != nil || !reflect.DeepEqual(got, want[from:]) || last != len(got) {
				t.Errorf("%d threads: other vectors, or progress ended at %d: %v", threads, last, err)
			}
		})
	}
	wg.Wait()
}

// Models store the checksum, so it must never change. The bits are held so that
// each processor, and the plain twins, must give the same.
func TestTheChecksumAndTheBitsAreTheSameEverywhere(t *testing.T) {
	e := mustOpen(t, Identity{Name: tinyFiles(t).folder(t)})
	bits, _ := binary.Append(nil, binary.LittleEndian, slices.Concat(mustEncode(t, e, 0, tinyTexts()...)...))
	if id, sum := e.Identity(), crc32.ChecksumIEEE(bits); id.Checksum != "1-20ceff8ce1019c98b98067643f1b416f" || id.Revision != "" || sum != 0x3232876d {
		t.Errorf("got %+v and %#x", id, sum)
	}
}

func TestOtherWaysToSaveAModelGiveTheSameVectors(t *testing.T) {
	f, texts := tinyFiles(t), tinyTexts()
	want := mustEncode(t, mustOpen(t, Identity{Name: f.folder(t)}), 0, texts...)
	for name, other := range map[string]files{
		"F16":          f.with(weightsFile, "", tinyWeights().safetensors("F16", "")),
		"BF16, prefix": f.with(weightsFile, "", tinyWeights().safetensors("BF16", "bert.")),
		"lower case":   f.with(tokenizerFile, `"lowercase": true`, `"lowercase": false`).with(sentenceFile, "{", `{"do_lower_case": true, `),
		"newer layout": f.with(sentenceFile, "", `{}`).with(tokenizerConfigFile, "", `{"model_max_length": 120}`).
			with(poolingFile, "", `{"pooling_mode": ["mean"]}`).with(modulesFile, "models.Pooling", "sentence_transformer.modules.pooling.Pooling"),
	} {
		e := mustOpen(t, Identity{Name: other.folder(t)})
		if got := mustEncode(t, e, 0, strings.Split(strings.ToUpper(strings.Join(texts, "\n")), "\n")...); !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives other vectors", name)
		}
	}
}

func TestThePositionsBoundTheTokens(t *testing.T) {
	f := tinyFiles(t)
	for want, other := range map[int][]files{
		tinyMost:      {f},
		tinyPositions: {f.with(sentenceFile, "120", "999"), f.with(sentenceFile, "120", "null").with(tokenizerConfigFile, "", `{"model_max_length": 1e30}`)},
	} {
		for _, f := range other {
			e, text := mustOpen(t, Identity{Name: f.folder(t)}), strings.Repeat("a ", 999)
			if got := len(e.tokenizer.IDs(text)); got != want || len(mustEncode(t, e, 1, text)) != 1 {
				t.Errorf("got %d tokens, want %d", got, want)
			}
		}
	}
}

func TestWhatIsUnsupportedOrDamagedIsRefusedByName(t *testing.T) {
	f, infinite := tinyFiles(t), tinyWeights()
	infinite["encoder.layer.1.attention.self.key.weight"][2][3] = math.NaN()
	const choose, recopy = "choose another encoder", "give a whole copy"
	for _, c := range []struct{ file, old, new, says, advice string }{
		{configFile, `"bert"`, `"mpnet"`, `architecture "mpnet"`, choose},
		{configFile, `"gelu"`, `"relu"`, `activation "relu"`, choose},
		{configFile, `{`, `{"position_embedding_type": "relative_key", `, `"relative_key"`, choose},
		{configFile, `{`, `{"is_decoder": true, `, `decoder`, choose},
		{modulesFile, `]`, `, {"path": "2_Dense", "type": "sentence_transformers.models.Dense"}]`, `models.Dense`, choose},
		{modulesFile, "", `[]`, `pooling "none"`, choose},
		{poolingFile, `false`, `true`, `pooling "cls and mean"`, choose},
		{poolingFile, `mean_tokens`, `lasttoken`, `pooling "lasttoken"`, choose},
		{tokenizerFile, `"WordPiece"`, `"BPE"`, `"BPE"`, choose},
		{weightsFile, `"F32"`, `"I32"`, `"I32"`, choose},

		{configFile, `}`, ``, `damaged`, recopy},
		{configFile, `"num_attention_heads": 3`, `"num_attention_heads": 0`, `damaged`, recopy},
		{tokenizerFile, `"my": 27`, `"my": 28`, `29 tokens`, recopy},
		{weightsFile, "", "", `header is damaged`, recopy},
		{weightsFile, "", "version https://git-lfs.example/spec/v1\n", `not a safetensors file`, recopy},
		{weightsFile, `{"emb`, `["emb`, `header is damaged`, recopy},
		{weightsFile, `[0,84]`, `[0,80]`, `do not fit its shape`, recopy},
		{weightsFile, `[28,21]`, `[21,28]`, `has the shape`, recopy},
		{weightsFile, `1.output.dense.bias`, `1.output.dense.bios`, `lacks the tensor`, recopy},
		{weightsFile, "", f[weightsFile][:len(f[weightsFile])-1], `cut short`, recopy},
		{weightsFile, "", infinite.safetensors("F32", ""), `not finite`, recopy},
	} {
		_, err := Open(t.Context(), Identity{Name: f.with(c.file, c.old, c.new).folder(t)}, Options{})
		wantError(t, err, filepath.FromSlash(c.file)+": ", c.says, c.advice)
	}
}

func TestOtherFilesThanTheChecksumsAreRefused(t *testing.T) {
	f := tinyFiles(t)
	want := mustOpen(t, Identity{Name: f.folder(t)}).Identity()
	want.Name = f.folder(t)
	if got := mustOpen(t, want).Identity(); got != want {
		t.Errorf("a copy is %+v, want %+v", got, want)
	}
	for name, content := range f {
		want.Name = f.with(name, "", content+" ").folder(t)
		_, err := Open(t.Context(), want, Options{})
		wantError(t, err, "altered", "put back")
	}
	want.Name = f.with(weightsFile, "\x00\x00\x00\x3f", "\x01\x00\x00\x3f").folder(t)
	_, err := Open(t.Context(), want, Options{})
	wantError(t, err, "altered", "put back")
}

func TestWeightsThatChangeWhileInUseGiveAnError(t *testing.T) {
	f := tinyFiles(t)
	for _, content := range []string{"", strings.ReplaceAll(f[weightsFile], "\x3e", "\x3d")} {
		dir := f.folder(t)
		e := mustOpen(t, Identity{Name: dir})
		write(t, filepath.Join(dir, weightsFile), content)
		_, err := e.Encode(t.Context(), []string{"my card"}, 1, nil)
		wantError(t, err, "changed while it was in use")
	}
}

func TestAnEmbeddingThatIsNotFiniteGivesAnError(t *testing.T) {
	w := tinyWeights()
	w["embeddings.word_embeddings.weight"][4][0] = math.Inf(1)
	e := mustOpen(t, Identity{Name: tinyFiles(t).with(weightsFile, "", w.safetensors("F32", "")).folder(t)})
	_, err := e.Encode(t.Context(), []string{"a"}, 1, nil)
	wantError(t, err, "not finite")
}

func TestAMissingFileIsNamed(t *testing.T) {
	f := tinyFiles(t)
	for name := range f {
		dir := f.folder(t)
		if err := os.Remove(filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
		_, err := Open(t.Context(), Identity{Name: dir}, Options{})
		wantError(t, err, filepath.Join(dir, name), "give a whole copy")
	}
}

func TestEncodingEndsWithItsContext(t *testing.T) {
	e := mustOpen(t, Identity{Name: tinyFiles(t).folder(t)})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	calls := 0
	if _, err := e.Encode(ctx, tinyTexts(), 1, func(int) { calls++; cancel() }); !errors.Is(err, context.Canceled) || calls != 1 {
		t.Errorf("got %v after %d batches", err, calls)
	}
}
