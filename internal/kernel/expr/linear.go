package expr

import (
	"math"

	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/feature"
)

// Linear is the inner product of the documents' own vectors.
type Linear struct{}

var linearFunction = function{name: "linear", example: "linear", build: func(*call) Node { return Linear{} }}

func (Linear) String() string                      { return "linear" }
func (n Linear) rebuild(func(Node) Node) Node      { return n }
func (Linear) dimensions(s Sizes) float64          { return math.Log(float64(max(1, s.Coordinates))) }
func (n Linear) rule() Rule                        { return Reading{n} }
func (n Linear) leaf(string) Leaf                  { return n }
func (n Linear) tables(number int) []feature.Table { return []feature.Table{{Leaf: number, Row: n}} }

// Method implements Base.
func (n Linear) Method(func() []rune) Method { return Coordinates{n} }

// Coordinates implements feature.Row.
func (Linear) Coordinates(doc *document.Document, _ string, _ *[]document.Component) []document.Component {
	return doc.Vector
}

// In implements feature.Row. A row of zeros is a point like any other, but text is not a row.
func (Linear) In(doc *document.Document, _ string) bool { return len(doc.Vector) > 0 || doc.Text == "" }

// ReadsVector reports whether any part of n reads a document's own vector.
func ReadsVector(n Node) bool { return hasBase(n, func(b Base) bool { return b == Linear{} }) }

// ReadsText reports whether any part of n reads a document's text or a field.
func ReadsText(n Node) bool { return hasBase(n, func(b Base) bool { return b != Linear{} }) }

func hasBase(n Node, wanted func(Base) bool) bool {
	for _, base := range Bases(n) {
		if wanted(base) {
			return true
		}
	}
	return false
}
