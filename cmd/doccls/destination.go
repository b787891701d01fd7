package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/app/render"
	"github.com/doccls/doccls/internal/base/atomicfile"
	"github.com/doccls/doccls/internal/model/modelfile"
)

// A modelDestination is where -o sends a model: a file, or standard output.
type modelDestination struct {
	app      *app
	path     string
	toStdout bool
}

// modelDestination checks a path before any time is spent on the model.
func (a *app) modelDestination(path string) (modelDestination, error) {
	d := modelDestination{a, path, path == "-" || isFile(a.stdout.w, path) && atomicfile.IsStream(path)}
	switch {
	case !d.toStdout:
		return d, checkModelPath(path, "-o")
	case a.stdout.columns > 0:
		return d, usagef("a model is not text, so it is not written to a terminal; give -o a file")
	}
	return d, nil
}

// save prints a new model's warnings and writes it. It returns the screen for its summary.
func (d modelDestination) save(ctx context.Context, model *classifier.Model) (render.Screen, error) {
	screen := d.app.screen()
	for _, warning := range model.Warnings() {
		d.app.warnf("%v", warning)
	}
	if err := ctx.Err(); err != nil {
		return screen, err
	}
	if !d.toStdout {
		return screen, model.Save(d.path)
	}
	screen.W = d.app.stderr
	_, err := model.WriteTo(d.app.stdout)
	return screen, err
}

// checkModelPath refuses, before any time is spent, a path that cannot be
// written or that holds something other than a model, such as the data itself.
func checkModelPath(path, flag string) error {
	if err := atomicfile.Check(path); err != nil || atomicfile.IsStream(path) {
		return err
	}
	file, err := os.Open(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	head, err := io.ReadAll(io.LimitReader(file, 64))
	if err == nil && len(head) > 0 && !bytes.HasPrefix(head, []byte(modelfile.Magic)) {
		return fmt.Errorf("%s exists and is not a model; give %s another name, or remove it first", path, flag)
	}
	return err
}

// isFile reports whether w is the open file at path.
func isFile(w io.Writer, path string) bool {
	file, ok := w.(*os.File)
	if !ok {
		return false
	}
	open, err := file.Stat()
	if err != nil {
		return false
	}
	named, err := os.Stat(path)
	return err == nil && os.SameFile(open, named) && path != os.DevNull
}
