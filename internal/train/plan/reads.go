package plan

import (
	"fmt"

	"github.com/doccls/doccls/internal/base/setting"
	"github.com/doccls/doccls/internal/kernel/expr"
)

// CheckReads returns an error if the kernel reads something that no document has:
// a field, a numeric row or text.
func (c *Census) CheckReads(kernel expr.Node) error {
	for field, base := range expr.Bases(kernel) {
		switch numeric := expr.ReadsVector(base); {
		case numeric && c.Components == 0:
			return absent{setting.Errorf("linear reads a vector, and no document has one; give LIBSVM rows, or name a column of lists with %v", setting.VectorColumn)}
		case !numeric && field == "" && c.Bytes == 0 && c.Components > 0:
			return absent{fmt.Errorf("%v reads text, and the documents have only vectors; use linear in its place", base)}
		case !numeric && c.Bytes+c.FieldBytes+c.Components == 0:
			return absent{setting.Errorf("there is nothing to learn from: all %d texts are empty; in a table, name another column with %v", c.Documents, setting.TextColumn)}
		}
	}
	return c.checkFields(kernel)
}

// absent is an error that counts as ErrNoFeatures, and says more.
type absent struct{ error }

func (a absent) Unwrap() []error { return []error{a.error, ErrNoFeatures} }
