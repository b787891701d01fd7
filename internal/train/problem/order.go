package problem

import (
	"math/bits"
	"math/rand/v2"
)

// An Order shuffles documents anew for each pass of a solver. A seed gives the
// same passes on every machine.
type Order struct {
	random *rand.PCG
	docs   []int
}

// NewOrder returns the order of n documents.
func NewOrder(n int, seed uint64) *Order {
	docs := make([]int, n)
	for i := range docs {
		docs[i] = i
	}
	return &Order{rand.NewPCG(seed, 0x646f63636c73), docs}
}

// Next returns the next pass's permutation, which is valid until the next call.
func (o *Order) Next() []int {
	for i := len(o.docs) - 1; i > 0; i-- {
		j, _ := bits.Mul64(o.random.Uint64(), uint64(i+1))
		o.docs[i], o.docs[j] = o.docs[j], o.docs[i]
	}
	return o.docs
}
