package output

import (
	"math"
	"strconv"
)

// Amount words a number among others that differ by about scale, with the decimals
// that show three digits of that.
func Amount(x, scale float64) string {
	if !(scale > 1e-8 && scale < 1e11) {
		digits := 4
		if ratio := math.Abs(x) / scale; ratio > 10 {
			digits = 3 + int(min(14, math.Log10(ratio)))
		}
		return strconv.FormatFloat(x, 'g', digits, 64)
	}
	return strconv.FormatFloat(x, 'f', max(0, 2-int(math.Floor(math.Log10(scale)))), 64)
}
