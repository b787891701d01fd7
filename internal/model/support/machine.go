package support

import "github.com/doccls/doccls/internal/model"

// A Machine is one trained decision function.
type Machine struct {
	// Support lists, in ascending order, the examples whose coefficient is not 0.
	Support      []int32
	Coefficients []float64
	Bias         float64
	model.Outcome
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
