package classifier

import (
	"errors"
	"fmt"

	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/model/modelfile"
	"github.com/doccls/doccls/internal/train/plan"
)

// Why a model cannot be loaded or used, for [errors.Is].
var (
	// ErrNotModel is a file of another kind.
	ErrNotModel = modelfile.ErrNotModel
	// ErrDamaged is a model that was cut short or altered.
	ErrDamaged = modelfile.ErrDamaged
	// ErrNewerRelease is a model that only a later release can read.
	ErrNewerRelease = modelfile.ErrNewer
	// ErrEmptyModel is a zero or nil Model, or a zero Decider.
	ErrEmptyModel = errors.New("the model is empty; make one with Train or Load")
)

// Why Train can learn nothing from its documents, for [errors.Is].
var (
	ErrNoDocuments = plan.ErrNoDocuments
	ErrOneClass    = plan.ErrOneClass
	ErrNoFeatures  = plan.ErrNoFeatures
)

// ErrNoAnswer is a document that is empty, or has nothing in it that the model knows.
var ErrNoAnswer = errors.New("the document has no answer")

// An UnknownLabelError reports a label that a model does not have.
type UnknownLabelError struct {
	Label string
	// Known are the model's labels.
	Known []string
}

func (e *UnknownLabelError) Error() string {
	return fmt.Sprintf("the model has no label %q; it has %s", e.Label, output.Some(e.Known))
}
