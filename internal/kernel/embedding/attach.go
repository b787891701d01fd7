package embedding

import (
	"context"
	"slices"
	"strings"

	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/feature"
	"github.com/doccls/doccls/internal/kernel/expr"
)

// A Set is the encoders of one kernel, with the fields that they read. It is empty
// for most kernels, and then costs nothing.
type Set struct {
	leaves []expr.Embedding
	pinned []Identity
}

// Of returns the encoders of a kernel. It opens none yet. pinned are the identities
// that a stored model demands.
func Of(kernel expr.Node, pinned ...Identity) Set { return Set{expr.Embeddings(kernel), pinned} }

// Empty reports whether the kernel has no encoder.
func (s Set) Empty() bool { return len(s.leaves) == 0 }

func (s Set) wanted(name string) Identity {
	if i := slices.IndexFunc(s.pinned, func(id Identity) bool { return id.Name == name }); i >= 0 {
		return s.pinned[i]
	}
	return Identity{Name: name}
}

// Identities opens the encoders, and returns the identity of each.
func (s Set) Identities(ctx context.Context) (all []Identity, err error) {
	for _, leaf := range s.leaves {
		e, err := Open(ctx, s.wanted(leaf.Encoder))
		if err != nil {
			return nil, err
		}
		if !slices.Contains(all, e.Identity) {
			all = append(all, e.Identity)
		}
	}
	return all, nil
}

// Attach gives each document the embeddings that it lacks, and encodes each distinct text once.
// Documents that lack none are only read. progress may be nil.
func (s Set) Attach(ctx context.Context, docs []document.Document, threads int, progress func(done, total int)) error {
	for _, leaf := range s.leaves {
		want := s.wanted(leaf.Encoder)
		var texts []string
		var lacking []int
		places := map[string]int{}
		for i := range docs {
			text := feature.Text(&docs[i], leaf.Field)
			e := document.FindEmbedding(&docs[i], leaf.Encoder, text)
			if e != nil && (want.Checksum == "" || e.Checksum == want.Checksum) || strings.TrimSpace(text) == "" {
				continue
			}
			lacking = append(lacking, i)
			if _, known := places[text]; !known {
				places[text], texts = len(texts), append(texts, text)
			}
		}
		if len(lacking) == 0 {
			continue
		}
		encoder, err := Open(ctx, want)
		if err != nil {
			return err
		}
		vectors, err := encoder.Encode(ctx, texts, threads, func(done int) {
			if progress != nil {
				progress(done, len(texts))
			}
		})
		if err != nil {
			return err
		}
		for _, i := range lacking {
			text := feature.Text(&docs[i], leaf.Field)
			document.AddEmbedding(&docs[i], document.Embedding{Encoder: leaf.Encoder, Checksum: encoder.Checksum, Text: text, Vector: vectors[places[text]]})
		}
	}
	return nil
}

// Attached returns one document with its embeddings.
func (s Set) Attached(ctx context.Context, doc document.Document) (document.Document, error) {
	if s.Empty() {
		return doc, nil
	}
	docs := []document.Document{doc}
	err := s.Attach(ctx, docs, 1, nil)
	return docs[0], err
}
