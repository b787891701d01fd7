package render

import (
	"fmt"
	"strings"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/base/output"
)

type csvLayout struct {
	multiLabel bool
	top        int
}

func (l csvLayout) header(b []byte) []byte {
	b = append(b, "id,label,confidence,reason"...)
	if l.multiLabel {
		b = append(b, ",labels"...)
	}
	for i := range l.top {
		b = fmt.Appendf(b, ",label_%d,confidence_%[1]d", i+1)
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
	return append(b, '\n')
}
