package main

import (
	"context"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/report"
	"github.com/doccls/doccls/internal/base/atomicfile"
)

// writeReport writes the page about one model on these labelled documents.
func writeReport(ctx context.Context, app *app, path, title string, model *classifier.Model, docs []corpora.Document, threads int) error {
	app.progress("writing the report", 0, 0)
	study, err := report.NewStudy(ctx, model, docs, threads)
	if err != nil {
		return err
	}
	page := report.Page{Title: title, Version: release(), Sections: []report.Section{{Study: study}}}
	return atomicfile.Write(path, page.Write)
}
