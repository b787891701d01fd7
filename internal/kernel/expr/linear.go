package expr

import (
	"fmt"
	"math"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/ngram"
	"github.com/doccls/doccls/tokenize"
)

// Linear is the inner product of numeric rows.
type Linear struct{}

var linearFunction = function{name: "linear", example: "linear", build: func(*call) Node { return Linear{} }}

func (Linear) String() string                 { return "linear" }
func (n Linear) rebuild(func(Node) Node) Node { return n }
func (Linear) dimensions(s Sizes) float64     { return math.Log(float64(max(1, s.Coordinates))) }
func (n Linear) rule() Rule                   { return Reading{n} }
func (n Linear) under(tokenize.Rules) Node    { return n }
func (Linear) leaf(string) (Leaf, bool)       { return Leaf{Numeric: true}, true }
func (Linear) learns() (what, remedy string)  { return "", "" }

// Reads implements Base.
func (Linear) Reads() Input { return Input{Numeric: true} }

// Method implements Base.
func (Linear) Method(func() []rune) Method { return Sparse{Terms: []Term{{1, coordinates}}} }

// coordinates returns a numeric row as a vector whose hashes are its indices.
func coordinates(_ string, row []corpora.Component) (ngram.Vector, error) {
	v := ngram.Vector{Hashes: make([]uint64, 0, len(row)), Values: make([]float64, 0, len(row))}
	last := -1
	for _, c := range row {
		if c.Index <= last || math.IsNaN(c.Value) || math.IsInf(c.Value, 0) {
			return v, fmt.Errorf("component %d:%v: a numeric row needs finite values and indices that ascend from 0 or more", c.Index, c.Value)
		}
		last = c.Index
		if c.Value != 0 {
			v.Hashes, v.Values = append(v.Hashes, uint64(c.Index)), append(v.Values, c.Value)
		}
	}
	return v, nil
}
