package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/base/output"
)

type csvLayout struct {
	*extras
	multiLabel bool
	top        int
}

func (l csvLayout) names() []string {
	names := []string{"id", "label", "confidence", "reason"}
	if l.multiLabel {
		names = append(names, "labels")
	}
	for i := range l.top {
		names = append(names, fmt.Sprint("label_", i+1), fmt.Sprint("confidence_", i+1))
	}
	return names
}

func (l csvLayout) header(b []byte) []byte { return l.appendCSVHeader(b, l.names()) }

// appendCSVHeader appends the line of the answer's names and the extras'.
func (x *extras) appendCSVHeader(b []byte, names []string) []byte {
	for i, name := range slices.Concat(names, x.scores, x.keptNames()) {
		b = output.AppendCSV(separate(b, i, ","), name)
	}
	return append(b, '\n')
}

func (l csvLayout) row(b []byte, r *classifier.Decision) []byte {
	b = append(output.AppendCSV(b, r.ID), ',')
	if r.Reason == "" {
		b = output.AppendCSV(b, r.Label)
	}
	b = append(b, ',')
	if r.Scored() {
		b = output.AppendJSONNumber(b, r.Confidence)
	}
	b = append(append(b, ','), r.Reason...)
	if l.multiLabel {
		b = output.AppendCSV(append(b, ','), strings.Join(r.Labels, ";"))
	}
	for i := range l.top {
		if i >= len(r.Top) {
			b = append(b, ",,"...)
			continue
		}
		b = output.AppendCSV(append(b, ','), r.Top[i].Label)
		b = output.AppendJSONNumber(append(b, ','), r.Top[i].Confidence)
	}
	for _, score := range r.Scores {
		b = append(b, ',')
		if r.Scored() {
			b = output.AppendJSONNumber(b, score.Confidence)
		}
	}
	return l.appendCSVCells(b)
}

// appendCSVCells ends a row with the kept columns.
func (x *extras) appendCSVCells(b []byte) []byte {
	for _, cell := range x.cells {
		b = output.AppendCSV(append(b, ','), cell.Text())
	}
	return append(b, '\n')
}
