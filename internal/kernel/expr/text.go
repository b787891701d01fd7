package expr

import "github.com/doccls/doccls/corpora"

// Text returns what a kernel on a field, or on no field, reads in a document. A
// field that the document lacks is empty.
func Text(doc *corpora.Document, field string) string {
	if field == "" {
		return doc.Text
	}
	text, _ := doc.Field(field)
	return text
}
