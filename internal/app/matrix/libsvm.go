package matrix

import (
	"math"
	"slices"
	"strconv"

	"github.com/doccls/doccls/corpora"
)

// Labels give each class the number that the format requires. Classes that are
// all distinct whole numbers already keep them, and others are counted from 1.
type Labels struct {
	names   []string
	numeric bool
}

// NewLabels numbers the classes, which are in byte order.
func NewLabels(names []string) Labels {
	return Labels{names, !slices.ContainsFunc(names, func(name string) bool { return !whole(name) })}
}

func whole(name string) bool {
	n, err := strconv.Atoi(name)
	return err == nil && strconv.Itoa(n) == name && math.MinInt32 <= n && n <= math.MaxInt32
}

// Legend returns "number=class" for each class, or nothing if they kept their numbers.
func (l Labels) Legend() (legend []string) {
	for i := 0; i < len(l.names) && !l.numeric; i++ {
		legend = append(legend, strconv.Itoa(i+1)+"="+l.names[i])
	}
	return legend
}

// Unknown returns the first number from 0 that is no class's.
func (l Labels) Unknown() (n int) {
	for l.numeric && slices.Contains(l.names, strconv.Itoa(n)) {
		n++
	}
	return n
}

// Append appends a document's labels, with commas between them. No label is
// written as 0, and one that has no number as Unknown; known is then false.
func (l Labels) Append(b []byte, labels []string) (_ []byte, known bool) {
	known = true
	if len(labels) == 0 {
		b = append(b, '0')
	}
	for i, label := range labels {
		if i > 0 {
			b = append(b, ',')
		}
		switch at, found := slices.BinarySearch(l.names, label); {
		case l.numeric && whole(label):
			b = append(b, label...)
		case found:
			b = strconv.AppendInt(b, int64(at+1), 10)
		default:
			b, known = strconv.AppendInt(b, int64(l.Unknown()), 10), false
		}
	}
	return b, known
}

// AppendComponent appends " index:value", at full precision.
func AppendComponent(b []byte, c corpora.Component) []byte {
	b = strconv.AppendInt(append(b, ' '), int64(c.Index), 10)
	// LIBSVM's reader takes a subnormal number for a syntax error.
	if math.Abs(c.Value) < 0x1p-1022 {
		c.Value = 0
	}
	format := byte('g')
	if c.Index == 0 { // a row number, which LIBSVM wants whole
		format = 'f'
	}
	return strconv.AppendFloat(append(b, ':'), c.Value, format, -1, 64)
}
