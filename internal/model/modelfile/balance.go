package modelfile

import (
	"fmt"

	"github.com/doccls/doccls/internal/base/wire"
	"github.com/doccls/doccls/internal/model"
)

// balanceVersion is that of the section BALA, which only a balanced model has.
const balanceVersion = 1

func isBalanced(r *model.Model) bool { return classesOf(r).Calibration.Balanced }

func writeBalance(w *wire.Writer, r *model.Model) {
	w.Int(balanceVersion)
	for _, offset := range classesOf(r).Calibration.Offsets {
		w.Float(offset)
	}
}

func readBalance(in *wire.Reader, r *model.Model) error {
	if version := in.Uint(); version != balanceVersion && in.Err() == nil {
		return fmt.Errorf("the model balances its classes by version %d, which this release does not have", version)
	}
	classes := classesOf(r)
	classes.Calibration.Balanced = true
	if classes.Multi {
		return nil
	}
	classes.Calibration.Offsets = make([]float64, len(classes.Labels))
	for c := range classes.Labels {
		classes.Calibration.Offsets[c] = in.Float()
	}
	return nil
}
