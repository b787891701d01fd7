package output

import (
	"math"
	"strconv"
)

// Amount words a number among others that differ by about scale, with the decimals
// that show three digits of that.
func Amount(x, scale float64) string {
	if !(scale > 1e-8) || math.Abs(x) >= 1e12 {
		return strconv.FormatFloat(x, 'g', 4, 64)
	}
	return strconv.FormatFloat(x, 'f', max(0, 2-int(math.Floor(math.Log10(scale)))), 64)
}
