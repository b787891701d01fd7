package expr

import (
	"fmt"
	"math"
	"slices"

	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/feature"
)

// Embed is the cosine of two texts under a sentence encoder. It reads the unit vectors
// that package embedding has given the documents. A blank text has none.
type Embed struct{ Encoder string }

var embedFunction = function{
	name: "embed", signature: "model", example: `embed("english")`,
	build: func(c *call) Node {
		c.require("model")
		return Embed{c.text("model")}
	},
}

// An Embedding is the leaf of [Embed] on a field, or with "" on the text.
type Embedding struct {
	Embed
	Field string
}

func (n Embed) String() string               { return fmt.Sprintf("embed(%q)", n.Encoder) }
func (n Embed) rebuild(func(Node) Node) Node { return n }
func (Embed) dimensions(s Sizes) float64     { return math.Log(float64(max(1, s.Embedded))) }
func (n Embed) rule() Rule                   { return Reading{n} }
func (n Embed) leaf(field string) Leaf       { return Embedding{n, field} }

func (e Embedding) tables(number int) []feature.Table {
	return []feature.Table{{Leaf: number, Field: e.Field, Row: e.Embed}}
}

// Method implements Base.
func (n Embed) Method(func() []rune) Method { return Coordinates{n} }

// Coordinates implements feature.Row.
func (n Embed) Coordinates(doc *document.Document, field string, room *[]document.Component) []document.Component {
	*room = (*room)[:0]
	if e := document.FindEmbedding(doc, n.Encoder, feature.Text(doc, field)); e != nil {
		for i, x := range e.Vector {
			*room = append(*room, document.Component{Index: i + 1, Value: float64(x)})
		}
	}
	return *room
}

// In implements feature.Row.
func (n Embed) In(doc *document.Document, field string) bool {
	return document.FindEmbedding(doc, n.Encoder, feature.Text(doc, field)) != nil
}

// Embeddings returns the leaves of n's encoders, each once.
func Embeddings(n Node) (all []Embedding) {
	for field, base := range Bases(n) {
		if embed, ok := base.(Embed); ok && !slices.Contains(all, Embedding{embed, field}) {
			all = append(all, Embedding{embed, field})
		}
	}
	return all
}
