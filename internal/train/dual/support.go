package dual

import (
	"math"

	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/model/support"
)

// newMachine keeps the coefficients that are not 0.
func newMachine(beta []float64, bias, squaredNorm float64) support.Machine {
	m := support.Machine{Bias: bias}
	for i, b := range beta {
		if b != 0 {
			m.Support, m.Coefficients = append(m.Support, int32(i)), append(m.Coefficients, b)
		}
	}
	m.SupportVectors = len(m.Support)
	if squaredNorm > 0 {
		m.Margin = 1 / math.Sqrt(squaredNorm)
	}
	return m
}

// Gather returns those of the n examples that support any machine, and makes
// each machine's Support count within that list.
func Gather(machines []support.Machine, n int) []int {
	place := make([]int32, n)
	for _, m := range machines {
		for _, i := range m.Support {
			place[i] = 1
		}
	}
	var kept []int
	for i, used := range place {
		if used == 1 {
			place[i], kept = int32(len(kept)), append(kept, i)
		}
	}
	for _, m := range machines {
		for s, i := range m.Support {
			m.Support[s] = place[i]
		}
	}
	return kept
}

// Size returns about how many bytes Train needs for n examples beside the rows.
func Size(n, machines int, learner model.Learner) float64 {
	if learner == model.Perceptron {
		return 32 * float64(n) * float64(machines)
	}
	return 100 * float64(n)
}
