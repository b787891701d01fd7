package learner

import (
	"math"
	"slices"

	"github.com/doccls/doccls/internal/base/simd"
)

// A shrinker sets a document aside while its α is 0 and its gradient so high
// that α is likely to stay there. A nil one sets nothing aside.
type shrinker struct {
	active []uint32 // by document, a bit for each lane
	// ceiling is the gradient above which each lane sets aside: as a rule, its
	// highest projected one in the pass before.
	ceiling []float64
	// The lanes that have documents set aside now, and that had when the pass began.
	shrunk, skipped uint32
}

func newShrinker(documents, lanes int) *shrinker {
	return &shrinker{
		active:  slices.Repeat([]uint32{math.MaxUint32}, documents),
		ceiling: slices.Repeat([]float64{math.Inf(1)}, lanes),
	}
}

// activeLanes returns the lanes in which the first of docs is not set aside.
func (s *shrinker) activeLanes(docs []int) uint32 {
	if s == nil {
		return math.MaxUint32
	}
	simd.Prefetch(s.active[docs[min(1, len(docs)-1)]:][:1])
	return s.active[docs[0]]
}

// consider takes the gradient of a document whose α is 0.
func (s *shrinker) consider(i, lane int, gradient float64) {
	if s != nil {
		bit := simd.One[uint32](gradient > s.ceiling[lane]) << (lane & 31)
		s.active[i] &^= bit
		s.shrunk |= bit
	}
}

// beginRoughPass takes the place of confirm where there is no tolerance. Such a descent
// ends within a few passes, so it sets aside all that is clear of the margin after the
// first. A part comes back in each pass: with none to push against it, a bias would drift.
func (s *shrinker) beginRoughPass(pass int) {
	const clearOfMargin, cycle = 0.05, 4
	for lane := 0; pass > 0 && lane < len(s.ceiling); lane++ {
		s.ceiling[lane] = clearOfMargin
	}
	for i := pass % cycle; i < len(s.active); i += cycle {
		s.active[i] = math.MaxUint32
	}
}

// confirm ends a lane's pass, and reports whether it has converged on all
// documents. If it has on the active ones alone, the others come back.
func (s *shrinker) confirm(lane int, converged bool, high float64) bool {
	if s == nil {
		return converged
	}
	bit := uint32(1) << lane
	if !converged {
		s.ceiling[lane] = high
		s.skipped |= s.shrunk & bit
		return false
	}
	if s.skipped&bit == 0 {
		return true
	}
	for i := range s.active {
		s.active[i] |= bit
	}
	s.ceiling[lane], s.shrunk, s.skipped = math.Inf(1), s.shrunk&^bit, s.skipped&^bit
	return false
}
