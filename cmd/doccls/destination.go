package main

import (
	"context"
	"os"
	"slices"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/app/outfile"
	"github.com/doccls/doccls/internal/app/render"
	"github.com/doccls/doccls/internal/base/atomicfile"
)

// A modelDestination is where -o sends a model: a file, or standard output.
type modelDestination struct {
	app      *app
	file     outfile.File
	toStdout bool
}

// modelDestination checks a path before any time is spent on the model, which is
// made from these lists of paths.
func (a *app) modelDestination(path string, from ...[]string) (modelDestination, error) {
	file := outfile.File{Path: path, From: slices.Concat(from...), Kinds: []outfile.Kind{outfile.Model}}
	named, err := os.Stat(path)
	isStdout := err == nil && os.SameFile(a.stdout.file(), named) && path != os.DevNull
	d := modelDestination{a, file, path == "-" || isStdout && atomicfile.IsStream(path)}
	switch {
	case !d.toStdout:
		return d, file.Check()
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
		return screen, d.file.Copy(model)
	}
	screen.W = d.app.stderr
	_, err := model.WriteTo(d.app.stdout)
	return screen, err
}

// checkStdout refuses a standard output that is one of these inputs, and would grow while it is read.
func (a *app) checkStdout(inputs ...string) error {
	if input, is := outfile.Among(a.stdout.file(), inputs); is {
		return usagef("standard output is the input %s; send it to another file", input)
	}
	return nil
}
