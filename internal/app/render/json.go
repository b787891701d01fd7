package render

import "github.com/doccls/doccls/classifier"

type jsonLayout struct{}

func (jsonLayout) header(b []byte) []byte { return b }

func (jsonLayout) row(b []byte, r *classifier.Decision) []byte {
	return append(r.AppendJSON(b), '\n')
}

// separate appends a separator before every item but the first.
func separate(b []byte, item int, separator string) []byte {
	if item == 0 {
		return b
	}
	return append(b, separator...)
}
