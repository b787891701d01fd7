package fitted

import (
	"context"
	"math"

	"github.com/doccls/doccls/internal/base/setting"
	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/ngram"

	"github.com/doccls/doccls/internal/kernel/expr"
)

// Vector returns a document's coordinates under the explicit kernel that is left when
// the functions around it, such as gaussian or poly, are taken off. Indices
// count from 1; a numeric row that stands alone keeps its own.
//
// N-grams that the collection does not know have no index. Under such a
// function their length matters, so one last coordinate holds it.
func (c *Collection) Vector(doc document.Document) ([]document.Component, error) {
	inner, wrapped := c.kernel.node, false
	form, ok := expr.Explicit(inner)
	for ; !ok; form, ok = expr.Explicit(inner) {
		operands := expr.Operands(inner)
		_, minima := expr.RuleOf(inner).(expr.Minima)
		if len(operands) != 1 || minima {
			return nil, setting.Errorf("%v has no explicit vectors; write its kernel values with %v", inner,
				setting.Phrase{Library: "sparsekernel.Gram", Command: "doccls gram --format libsvm"})
		}
		inner, wrapped = operands[0], true
	}
	// An explicit kernel compares nothing pair by pair, so there is no long work to cancel.
	p, err := c.kernel.Point(context.Background(), doc)
	if err != nil {
		return nil, err
	}
	scales := scalesOf(form, p.vectors)
	var vector []document.Component
	add := func(index int, value float64) {
		if value != 0 {
			vector = append(vector, document.Component{Index: index, Value: value})
		}
	}
	if v := p.vectors[0]; len(form.Leaves) == 1 && !form.Counts() {
		for i, index := range v.Hashes {
			add(int(index), scales[0]*v.Values[i])
		}
		return vector, nil
	}
	next, unknown := 1, 0.0
	for l, ix := range c.indexes {
		q, known := ix.Query(p.vectors[l]), 0.0
		for i, id := range q.IDs {
			add(next+int(id), scales[l]*q.Values[i])
			known += float64(q.Values[i] * q.Values[i])
		}
		next += ix.Features()
		unknown += float64(scales[l] * scales[l] * max(0, p.vectors[l].Dot(p.vectors[l])-known))
	}
	if wrapped {
		add(next, math.Sqrt(unknown))
	}
	return vector, nil
}

// scalesOf returns the factor by which a form multiplies each of its leaves' vectors.
func scalesOf(form *expr.Form, vectors []ngram.Vector) []float64 {
	self, scales := make([]float64, len(vectors)), make([]float64, len(vectors))
	for l, v := range vectors {
		self[l] = v.Dot(v)
	}
	form.Scales(self, scales)
	return scales
}
