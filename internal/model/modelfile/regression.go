package modelfile

import (
	"fmt"
	"math"

	"github.com/doccls/doccls/internal/base/wire"
	"github.com/doccls/doccls/internal/model"
)

// regressionVersion is that of the section REGR, which only a regression has.
const regressionVersion = 1

func isRegression(r *model.Model) bool {
	_, is := r.Head.(*model.Regression)
	return is
}

func writeRegression(w *wire.Writer, r *model.Model) {
	g := r.Head.(*model.Regression)
	held := g.HeldOut
	w.Int(regressionVersion)
	w.Int(held.Documents)
	for _, x := range []float64{g.Mean, g.Deviation, g.Radius, held.RMSE, held.MAE, held.Pearson, held.Spearman} {
		w.Float(x)
	}
}

func readRegression(in *wire.Reader, r *model.Model) error {
	version := in.Uint()
	if version != regressionVersion && in.Err() == nil {
		return fmt.Errorf("the model's regression has version %d, which this release does not have: %w", version, ErrNewer)
	}
	g := &model.Regression{Target: r.Schema.Target}
	held := &g.HeldOut
	held.Documents = in.Int(math.MaxInt)
	for _, x := range []*float64{&g.Mean, &g.Deviation, &g.Radius, &held.RMSE, &held.MAE, &held.Pearson, &held.Spearman} {
		*x = in.Float()
	}
	in.Check(g.Deviation > 0 && g.Radius >= 0)
	r.Head = g
	return nil
}
