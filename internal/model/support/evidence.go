package support

import (
	"strings"

	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/feature"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/model"
)

// evidenceOf says what a document gave the kernel to go on, given whether it
// shares a feature with the training data. A numeric row always counts, even
// one of zeros: that is a point like any other.
func evidenceOf(kernel expr.Node, doc document.Document, shared bool) model.Evidence {
	evidence := model.Empty
	for field, base := range expr.Bases(kernel) {
		blank := strings.TrimSpace(feature.Text(&doc, field)) == ""
		switch linear := expr.ReadsVector(base); {
		case linear && (doc.Vector != nil || doc.Text == ""), shared && !blank:
			return model.Known
		case !blank || doc.Vector != nil || strings.TrimSpace(doc.Text) != "":
			evidence = model.Unknown
		}
	}
	return evidence
}
