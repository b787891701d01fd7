package main

import (
	"slices"
	"strings"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/filing"
	"github.com/doccls/doccls/internal/app/input"
)

// waitingFolders returns patterns for the inbox and the folder for review that
// --config names, where they lie inside the data.
func (a *app) waitingFolders(paths []string) (patterns []string) {
	for _, path := range paths {
		patterns = append(patterns, filing.PatternsIn(path, a.config.Inbox, a.config.UnsureInto)...)
	}
	return patterns
}

// checkSchema warns of flags that would do nothing. It keeps the labels of
// tables from being taken for paths.
func (opts *trainOptions) checkSchema(app *app, reader corpora.Reader, paths []string) {
	hasFolders := func(path string) bool { return input.MayHoldFolders(reader, path) }
	if opts.Schema.Depth > 1 && !slices.ContainsFunc(paths, hasFolders) {
		app.warnf("--depth has no effect: it is for class folders, and a table's labels are no paths")
		opts.Schema.Depth = 0
	}
	if opts.Schema.Names && opts.Kernel != "" && !strings.Contains(strings.ToLower(opts.Kernel), corpora.NameField) {
		app.warnf("--names has no effect unless --kernel reads them, as in: + field(%q, norm(chars(3..5)))", corpora.NameField)
	}
}
