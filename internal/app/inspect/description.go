// Package inspect describes a model to its user: for inspect and serve, and at the
// end of train and calibrate.
package inspect

import (
	"math"
	"strconv"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
)

// A Description is the JSON of a model, as inspect and serve give it.
type Description struct {
	classifier.Info
	// Log10Dimensions is nil for a space of infinite dimension.
	Log10Dimensions *float64 `json:"log10_dimensions"`
	// Expect takes the place of HeldOut. It is nil if no document was held out.
	Expect *classifier.HeldOut `json:"held_out"`
	Reads  Reads               `json:"reads"`
}

// Reads says how a model reads its documents. It leaves out what is as by default.
type Reads struct {
	TextColumns    []string `json:"text_columns,omitempty"`
	LabelColumns   []string `json:"label_columns,omitempty"`
	LabelSeparator string   `json:"label_separator,omitempty"`
	TargetColumn   string   `json:"target_column,omitempty"`
	VectorColumn   string   `json:"vector_column,omitempty"`
	// Depth is a number above 1, or "all".
	Depth string `json:"depth,omitempty"`
	Names bool   `json:"names,omitempty"`
	// OCR is the language of scans.
	OCR string `json:"ocr,omitempty"`
	// TextRules counts from 1.
	TextRules int `json:"text_rules"`
}

// Describe returns the description of a model.
func Describe(info classifier.Info) Description {
	s := info.Schema
	d := Description{Info: info, Reads: Reads{
		TextColumns: s.Text, LabelColumns: s.Labels, LabelSeparator: s.LabelSeparator,
		TargetColumn: s.Target, VectorColumn: s.Vector, Names: s.Names, OCR: s.OCR, TextRules: 1 + int(info.TextRules),
	}}
	if s.Depth == corpora.AllLevels {
		d.Reads.Depth = "all"
	} else if s.Depth > 1 {
		d.Reads.Depth = strconv.Itoa(s.Depth)
	}
	if !math.IsInf(info.Dimensions, 0) {
		d.Log10Dimensions = &info.Dimensions
	}
	if info.HeldOut.Documents > 0 {
		d.Expect = &info.HeldOut
	}
	return d
}
