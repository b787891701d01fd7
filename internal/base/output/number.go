package output

import (
	"strconv"
	"strings"
	"time"
)

// Thousands returns n with commas, as in 25,000.
func Thousands[N int | int64](n N) string {
	s := strconv.FormatInt(int64(n), 10)
	for i := len(s) - 3; i > 0 && s[i-1] != '-'; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// Count returns n with an English noun that agrees with it: "1 class", "2 classes".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "s"):
		noun += "es"
	default:
		noun += "s"
	}
	return Thousands(n) + " " + noun
}

// Share returns a fraction as a percentage, as in 87.5%.
func Share(fraction float64) string {
	return strconv.FormatFloat(100*fraction, 'f', 1, 64) + "%"
}

// PValue words a p-value.
func PValue(p float64) string {
	if p < 0.001 {
		return "< 0.001"
	}
	return strconv.FormatFloat(p, 'f', 3, 64)
}

// Size returns a number of bytes in decimal units, as in 2.1 MB.
func Size(bytes int64) string {
	if bytes < 1000 {
		return Count(int(bytes), "byte")
	}
	value, units := float64(bytes)/1000, "kMGTPE"
	for value >= 999.95 {
		value, units = value/1000, units[1:]
	}
	return strconv.FormatFloat(value, 'f', 1, 64) + " " + units[:1] + "B"
}

// Duration returns d to the precision that a person waiting would notice.
func Duration(d time.Duration) string {
	switch {
	case d < time.Second:
		return strconv.FormatInt(max(1, d.Milliseconds()), 10) + " ms"
	case d < time.Minute:
		return strconv.FormatFloat(d.Seconds(), 'f', 1, 64) + " s"
	}
	return d.Round(time.Second).String()
}
