package render

import (
	"bytes"
	"encoding/json"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/output"
)

type jsonLayout struct {
	*extras
	multiLabel bool
	top        int
}

func (l jsonLayout) names() []string {
	names := []string{"id", "label", "confidence", "reason", "error"}
	if l.multiLabel {
		names = append(names, "labels")
	}
	if l.top > 0 {
		names = append(names, "top")
	}
	return names
}

func (jsonLayout) header(b []byte) []byte { return b }

func (l jsonLayout) row(b []byte, r *classifier.Decision) []byte {
	if l.multiLabel && r.Labels == nil {
		r.Labels = []string{}
	}
	b = bytes.TrimSuffix(r.AppendJSON(b), []byte("}"))
	for _, cell := range l.cells {
		b = appendJSONCell(append(output.AppendJSONString(append(b, ','), cell.Name), ':'), cell)
	}
	return append(b, "}\n"...)
}

// appendJSONCell keeps a value's type, unless it is one that JSON lacks, such as NaN.
func appendJSONCell(b []byte, cell corpora.Cell) []byte {
	if cell.JSON && cell.Value[0] != '"' {
		var line bytes.Buffer
		if output.JSON(&line, json.RawMessage(cell.Value)) == nil {
			return append(b, bytes.TrimSpace(line.Bytes())...)
		}
	}
	return output.AppendJSONString(b, cell.Text())
}

// separate appends a separator before every item but the first.
func separate(b []byte, item int, separator string) []byte {
	if item == 0 {
		return b
	}
	return append(b, separator...)
}
