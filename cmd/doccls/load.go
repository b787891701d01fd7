package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/model/modelfile"
)

// mapModel is classifier.LoadFile without the copy, which is most of the time
// that one small document takes. It is not for a process that may run for days:
// a mapped model changes under it if someone copies another over the file.
func mapModel(path string) (*classifier.Model, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // The mapping outlives it.
	var model *classifier.Model
	b, err := modelfile.Map(file)
	if err == nil {
		model, err = classifier.Load(b)
	}
	if _, named := errors.AsType[*os.PathError](err); err != nil && !named {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return model, err
}
