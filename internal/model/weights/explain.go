package weights

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/feature"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/model"
)

// A term is one of a document's features that the model holds.
type term struct {
	hash          uint64
	slot, payload uint32
	tf            float32
}

// A reading is a document as the model sees it.
type reading struct {
	*Model
	terms   [][]term  // by table, in order of first appearance
	factors []float64 // by leaf
	row     []float64
	lists   rowLists
}

// collect returns an empty reading, and the visitor that fills it as s reads.
func (s *scorer) collect() (*reading, func(t int)) {
	m := s.model
	r := &reading{Model: m, terms: make([][]term, len(m.tables)), row: make([]float64, len(m.bias))}
	return r, func(t int) {
		r.terms[t] = make([]term, len(s.found))
		for i, place := range s.found {
			r.terms[t][i] = term{s.hashes[place], s.slots[place], s.payloads[i], s.tf[i]}
		}
	}
}

// weigh returns a term's coordinate, and what it adds to one machine's score.
func (r *reading) weigh(table int, x term, machine int) (value, part float64) {
	t := &r.tables[table]
	r.row[machine] = 0
	self, _ := t.addRows(r.codec, r.row, &r.lists, []uint32{x.payload}, []float32{x.tf}) // Scoring has accepted the row.
	return r.factors[t.Leaf] * math.Copysign(math.Sqrt(self), float64(x.tf)), r.factors[t.Leaf] * r.row[machine]
}

// Explain implements model.Scorer.
func (m *Model) Explain(ctx context.Context, doc document.Document, scores []float64) (model.Reading, model.Explainer, error) {
	s := m.scorer()
	r, visit := s.collect()
	read, err := s.score(ctx, &doc, scores, visit)
	r.factors = slices.Clone(s.factors)
	m.scratch.Put(s)
	return read, func(machine, spansWithin int) (model.Explanation, error) {
		e := model.Explanation{Bias: m.bias[machine]}
		for l, leaf := range m.form.Leaves {
			p := r.parts(l, machine)
			switch leaf := leaf.(type) {
			case expr.Linear:
				e.Contributions = p.byCoordinate(e.Contributions, doc.Vector)
			case expr.Embedding:
				e.Contributions = append(e.Contributions, model.Contribution{Text: leaf.Encoder, Field: leaf.Field, Encoder: true, Value: floats.Sum(p.values)})
			case expr.Grams:
				place := gramParts{leaf, p}.byGram
				if leaf.Masks != nil || leaf.Spec.Revcomp {
					place = gramParts{leaf, p}.byWindow
				}
				e.Contributions = place(ctx, e.Contributions, feature.Text(&doc, leaf.Field), spansWithin)
			}
		}
		return e, ctx.Err()
	}, err
}

// Parts are what a leaf's terms add to one machine's score.
type parts struct {
	hashes []uint64
	values []float64
	// starts has the place of each table's first term, and of the end.
	starts []int
}

func (r *reading) parts(leaf, machine int) parts {
	p := parts{starts: []int{0}}
	for t, terms := range r.terms {
		if r.tables[t].Leaf != leaf {
			continue
		}
		p.hashes, p.values = slices.Grow(p.hashes, len(terms)), slices.Grow(p.values, len(terms))
		for _, x := range terms {
			_, part := r.weigh(t, x, machine)
			p.hashes, p.values = append(p.hashes, x.hash), append(p.values, part)
		}
		p.starts = append(p.starts, len(p.hashes))
	}
	return p
}

// byCoordinate appends a contribution for each term of a numeric row.
func (p parts) byCoordinate(all []model.Contribution, row []document.Component) []model.Contribution {
	indices := make(map[uint64]int, len(row))
	for _, x := range row {
		indices[feature.CoordinateHash(x.Index)] = x.Index
	}
	for i, hash := range p.hashes {
		all = append(all, model.Contribution{Text: strconv.Itoa(indices[hash]), Value: p.values[i]})
	}
	return all
}

// gramParts are the parts of a leaf of n-grams.
type gramParts struct {
	expr.Grams
	parts
}

// patience is how many n-grams are placed between two looks at the context.
const patience = 1 << 16

// byGram appends a contribution for each term, or stops early if ctx ends. Terms
// come in the order of the text, so a first occurrence is found with no search.
func (p gramParts) byGram(ctx context.Context, all []model.Contribution, text string, spansWithin int) []model.Contribution {
	all = append(all, make([]model.Contribution, len(p.hashes))...)
	own, firsts := all[len(all)-len(p.hashes):], make([][2]int, len(p.hashes))
	next, left, steps := slices.Clone(p.starts), len(own), uint(0)
	placed := make(map[uint64]*model.Contribution)
	for g := range p.Spec.Grams(text) {
		table, within := g.Order-p.Spec.Min, g.Start < spansWithin
		if i := next[table]; i < p.starts[table+1] && p.hashes[i] == g.Hash {
			firsts[i] = [2]int{g.Start, g.End}
			own[i] = model.Contribution{Text: text[g.Start:g.End], Field: p.Field, Spans: firsts[i : i+1 : i+1], Value: p.values[i]}
			next[table], left = i+1, left-1
			if within {
				placed[g.Hash] = &own[i]
			}
		} else if within {
			if c := placed[g.Hash]; c != nil {
				c.Spans = append(c.Spans, [2]int{g.Start, g.End})
			}
		}
		steps++
		if left == 0 && !within || steps%patience == 0 && ctx.Err() != nil {
			break
		}
	}
	return all
}

// Vector returns the document's coordinates for the features that the model
// holds. An index counts slots through all tables, from 1.
func (m *Model) Vector(doc document.Document) ([]document.Component, error) {
	s := m.scorer()
	defer m.scratch.Put(s)
	r, visit := s.collect()
	_, err := s.read(context.Background(), &doc, visit)
	if err != nil {
		return nil, err
	}
	r.factors = s.factors
	vector, first := []document.Component{}, 1
	for t, terms := range r.terms {
		for _, x := range terms {
			value, _ := r.weigh(t, x, 0)
			vector = append(vector, document.Component{Index: first + int(x.slot), Value: value})
		}
		first += len(m.tables[t].slots)
	}
	slices.SortFunc(vector, func(a, b document.Component) int { return cmp.Compare(a.Index, b.Index) })
	return vector, nil
}
