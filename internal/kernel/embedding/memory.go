package embedding

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/doccls/doccls/internal/document"
)

// Batch is how many texts a [Memory] encodes at a time, and so the most work that cancelling loses.
const Batch = 64

// A Memory keeps the vectors of one encoder, for a job that trains again and again on
// the same texts. It is safe for concurrent use.
type Memory struct {
	encoder *Encoder
	// turn is held while encoding, so that two callers do not encode one text.
	turn    sync.Mutex
	mu      sync.RWMutex
	vectors map[string][]float32
}

type memoryKey struct{}

// NewMemory opens an encoder.
func NewMemory(ctx context.Context, name string) (*Memory, error) {
	encoder, err := Open(ctx, Identity{Name: name})
	if err != nil {
		return nil, err
	}
	return &Memory{encoder: encoder, vectors: map[string][]float32{}}, nil
}

// In returns a context under which the encoder goes through m, which may be nil.
func (m *Memory) In(ctx context.Context) context.Context {
	if m == nil {
		return ctx
	}
	return context.WithValue(ctx, memoryKey{}, m)
}

// remembering returns the encoder as it is under ctx.
func (e *Encoder) remembering(ctx context.Context) *Encoder {
	if m, ok := ctx.Value(memoryKey{}).(*Memory); ok && m.encoder == e {
		return &Encoder{e.Identity, m.Encode}
	}
	return e
}

// Recall never waits for the encoder. The Vector is nil if the text is yet to be encoded.
func (m *Memory) Recall(text string) document.Embedding {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return document.Embedding{Encoder: m.encoder.Name, Checksum: m.encoder.Checksum, Text: text, Vector: m.vectors[text]}
}

// Lacks reports whether a text is yet to be encoded. A blank one never is.
func (m *Memory) Lacks(text string) bool {
	return strings.TrimSpace(text) != "" && m.Recall(text).Vector == nil
}

// Encode is that of the encoder, which sees only the texts that it has not seen.
func (m *Memory) Encode(ctx context.Context, texts []string, threads int, progress func(done int)) ([][]float32, error) {
	vectors := make([][]float32, 0, len(texts))
	for batch := range slices.Chunk(texts, Batch) {
		if slices.ContainsFunc(batch, m.Lacks) {
			if err := m.learn(ctx, batch, threads); err != nil {
				return nil, err
			}
		}
		for _, text := range batch {
			vectors = append(vectors, m.Recall(text).Vector)
		}
		if progress != nil {
			progress(len(vectors))
		}
	}
	return vectors, nil
}

func (m *Memory) learn(ctx context.Context, texts []string, threads int) error {
	m.turn.Lock()
	defer m.turn.Unlock()
	texts = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(texts))), func(text string) bool { return !m.Lacks(text) })
	vectors, err := m.encoder.Encode(ctx, texts, threads, nil)
	if err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for i, text := range texts {
		m.vectors[text] = vectors[i]
	}
	return nil
}
