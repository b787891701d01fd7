package plan

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/doccls/doccls/internal/kernel/expr"
)

// A Candidate is a kernel and a C that training may choose. Equal ones make equal plans.
type Candidate struct {
	// text is the kernel for text, or nil.
	text fmt.Stringer
	// dense weighs the vectors beside it: a column's, and an encoder's.
	dense float64
	C     float64
}

// These are the ends of the scale of a Candidate's dense, apart from 0.
const leastDense, mostDense = 0.25, 16

// written is a kernel that is known only by its expression.
type written string

func (w written) String() string { return string(w) }

// WithC returns the candidate with another C.
func (c Candidate) WithC(value float64) Candidate {
	c.C = value
	return c
}

// rivals returns the candidates that the recipe leaves open, the usual one first,
// and a step beyond the last of them.
func (r Recipe) rivals(s Shape) (rivals, further []Candidate) {
	switch {
	case r.Kernel != "":
		rivals = []Candidate{{text: written(r.Kernel), C: 1}}
	case s.Numeric:
		rivals = []Candidate{{C: 1}}
	case s.Polymer != NoPolymer:
		rivals = sequenceCandidates(s, r.Auto)
	default:
		rivals, further = textCandidates(s)
	}
	for _, candidates := range [][]Candidate{rivals, further} {
		for i := range candidates {
			candidates[i].dense = r.usualDense(s)
			if len(r.Cs) > 0 {
				candidates[i].C = r.Cs[0]
			}
		}
	}
	return rivals, further
}

// usualDense is the weight of the vectors in the default kernel until held-out
// documents choose another. With nothing but class names none do, so an encoder
// starts from what suits it on most collections.
func (r Recipe) usualDense(s Shape) float64 {
	switch {
	case r.Kernel != "":
		return 0
	case r.Vectors != nil && !s.Numeric:
		return min(round(*r.Vectors/(1-*r.Vectors), 6), mostDense)
	case r.Embed != "":
		return 4
	case s.Numeric || r.Schema.Vector != "":
		return 1
	}
	return 0
}

// kernel returns a candidate's expression.
func (r Recipe) kernel(c Candidate, s Shape) string {
	if r.Kernel != "" {
		return r.Kernel
	}
	// Where the vectors weigh more, the text weighs less. A larger kernel would act as a larger C.
	var terms []string
	text := ""
	if c.text != nil {
		if text = r.overFields(c.text.String()); c.dense > 1 {
			text, c.dense = scaled(1/c.dense, "("+text+")"), 1
		}
	} else if !s.Numeric {
		c.dense = 1
	}
	switch {
	case c.dense == 0:
	case r.Schema.Vector != "": // the mean vector is made as long as a normalised text
		terms = append(terms, scaled(round(c.dense/cmp.Or(s.MeanSquare, 1), 2), "linear"))
	case s.Numeric:
		terms = append(terms, "linear")
	}
	if c.dense > 0 && r.Embed != "" {
		terms = append(terms, scaled(c.dense, expr.Embed{Encoder: r.Embed}.String()))
	}
	if text != "" {
		terms = append(terms, text)
	}
	return strings.Join(terms, " + ")
}

// round returns x to so many significant digits.
func round(x float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64) // It reads what it wrote.
	return rounded
}
