package plan

import (
	"fmt"
	"strings"
)

// OverFields returns a default kernel as the recipe's data calls for it: itself,
// or with several text columns the sum of it on each. A short column then counts
// as much as a long one, where joined to it, it would be drowned.
func (r Recipe) OverFields(kernel string) string {
	if len(r.Schema.Text) < 2 {
		return kernel
	}
	terms := make([]string, len(r.Schema.Text))
	for i, name := range r.Schema.Text {
		terms[i] = fmt.Sprintf("field(%q, %s)", name, kernel)
	}
	return strings.Join(terms, " + ")
}
