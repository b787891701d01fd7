package encoder

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The tiny model's sizes are no multiples of a vector's lanes.
const tinyHidden, tinyHeads, tinyInner, tinyLayers, tinyWords, tinyPositions, tinyMost = 21, 3, 43, 2, 28, 130, 120

// weights holds each tensor's rows. A vector has one.
type weights map[string][][]float64

// tinyWeights are multiples of 1/128 below 2, which every type of weight holds exactly.
func tinyWeights() weights {
	w, rng := weights{}, rand.New(rand.NewPCG(1, 2))
	add := func(name string, rows, cols int, mean float64) {
		for range rows {
			row := make([]float64, cols)
			for j := range row {
				row[j] = mean + float64(rng.IntN(129)-64)/128
			}
			w[name] = append(w[name], row)
		}
	}
	linear := func(name string, outputs, inputs int) {
		add(name+".weight", outputs, inputs, 0)
		add(name+".bias", 1, outputs, 0)
	}
	norm := func(name string) { add(name+".weight", 1, tinyHidden, 1); add(name+".bias", 1, tinyHidden, 0) }
	add("embeddings.word_embeddings.weight", tinyWords, tinyHidden, 0)
	add("embeddings.position_embeddings.weight", tinyPositions, tinyHidden, 0)
	add("embeddings.token_type_embeddings.weight", 2, tinyHidden, 0)
	norm("embeddings.LayerNorm")
	for i := range tinyLayers {
		prefix := fmt.Sprintf("encoder.layer.%d.", i)
		for _, name := range []string{"self.query", "self.key", "self.value", "output.dense"} {
			linear(prefix+"attention."+name, tinyHidden, tinyHidden)
		}
		norm(prefix + "attention.output.LayerNorm")
		linear(prefix+"intermediate.dense", tinyInner, tinyHidden)
		linear(prefix+"output.dense", tinyHidden, tinyInner)
		norm(prefix + "output.LayerNorm")
	}
	return w
}

func (w weights) safetensors(dtype, prefix string) string {
	header, data := tensors{}, []byte(nil)
	for _, name := range slices.Sorted(maps.Keys(w)) {
		start := len(data)
		for _, value := range slices.Concat(w[name]...) {
			bits := math.Float32bits(float32(value))
			switch dtype {
			case "BF16":
				data = binary.LittleEndian.AppendUint16(data, uint16(bits>>16))
			case "F16":
				data = binary.LittleEndian.AppendUint16(data, uint16(bits>>31<<15|(max(bits>>23&0xff, 112)-112)<<10|bits>>13&0x3ff))
			default:
				data = binary.LittleEndian.AppendUint32(data, bits)
			}
		}
		shape := []int{len(w[name]), len(w[name][0])}
		if shape[0] == 1 {
			shape = shape[1:]
		}
		header[prefix+name] = tensor{Type: dtype, Shape: shape, Offsets: [2]int64{int64(start), int64(len(data))}}
	}
	text, _ := json.Marshal(header)
	return string(slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text, data))
}

// forward is BERT as its paper has it, in float64.
func (w weights) forward(ids []int32) (x [][]float64) {
	linear := func(name string, x []float64) []float64 {
		y := slices.Clone(w[name+".bias"][0])
		for i, row := range w[name+".weight"] {
			y[i] += dot(row, x)
		}
		return y
	}
	addAndNorm := func(name string, terms ...[]float64) []float64 {
		y, mean, variance := make([]float64, tinyHidden), 0.0, 0.0
		for _, term := range terms {
			for j, value := range term {
				y[j], mean = y[j]+value, mean+value/tinyHidden
			}
		}
		for _, value := range y {
			variance += (value - mean) * (value - mean) / tinyHidden
		}
		for j, value := range y {
			y[j] = (value-mean)/math.Sqrt(variance+0.01)*w[name+".weight"][0][j] + w[name+".bias"][0][j]
		}
		return y
	}
	for i, id := range ids {
		x = append(x, addAndNorm("embeddings.LayerNorm", w["embeddings.word_embeddings.weight"][id],
			w["embeddings.position_embeddings.weight"][i], w["embeddings.token_type_embeddings.weight"][0]))
	}
	const size = tinyHidden / tinyHeads
	for layer := range tinyLayers {
		prefix := fmt.Sprintf("encoder.layer.%d.", layer)
		var k, v [][]float64
		for _, row := range x {
			k, v = append(k, linear(prefix+"attention.self.key", row)), append(v, linear(prefix+"attention.self.value", row))
		}
		for i, row := range x {
			q, context := linear(prefix+"attention.self.query", row), make([]float64, tinyHidden)
			for c := range context {
				head, total := c/size*size, 0.0
				for j := range x {
					weight := math.Exp(dot(q[head:head+size], k[j][head:]) / math.Sqrt(size))
					context[c], total = context[c]+weight*v[j][c], total+weight
				}
				context[c] /= total
			}
			row = addAndNorm(prefix+"attention.output.LayerNorm", row, linear(prefix+"attention.output.dense", context))
			inner := linear(prefix+"intermediate.dense", row)
			for j, value := range inner {
				inner[j] = value * (1 + math.Erf(value/math.Sqrt2)) / 2
			}
			x[i] = addAndNorm(prefix+"output.LayerNorm", row, linear(prefix+"output.dense", inner))
		}
	}
	return x
}

func dot[X, Y float32 | float64](x []X, y []Y) (sum float64) {
	for i := range x {
		sum += float64(x[i]) * float64(y[i])
	}
	return sum
}

// files holds a model's files by name.
type files map[string]string

func tinyFiles(t *testing.T) files {
	t.Helper()
	definition, err := os.ReadFile("tokenizer/testdata/wordpiece.json")
	if err != nil {
		t.Fatal(err)
	}
	return files{
		configFile: fmt.Sprintf(`{"model_type": "bert", "hidden_act": "gelu", "hidden_size": %d, "num_attention_heads": %d, "intermediate_size": %d,
			"num_hidden_layers": %d, "vocab_size": %d, "max_position_embeddings": %d, "layer_norm_eps": 0.01}`,
			tinyHidden, tinyHeads, tinyInner, tinyLayers, tinyWords, tinyPositions),
		modulesFile:   `[{"path": "", "type": "sentence_transformers.models.Transformer"}, {"path": "1_Pooling", "type": "sentence_transformers.models.Pooling"}]`,
		poolingFile:   `{"pooling_mode_cls_token": false, "pooling_mode_mean_tokens": true}`,
		sentenceFile:  fmt.Sprintf(`{"max_seq_length": %d}`, tinyMost),
		tokenizerFile: string(definition),
		weightsFile:   tinyWeights().safetensors("F32", ""),
	}
}

// with returns a copy in which a file's first old is replaced, or all of the file if old is empty.
func (f files) with(name, old, content string) files {
	f = maps.Clone(f)
	if old != "" {
		content = strings.Replace(f[name], old, content, 1)
	}
	f[name] = content
	return f
}

// folder writes the files to a new folder.
func (f files) folder(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range f {
		write(t, filepath.Join(dir, name), content)
	}
	return dir
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func mustOpen(t testing.TB, want Identity) *Encoder {
	t.Helper()
	e, err := Open(t.Context(), want, Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = e.bert.words.file.Close() }) // Windows removes no open file.
	return e
}

func mustEncode(t testing.TB, e *Encoder, threads int, texts ...string) [][]float32 {
	t.Helper()
	vectors, err := e.Encode(t.Context(), texts, threads, nil)
	if err != nil {
		t.Fatal(err)
	}
	return vectors
}

// tinyTexts range from empty to longer than the most tokens.
func tinyTexts() (texts []string) {
	words, rng := strings.Fields("a b c abc abbc , $ 中 card refunds my what"), rand.New(rand.NewPCG(3, 4))
	for i := range 60 {
		var text string
		for range rng.IntN(1 << (i % 9)) {
			text += words[rng.IntN(len(words))] + " "
		}
		texts = append(texts, text)
	}
	return texts
}

// wantError demands an error that says all the parts.
func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v, want it to say %q", err, part)
		}
	}
}
