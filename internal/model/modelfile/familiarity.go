package modelfile

import (
	"math"

	"github.com/doccls/doccls/internal/base/wire"
	"github.com/doccls/doccls/internal/kernel/copies"
	"github.com/doccls/doccls/internal/model"
)

// The versions of the sections FAMI and SEEN. Both are optional, so a later
// version is passed over.
const familiarityVersion, sketchVersion = 1, 1

func hasFamiliarity(r *model.Model) bool { return r.Familiarity != nil }

func writeFamiliarity(w *wire.Writer, r *model.Model) {
	f := r.Familiarity
	w.Int(familiarityVersion)
	for _, x := range append([]float64{f.ScoreWeight, f.KnownWeight, f.Expected}, f.Floors...) {
		w.Float(x)
	}
}

func readFamiliarity(in *wire.Reader, r *model.Model) error {
	if in.Uint() != familiarityVersion {
		return nil
	}
	f := &model.Familiarity{ScoreWeight: in.Float(), KnownWeight: in.Float(), Expected: in.Float()}
	for range max(1, len(classesOf(r).Labels)) {
		f.Floors = append(f.Floors, in.Float())
	}
	in.Check(0 <= f.Expected && f.Expected <= 1 && math.Abs(f.ScoreWeight)+math.Abs(f.KnownWeight) < 1e100)
	r.Familiarity = f
	return nil
}

func hasSketch(r *model.Model) bool { return len(r.Trained.Prints) > 0 }

func writeSketch(w *wire.Writer, r *model.Model) {
	w.Int(sketchVersion)
	w.Bool(r.Trained.Partial)
	wire.Put(w, r.Trained.Prints)
}

func readSketch(in *wire.Reader, r *model.Model) error {
	if in.Uint() == sketchVersion {
		r.Trained = copies.Sketch{Partial: in.Bool(), Prints: wire.Get[uint32](in)}
	}
	return nil
}
