package plan

import (
	"fmt"
	"strings"

	"github.com/doccls/doccls/internal/document"
)

// nameKernel reads characters, since a file's name joins its words in any way or none.
// At full weight, names that say nothing cost more than telling ones gain.
const nameKernel = "0.5*norm(chars(3..5, tf=binary, idf=1, contrast=0.5))"

// overFields returns a default kernel as the recipe's data calls for it: itself,
// or with several text columns the sum of it on each. A short column then counts
// as much as a long one, where joined to it, it would be drowned.
// Files' names, if they are read, add a term of their own.
func (r Recipe) overFields(kernel string) string {
	terms := []string{kernel}
	if len(r.Schema.Text) > 1 {
		terms = nil
		for _, name := range r.Schema.Text {
			terms = append(terms, fmt.Sprintf("field(%q, %s)", name, kernel))
		}
	}
	if r.Schema.Names {
		terms = append(terms, fmt.Sprintf("field(%q, %s)", document.NameField, nameKernel))
	}
	return strings.Join(terms, " + ")
}
