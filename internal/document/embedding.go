package document

import "slices"

// An Embedding is an encoder's vector for one of a document's texts. A document
// carries it from there on, so that no later stage encodes the text again.
type Embedding struct {
	// Encoder is the name by which a kernel calls it, and Checksum that of its weights.
	Encoder, Checksum string
	Text              string
	Vector            []float32
}

// Embeddings returns those that a document carries.
func Embeddings(d *Document) []Embedding { return d.embeddings }

// AddEmbedding gives a document one more. Its copies are not changed.
func AddEmbedding(d *Document, e Embedding) { d.embeddings = append(slices.Clip(d.embeddings), e) }

// FindEmbedding returns the latest that a document has of a text under an encoder, or nil.
func FindEmbedding(d *Document, encoder, text string) *Embedding {
	for i, e := range slices.Backward(d.embeddings) {
		if e.Encoder == encoder && e.Text == text {
			return &d.embeddings[i]
		}
	}
	return nil
}
