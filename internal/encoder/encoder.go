package encoder

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/encoder/matrix"
	"github.com/doccls/doccls/internal/encoder/tokenizer"
)

// An Identity names an encoder and tells it from all others.
type Identity struct {
	Name     string // as the user gave it: "english", "multilingual", a folder, or OWNER/NAME on the hub
	Revision string // the hub's commit, or "" for a folder
	Checksum string // of every file that shapes the vectors
}

// Options hear of a download. Either may be nil.
type Options struct {
	Notify   func(message string)    // what is about to be downloaded, and how large it is
	Progress func(done, total int64) // in bytes
}

// An Encoder is safe for concurrent use. It keeps the file of its weights open
// until it is garbage.
type Encoder struct {
	identity  Identity
	config    config
	tokenizer *tokenizer.Tokenizer
	bert      *bert
	spaces    sync.Pool // of *workspace
}

// Open loads the encoder that want names, and first downloads what the cache
// lacks. A revision and a checksum are demanded where they are not empty. A
// checksum with no revision was a folder's, so the hub is not asked for that name.
func Open(ctx context.Context, want Identity, opts Options) (*Encoder, error) {
	e, err := open(ctx, want, opts)
	if err != nil {
		return nil, fmt.Errorf("encoder %q: %w", want.Name, err)
	}
	return e, nil
}

// Identity returns what makes [Open] give this encoder and no other.
func (e *Encoder) Identity() Identity { return e.identity }

// Dimensions returns the length of a vector.
func (e *Encoder) Dimensions() int { return e.config.Hidden }

// batchTokens is about how many tokens pass through the layers together: enough
// to pay for fetching the weights, and few enough to stay in a core's cache.
const batchTokens = 192

// Encode returns the texts' unit vectors, using all cores if threads is not
// positive. Only the start of a long text counts. Unless progress is nil, it is
// called with the number of texts done, one call at a time.
func (e *Encoder) Encode(ctx context.Context, texts []string, threads int, progress func(done int)) ([][]float32, error) {
	var (
		vectors = make([][]float32, len(texts))
		bounds  = e.batches(texts, parallel.Threads(threads))
		mu      sync.Mutex
		done    int
	)
	err := parallel.For(ctx, parallel.Threads(threads), len(bounds)-1, func(_, batch int) error {
		from, to := bounds[batch], bounds[batch+1]
		if err := e.encode(vectors[from:to], texts[from:to]); err != nil {
			return fmt.Errorf("encoder %q: %w", e.identity.Name, err)
		}
		if progress != nil {
			mu.Lock()
			defer mu.Unlock()
			done += to - from
			progress(done)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return vectors, nil
}

// batches returns where each batch begins, and the last ends. It guesses a text's tokens from its bytes.
func (e *Encoder) batches(texts []string, threads int) []int {
	guess := func(text string) int { return min(3+len(text)/4, e.config.mostTokens) }
	total := 0
	for _, text := range texts {
		total += guess(text)
	}
	bounds, tokens := []int{0}, 0
	for i, text := range texts {
		if tokens += guess(text); tokens >= min(batchTokens, total/threads) || i == len(texts)-1 {
			bounds, tokens = append(bounds, i+1), 0
		}
	}
	return bounds
}

// encode fills in the vectors of one batch.
func (e *Encoder) encode(vectors [][]float32, texts []string) error {
	w, ok := e.spaces.Get().(*workspace)
	if !ok {
		w = new(workspace)
	}
	defer e.spaces.Put(w)
	w.ids, w.bounds = w.ids[:0], append(w.bounds[:0], 0)
	for _, text := range texts {
		w.ids = append(w.ids, e.tokenizer.IDs(text)...)
		w.bounds = append(w.bounds, len(w.ids))
	}
	if err := e.bert.forward(w); err != nil {
		return err
	}
	for i := range texts {
		vectors[i] = e.config.pooling.pool(w.x.Slice(w.bounds[i], w.bounds[i+1]))
		if !normalize(vectors[i]) {
			return errors.New("its weights give a vector that is zero or not finite; use another copy of the model")
		}
	}
	return nil
}

// A pooling makes one vector of the tokens' vectors.
type pooling string

const (
	poolMean pooling = "mean"
	poolCLS  pooling = "cls"
	poolMax  pooling = "max"
)

// pool leaves the vector's length open.
func (p pooling) pool(tokens *matrix.Matrix) []float32 {
	vector := append([]float32(nil), tokens.Row(0)...)
	for i := 1; i < tokens.Rows() && p != poolCLS; i++ {
		isMax := p == poolMax
		for j, value := range tokens.Row(i) {
			if isMax {
				vector[j] = max(vector[j], value)
			} else {
				vector[j] += value
			}
		}
	}
	return vector
}

// normalize gives a vector length 1, and reports whether it could.
func normalize(vector []float32) bool {
	var squares float64
	for _, value := range vector {
		squares += float64(value) * float64(value)
	}
	length := math.Sqrt(squares)
	for i, value := range vector {
		vector[i] = float32(float64(value) / length)
	}
	return length > 0 && !math.IsInf(length, 0)
}
