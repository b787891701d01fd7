package fitted

import (
	"strings"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/expr"
	"github.com/doccls/doccls/internal/machine"
)

// Evidence says what a document gave the kernel to go on, given whether it
// shares a feature with the training data. A numeric row always counts, even
// one of zeros: that is a point like any other.
func (k *Kernel) Evidence(doc corpora.Document, shared bool) machine.Evidence {
	evidence := machine.Empty
	for field, base := range expr.Bases(k.node) {
		blank := strings.TrimSpace(machine.Text(&doc, field)) == ""
		switch linear := base == (expr.Linear{}); {
		case linear && (doc.Vector != nil || doc.Text == ""), shared && !blank:
			return machine.Known
		case !blank || doc.Vector != nil || strings.TrimSpace(doc.Text) != "":
			evidence = machine.Unknown
		}
	}
	return evidence
}
