package bench

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/doccls/doccls/internal/base/output"
)

// String returns the figures, and then each as a multiple of doccls's.
func (c Comparison) String() string {
	others := append([]Result{c.OneThread}, c.Peers...)
	right := "accuracy"
	if c.Doccls.Multi {
		right = "precision at 1"
	}
	figures := output.NewTable(c.Corpus, right, "train s", "classify s", "train MiB", "classify MiB", "model MB")
	for _, r := range append([]Result{c.Doccls}, others...) {
		figures.Add(output.Text(r.Name), output.Float(r.Accuracy, 2), figure(r.Train, 3), figure(r.Classify, 3),
			figure(r.TrainMiB, 0), figure(r.ClassifyMiB, 0), figure(r.ModelMB, 1))
	}
	ratios := output.NewTable("against doccls", right, "train", "classify", "classify, 1 thread", "memory", "model")
	for _, r := range others {
		gain := r.Accuracy - c.Doccls.Accuracy
		ratios.Add(output.Text(r.Name), output.Number(gain, fmt.Sprintf("%+.2f", gain)),
			ratio(r.Train, c.Doccls.Train), ratio(r.Classify, c.Doccls.Classify), ratio(r.Classify, c.OneThread.Classify),
			ratio(r.TrainMiB, max(c.Doccls.TrainMiB, c.Doccls.ClassifyMiB)), ratio(r.ModelMB, c.Doccls.ModelMB))
	}
	return strings.Join([]string{figures.String(), ratios.String()}, "\n")
}

func figure(x float64, decimals int) output.Cell {
	if x == 0 {
		return output.Number(0, "-")
	}
	return output.Float(x, decimals)
}

func ratio(x, base float64) output.Cell {
	if x == 0 || base == 0 {
		return output.Number(0, "-")
	}
	return output.Number(x/base, strconv.FormatFloat(x/base, 'f', 2, 64)+"x")
}
