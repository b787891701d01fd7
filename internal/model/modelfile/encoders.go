package modelfile

import (
	"fmt"
	"math"
	"slices"

	"github.com/doccls/doccls/internal/base/wire"
	"github.com/doccls/doccls/internal/kernel/embedding"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/model"
)

// encodersVersion is that of the section ENCO, which a model has if its kernel has an encoder.
const encodersVersion = 1

func hasEncoders(r *model.Model) bool { return len(r.Encoders) > 0 }

func writeEncoders(w *wire.Writer, r *model.Model) {
	w.Int(encodersVersion)
	w.Int(len(r.Encoders))
	for _, e := range r.Encoders {
		w.Text(e.Name)
		w.Text(e.Revision)
		w.Text(e.Checksum)
		w.Int(e.Dimensions)
	}
}

func readEncoders(in *wire.Reader, r *model.Model) error {
	if version := in.Uint(); version != encodersVersion && in.Err() == nil {
		return fmt.Errorf("the model's encoders have version %d, which this release does not have: %w", version, ErrNewer)
	}
	for n := in.Count(); len(r.Encoders) < n && in.Err() == nil; {
		e := embedding.Identity{Name: in.Text(), Revision: in.Text(), Checksum: in.Text(), Dimensions: in.Int(math.MaxInt32)}
		in.Check(e.Checksum != "")
		r.Encoders, r.Sizes.Embedded = append(r.Encoders, e), max(r.Sizes.Embedded, e.Dimensions)
	}
	return nil
}

// checkEncoders refuses a model that would take whatever weights bear a name.
func checkEncoders(r *model.Model) error {
	for _, leaf := range expr.Embeddings(r.Kernel) {
		if !slices.ContainsFunc(r.Encoders, func(e embedding.Identity) bool { return e.Name == leaf.Encoder }) {
			return fmt.Errorf("%w: it does not say which weights %v has", ErrDamaged, leaf.Embed)
		}
	}
	return nil
}
