package weights

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/feature"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/model"
)

// A term is one of a document's features that the model holds.
type term struct {
	table, slot int
	hash        uint64
	// value is its coordinate, and part what it adds to one machine's score.
	value, part float64
}

func (m *Model) terms(doc *corpora.Document, which int) ([]term, error) {
	s := m.scorer()
	defer m.scratch.Put(s)
	var terms []term
	row := make([]float64, len(m.bias))
	_, err := s.read(context.Background(), doc, func(t int, hashes []uint64) {
		for i, place := range s.found {
			row[which] = 0
			// read has just accepted these rows.
			self, _ := m.tables[t].addRows(m.codec, row, &s.lists, s.payloads[i:i+1], s.tf[i:])
			terms = append(terms, term{t, int(s.slots[i]), hashes[place], math.Copysign(math.Sqrt(self), float64(s.tf[i])), row[which]})
		}
	})
	for i := range terms {
		r := s.factors[m.tables[terms[i].table].Leaf]
		terms[i].value, terms[i].part = r*terms[i].value, r*terms[i].part
	}
	return terms, err
}

// Explain implements model.Scorer.
func (m *Model) Explain(doc corpora.Document, which int) (model.Explanation, error) {
	terms, err := m.terms(&doc, which)
	if err != nil {
		return model.Explanation{}, err
	}
	e := model.Explanation{Bias: m.bias[which]}
	for from, to := 0, 0; from < len(terms); from = to {
		l := m.tables[terms[from].table].Leaf
		for to < len(terms) && m.tables[terms[to].table].Leaf == l {
			to++
		}
		explain := byFeature
		if leaf := m.form.Leaves[l]; leaf.Masks != nil || leaf.Spec.Revcomp {
			explain = byWindow
		}
		e.Contributions = append(e.Contributions, explain(m.form.Leaves[l], &doc, terms[from:to])...)
	}
	return e, nil
}

// byFeature returns a contribution for each of a leaf's terms.
func byFeature(leaf expr.Leaf, doc *corpora.Document, terms []term) []model.Contribution {
	all, byHash := make([]model.Contribution, len(terms)), make(map[uint64]*model.Contribution)
	for i, t := range terms {
		all[i] = model.Contribution{Field: leaf.Field, Value: t.part}
		byHash[t.hash] = &all[i]
	}
	if leaf.Numeric {
		for _, x := range doc.Vector {
			if c := byHash[feature.CoordinateHash(x.Index)]; c != nil {
				c.Text = strconv.Itoa(x.Index)
			}
		}
		return all
	}
	text := feature.Text(doc, leaf.Field)
	for g := range leaf.Spec.Grams(text) {
		if c := byHash[g.Hash]; c != nil {
			c.Spans = append(c.Spans, [2]int{g.Start, g.End})
			if len(c.Spans) == 1 {
				c.Text = text[g.Start:g.End]
			}
		}
	}
	return all
}

// Vector returns the document's coordinates for the features that the model
// holds. An index counts slots through all tables, from 1.
func (m *Model) Vector(doc corpora.Document) ([]corpora.Component, error) {
	terms, err := m.terms(&doc, 0)
	if err != nil {
		return nil, err
	}
	first := make([]int, len(m.tables)+1)
	for t := range m.tables {
		first[t+1] = first[t] + len(m.tables[t].slots)
	}
	vector := make([]corpora.Component, len(terms))
	for i, t := range terms {
		vector[i] = corpora.Component{Index: 1 + first[t.table] + t.slot, Value: t.value}
	}
	slices.SortFunc(vector, func(a, b corpora.Component) int { return cmp.Compare(a.Index, b.Index) })
	return vector, nil
}
