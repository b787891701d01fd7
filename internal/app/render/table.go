package render

import (
	"strconv"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/base/output"
)

// A tableLayout aligns rows that it has not seen yet. The labels are known, so
// their columns come first; the id and the kept columns, of any length, last. A cell that is
// too wide pushes the rest of its row to the right, and is never cut.
type tableLayout struct {
	*extras
	multiLabel             bool
	labelWidth, otherWidth int
}

const (
	confidenceHeader = "confidence"
	// keptWidth is that of the id and the kept columns, where more follows.
	keptWidth = 16
)

func newTableLayout(x *extras, labels []string, multiLabel bool, top int) tableLayout {
	widest := 0
	for _, label := range labels {
		widest = max(widest, output.Width(output.Line(label)))
	}
	widest = min(widest, 50)
	l := tableLayout{extras: x, multiLabel: multiLabel, labelWidth: widest}
	if multiLabel {
		l.labelWidth = 2*widest + len(", ")
	}
	l.labelWidth = max(l.labelWidth, len("(no evidence)"))
	if top > 0 {
		l.otherWidth = min(60, max(1, top-1)*(widest+len(" 49.9%, ")))
	}
	return l
}

func (tableLayout) names() []string { return []string{"id", "label", confidenceHeader} }

func (l tableLayout) header(b []byte) []byte {
	b = pad(append(b, "label"...), len(b), l.labelWidth)
	b = append(b, confidenceHeader+"  "...)
	if l.otherWidth > 0 {
		b = pad(append(b, "next best"...), len(b), l.otherWidth)
	}
	for _, name := range l.scores {
		b = append(append(b, output.Line(name)...), "  "...)
	}
	return l.appendLastNames(b)
}

// appendLastNames ends a table's header with the id and the kept columns.
func (x *extras) appendLastNames(b []byte) []byte {
	start := len(b)
	b = append(b, "id"...)
	for _, name := range x.keptNames() {
		b = pad(b, start, keptWidth)
		b, start = append(b, output.Line(name)...), len(b)
	}
	return append(b, '\n')
}

func (l tableLayout) row(b []byte, r *classifier.Decision) []byte {
	b = pad(l.appendLabel(b, r), len(b), l.labelWidth)

	b = appendShareCell(b, len(confidenceHeader), r.Confidence, r.Scored())

	if l.otherWidth > 0 {
		start, others := len(b), r.Top
		if r.Reason == "" && len(others) > 0 {
			others = others[1:]
		}
		for i, c := range others {
			b = append(separate(b, i, ", "), output.Line(c.Label)...)
			b = appendShare(append(b, ' '), c.Confidence)
		}
		b = pad(b, start, l.otherWidth)
	}
	for i, score := range r.Scores {
		b = appendShareCell(b, output.Width(output.Line(l.scores[i])), score.Confidence, r.Scored())
	}
	return l.appendLastCells(b, r.ID)
}

// appendLastCells ends a table's row with the id and the kept columns.
func (x *extras) appendLastCells(b []byte, id string) []byte {
	start := len(b)
	b = append(b, output.Line(id)...)
	for _, cell := range x.cells {
		b = pad(b, start, keptWidth)
		b, start = append(b, output.Line(cell.Text())...), len(b)
	}
	return append(b, '\n')
}

// appendShareCell aligns a probability to the right, if there is one.
func appendShareCell(b []byte, width int, p float64, known bool) []byte {
	var share []byte
	var digits [8]byte
	if known {
		share = appendShare(digits[:0], p)
	}
	return append(append(output.AppendSpaces(b, max(0, width-len(share))), share...), "  "...)
}

func (l tableLayout) appendLabel(b []byte, r *classifier.Decision) []byte {
	switch {
	case r.Reason == classifier.LowConfidence:
		return append(b, "(unsure)"...)
	case r.Reason == classifier.NoEvidence:
		return append(b, "(no evidence)"...)
	case r.Reason != "":
		return append(append(append(b, '('), r.Reason...), ')')
	case !l.multiLabel:
		return append(b, output.Line(r.Label)...)
	case len(r.Labels) == 0:
		return append(b, "(none)"...)
	}
	for i, label := range r.Labels {
		b = append(separate(b, i, ", "), output.Line(label)...)
	}
	return b
}

// pad fills the cell that began at b[start] to width, and adds the gap after it.
func pad(b []byte, start, width int) []byte {
	filled := len(b) - start
	for _, c := range b[start:] {
		if c >= 0x80 {
			filled = output.Width(string(b[start:]))
			break
		}
	}
	return output.AppendSpaces(b, max(0, width-filled)+2)
}

// appendShare appends a probability as a percentage with one decimal.
func appendShare(b []byte, p float64) []byte {
	tenths := int64(1000*p + 0.5)
	return append(strconv.AppendInt(b, tenths/10, 10), '.', byte('0'+tenths%10), '%')
}
