package answers

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/base/output"
)

type decision = classifier.Decision

// A column is one of an answer's own, in CSV or a table.
type column struct {
	name string
	cell func(b []byte, d *decision) []byte
	// width is its least in a table, and negative for one that is set to the right.
	width int
}

// keptWidth is that of the id and the kept columns in a table, where more follows.
const keptWidth = 16

var valueNames = [...]string{"value", "low", "high"}

// jsonNames are the members that a model's decisions may have.
func jsonNames(info classifier.Info, top int) []string {
	names := []string{"id", "reason", "unfamiliar", "error"}
	if info.Regression != nil {
		return append(names, valueNames[:]...)
	}
	if info.MultiLabel {
		names = append(names, "labels")
	}
	if top > 0 {
		names = append(names, "top")
	}
	return append(names, "label", "confidence")
}

func csvColumns(info classifier.Info, top int, scores []string) []column {
	var columns []column
	text := func(name string, of func(*decision) string) {
		columns = append(columns, column{name: name, cell: func(b []byte, d *decision) []byte { return output.AppendCSV(b, of(d)) }})
	}
	number := func(name string, known func(*decision) bool, of func(*decision) float64) {
		columns = append(columns, column{name: name, cell: func(b []byte, d *decision) []byte {
			if !known(d) {
				return b
			}
			return output.AppendJSONNumber(b, of(d))
		}})
	}
	text("id", func(d *decision) string { return d.ID })
	if info.Regression != nil {
		for i, name := range valueNames {
			number(name, func(d *decision) bool { return d.Estimate != nil }, func(d *decision) float64 { return values(d)[i] })
		}
	} else {
		text("label", givenLabel)
		number("confidence", (*decision).Scored, func(d *decision) float64 { return d.Confidence })
	}
	text("reason", reason)
	if info.MultiLabel {
		text("labels", func(d *decision) string { return strings.Join(d.Labels, ";") })
	}
	for i := range top {
		listed := func(d *decision) bool { return i < len(d.Top) }
		text(fmt.Sprint("label_", i+1), func(d *decision) string {
			if !listed(d) {
				return ""
			}
			return d.Top[i].Label
		})
		number(fmt.Sprint("confidence_", i+1), listed, func(d *decision) float64 { return d.Top[i].Confidence })
	}
	for i, name := range scores {
		number(name, (*decision).Scored, func(d *decision) float64 { return d.Scores[i].Confidence })
	}
	return columns
}

func givenLabel(d *decision) string {
	if d.Reason != "" {
		return ""
	}
	return d.Label
}

// reason also marks an answer that is given for an unfamiliar document, since a
// further column would shift those that programs count on.
func reason(d *decision) string {
	if d.Familiarity < 0 {
		return string(classifier.Unfamiliar)
	}
	return string(d.Reason)
}

func values(d *decision) [3]float64 {
	return [...]float64{d.Estimate.Value, d.Estimate.Low, d.Estimate.High}
}

// tableColumns align rows that have not been seen yet. The labels are known, so
// their columns come first, and the id, of any length, last. A cell that is too
// wide pushes the rest of its row to the right, and is never cut.
func tableColumns(info classifier.Info, top int, scores []string) (columns []column) {
	const reasonWidth = len("(no evidence)")
	id := column{"id", func(b []byte, d *decision) []byte { return append(b, output.Line(d.ID)...) }, keptWidth}
	if g := info.Regression; g != nil {
		for i, name := range valueNames {
			columns = append(columns, column{name, func(b []byte, d *decision) []byte {
				if d.Estimate != nil {
					return append(b, output.Amount(values(d)[i], g.Deviation)...)
				} else if i == 0 {
					return appendLabels(b, d)
				}
				return b
			}, -reasonWidth})
		}
		return append(columns, id)
	}
	share := func(name string, of func(*decision) float64) column {
		return column{name, func(b []byte, d *decision) []byte {
			if !d.Scored() {
				return b
			}
			return appendShare(b, of(d))
		}, -output.Width(output.Line(name))}
	}
	widest := 0
	for _, label := range info.Labels {
		widest = max(widest, min(output.Width(output.Line(label)), 50))
	}
	labels := column{"label", appendLabels, max(widest, reasonWidth)}
	if info.MultiLabel {
		labels.width = max(2*widest+len(", "), reasonWidth)
	}
	columns = append(columns, labels, share("confidence", func(d *decision) float64 { return d.Confidence }))
	if top > 0 {
		columns = append(columns, column{"next best", appendNextBest, min(60, max(1, top-1)*(widest+len(" 49.9%, ")))})
	}
	for i, name := range scores {
		columns = append(columns, share(name, func(d *decision) float64 { return d.Scores[i].Confidence }))
	}
	return append(columns, id)
}

func appendLabels(b []byte, d *decision) []byte {
	switch {
	case d.Reason == classifier.LowConfidence:
		return append(b, "(unsure)"...)
	case d.Reason != "":
		return append(b, "("+strings.ReplaceAll(string(d.Reason), "_", " ")+")"...)
	case d.Labels == nil:
		return append(b, output.Line(d.Label)...)
	}
	return append(b, cmp.Or(output.Line(strings.Join(d.Labels, ", ")), "(none)")...)
}

func appendNextBest(b []byte, d *decision) []byte {
	others := d.Top
	if d.Reason == "" && len(others) > 0 {
		others = others[1:]
	}
	for i, c := range others {
		if i > 0 {
			b = append(b, ", "...)
		}
		b = appendShare(append(append(b, output.Line(c.Label)...), ' '), c.Confidence)
	}
	return b
}

// appendShare appends a probability as a percentage with one decimal.
func appendShare(b []byte, p float64) []byte {
	tenths := int64(1000*p + 0.5)
	return append(strconv.AppendInt(b, tenths/10, 10), '.', byte('0'+tenths%10), '%')
}

// align fills the cell that began at b[start] to a column's width, and adds the gap after it.
func align(b []byte, start, width int) []byte {
	filled := len(b) - start
	if slices.ContainsFunc(b[start:], func(c byte) bool { return c >= 0x80 }) {
		filled = output.Width(string(b[start:]))
	}
	end := len(b)
	b = output.AppendSpaces(b, max(width, -width)-filled)
	if width < 0 { // The cell and the spaces change places.
		copy(b[len(b)-(end-start):], b[start:end])
		output.AppendSpaces(b[:start], len(b)-end)
	}
	return append(b, "  "...)
}
