package solver

import (
	"math"

	"github.com/doccls/doccls/internal/machine"
)

// A Machine is one trained decision function.
type Machine struct {
	// Support lists, in ascending order, the examples whose coefficient is not 0.
	Support      []int32
	Coefficients []float64
	Bias         float64
	machine.Outcome
}

// newMachine keeps the coefficients that are not 0.
func newMachine(beta []float64, bias, squaredNorm float64) Machine {
	m := Machine{Bias: bias}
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

// Decide returns the decision value of a point, given its row of kernel values.
func (m *Machine) Decide(row []float64) float64 {
	sum := m.Bias
	coefficients := m.Coefficients[:len(m.Support)]
	for i, s := range m.Support {
		sum += float64(coefficients[i] * row[s])
	}
	return sum
}

// Gather returns those of the n examples that support any machine, and makes
// each machine's Support count within that list.
func Gather(machines []Machine, n int) []int {
	place := make([]int32, n)
	for _, m := range machines {
		for _, i := range m.Support {
			place[i] = 1
		}
	}
	var support []int
	for i, used := range place {
		if used == 1 {
			place[i], support = int32(len(support)), append(support, i)
		}
	}
	for _, m := range machines {
		for s, i := range m.Support {
			m.Support[s] = place[i]
		}
	}
	return support
}

// Size returns about how many bytes Train needs for n examples beside the rows.
func Size(n, machines int, learner machine.Learner) float64 {
	if learner == machine.Perceptron {
		return 32 * float64(n) * float64(machines)
	}
	return 100 * float64(n)
}
