package encoder

import (
	"context"
	"fmt"

	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/encoder/matrix"
)

// loadBERT reads the tensors by the names that the transformers library gives them.
func loadBERT(ctx context.Context, file *checkedFile, c config) (*bert, error) {
	all, err := readTensors(file)
	if err != nil {
		return nil, err
	}
	if c.Layers > len(all) {
		return nil, fmt.Errorf("it has too few tensors for the %d layers in %s", c.Layers, configFile)
	}
	b := &bert{hidden: c.Hidden, heads: c.Heads, layers: make([]layer, c.Layers)}
	loaders := make([]loader, parallel.Threads(0))
	for i := range loaders {
		loaders[i] = loader{tensors: all, config: c}
	}
	if loaders[0].embeddings(b); loaders[0].err != nil {
		return nil, loaders[0].err
	}
	return b, parallel.For(ctx, len(loaders), c.Layers, func(worker, i int) error {
		loaders[worker].layer(&b.layers[i], fmt.Sprintf("encoder.layer.%d.", i))
		return loaders[worker].err
	})
}

// A loader does nothing after its first error.
type loader struct {
	tensors
	config
	err          error
	weight, bias matrix.Matrix
	bytes        []byte
}

func (l *loader) embeddings(b *bert) {
	if b.words, l.err = l.find("embeddings.word_embeddings.weight", l.Vocabulary, l.Hidden); l.err != nil {
		return
	}
	l.read(&b.positions, "embeddings.position_embeddings.weight", l.Positions, l.Hidden)
	l.read(&l.weight, "embeddings.token_type_embeddings.weight", l.TokenTypes, l.Hidden)
	l.norm(&b.norm, "embeddings.LayerNorm")
	for i := 0; l.err == nil && i < l.Positions; i++ {
		for j, value := range l.weight.Row(0) {
			b.positions.Row(i)[j] += value
		}
	}
}

func (l *loader) layer(to *layer, prefix string) {
	l.linear(&to.query, prefix+"attention.self.query", l.Hidden, l.Hidden)
	l.linear(&to.key, prefix+"attention.self.key", l.Hidden, l.Hidden)
	l.linear(&to.value, prefix+"attention.self.value", l.Hidden, l.Hidden)
	l.linear(&to.attentionOutput, prefix+"attention.output.dense", l.Hidden, l.Hidden)
	l.norm(&to.attentionNorm, prefix+"attention.output.LayerNorm")
	l.linear(&to.intermediate, prefix+"intermediate.dense", l.Intermediate, l.Hidden)
	l.linear(&to.output, prefix+"output.dense", l.Hidden, l.Intermediate)
	l.norm(&to.outputNorm, prefix+"output.LayerNorm")
}

func (l *loader) linear(to *matrix.Right, name string, outputs, inputs int) {
	l.read(&l.weight, name+".weight", outputs, inputs)
	l.read(&l.bias, name+".bias", outputs)
	if l.err != nil {
		return
	}
	if to.Set(&l.weight, l.bias.Row(0)); !to.Finite() {
		l.err = fmt.Errorf("%s has a weight that is not finite", name)
	}
}

func (l *loader) norm(to *matrix.Norm, name string) {
	l.read(&to.Gain, name+".weight", l.Hidden)
	l.read(&to.Bias, name+".bias", l.Hidden)
	to.Epsilon = l.Epsilon
}

// read makes m a whole tensor. A vector becomes one row.
func (l *loader) read(m *matrix.Matrix, name string, shape ...int) {
	var t tensor
	if l.err == nil {
		t, l.err = l.find(name, shape...)
	}
	if l.err == nil {
		m.Reshape(t.size())
		l.err = t.read(m, 0, &l.bytes)
	}
}
