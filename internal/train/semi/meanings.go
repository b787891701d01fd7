package semi

import (
	"context"
	"math"

	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/train"
	"github.com/doccls/doccls/internal/train/plan"
)

// meanings are the documents' vectors under an encoder, and their share in the
// cosine of two documents. N-grams have the rest. The zero value is no encoder.
type meanings struct {
	dense
	share float64
}

// meaningsOf returns the documents' meanings under an encoder, which may be "". It has none
// if the encoder does not help with the labelled documents, as with authors or close languages.
func (s *study) meaningsOf(ctx context.Context, docs []document.Document, encoder string, job train.Job) (meanings, error) {
	if encoder == "" {
		return meanings{}, nil
	}
	threads, progress := s.plain.Settings.Threads, job.Stage("encoding")
	recipe := plan.Recipe{Embed: encoder, Schema: job.Schema, Seed: job.Seed, Threads: threads}
	encoders := recipe.Encoders()
	if err := s.labelled.Embed(ctx, encoders, progress); err != nil {
		return meanings{}, err
	}
	mixed, err := s.labelled.Choose(ctx, recipe, s.labelled.All())
	if err != nil || mixed.Vectors == 0 {
		return meanings{}, err
	}
	copy(docs, s.labelled.Documents()) // They have their embeddings now.
	identities, err := encoders.Identities(ctx)
	if err == nil {
		err = encoders.Attach(ctx, docs, threads, progress)
	}
	if err != nil {
		return meanings{}, err
	}
	// A pile teaches n-grams much of what an encoder knows, so its share is less than with the labels alone.
	m := meanings{newDense(len(docs), identities[0].Dimensions), min(mixed.Vectors*mixed.Vectors, 0.9)}
	for i := range docs {
		if e := document.FindEmbedding(&docs[i], encoder, docs[i].Text); e != nil {
			m.set(i, e.Vector)
		}
	}
	centre(m.dense) // What all texts have in common would otherwise be most of each cosine.
	m.normalise()
	return m, nil
}

// beside joins the meanings to unit vectors of n-grams, so that a cosine is a mix of their two.
func (m meanings) beside(points dense) dense {
	both := newDense(points.rows, points.columns+m.columns)
	both.each(func(i int, row []float32) {
		first, second := row[:points.columns], row[points.columns:]
		points.get(i, first)
		m.get(i, second)
		scale(first, math.Sqrt(1-m.share))
		scale(second, math.Sqrt(m.share))
	})
	return both
}
