package modelfile

import "errors"

// Every error of Decode and CheckHeader is one of these.
var (
	ErrNotModel = errors.New("not a doccls model")
	ErrDamaged  = errors.New("the model is damaged")
	ErrNewer    = errors.New("it is from a newer doccls")
)

// truncatedError is damage that has a name of its own.
type truncatedError struct{ detail string }

func (e truncatedError) Error() string { return "the model is truncated: " + e.detail }
func (e truncatedError) Unwrap() error { return ErrDamaged }
