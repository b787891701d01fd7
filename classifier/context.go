package classifier

import (
	"context"

	"github.com/doccls/doccls/internal/model/support"
)

// WithContext returns the model with its kernel values bound to ctx: once that has
// ended, a document that is being compared with support vectors gets ctx's error.
// That can take minutes with a sequence kernel. A model of explicit weights scores
// in one pass over the text, and is returned as it is.
func (m *Model) WithContext(ctx context.Context) *Model {
	if m.empty() {
		return m
	}
	stored, ok := m.trained.Scorer.(*support.Model)
	if !ok {
		return m
	}
	trained := *m.trained
	trained.Scorer = stored.WithContext(ctx)
	return &Model{file: m.file, trained: &trained, warnings: m.warnings, outlook: m.outlook}
}
