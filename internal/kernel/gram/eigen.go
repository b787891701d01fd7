package gram

import (
	"fmt"

	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/kernel/fitted"
)

// AffordEigen returns an error if a symmetric matrix of order n, together with
// the search for its eigenvalues and perhaps its eigenvectors, does not fit the
// limits. instead says how else to reach the goal.
func AffordEigen(n int, vectors bool, limits fitted.Limits, instead string) error {
	order := float64(n)
	what, copies, steps := "eigenvalues", 2.0, 2.0
	if vectors {
		what, copies, steps = "coordinates", 4, 16
	}
	return limits.Afford(fmt.Sprintf("finding the %s of a %s by %[2]s Gram matrix", what, output.Thousands(n)),
		copies*8*order*order, steps*order*order*order, instead)
}
