package corpora

import "github.com/doccls/doccls/corpora/internal/table"

// Expected is what a model expects of the documents that it is given.
type Expected struct {
	// Schema is that of its training data.
	Schema
	// Fields are those that its kernel reads.
	Fields []string
	// Classes are its labels, as it spells them.
	Classes []string
	// VectorLength is that of the lists in the column Vector, or 0 for any.
	VectorLength int
	// NoText says that its kernel reads vectors alone.
	NoText bool
	// MultiLabel says that a document may have any number of labels, and so none.
	MultiLabel bool
}

// Class returns a label as the model spells it, such as "true" for "True" or "1"
// for "1.0". One that the model lacks stays as it is.
func (e *Expected) Class(label string) string { return table.Spell(label, e.Classes) }
