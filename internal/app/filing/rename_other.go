//go:build unix && !linux && !darwin

package filing

import "errors"

func renameExclusive(_, _ string) error { return errors.ErrUnsupported }
