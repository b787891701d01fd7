package train

import "github.com/doccls/doccls/corpora"

// Unspaced returns Shape.Unspaced for data of which texts is a sample.
func Unspaced(texts []string) bool {
	d := Dataset{docs: make([]corpora.Document, len(texts))}
	for i, text := range texts {
		d.docs[i].Text = text
	}
	return d.Shape(d.All()).Unspaced
}
