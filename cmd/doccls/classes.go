package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/doccls/doccls/corpora"
)

// readClasses returns the lines of the file that --classes names, or nil for "".
func (a *app) readClasses(ctx context.Context, reader corpora.Reader, path string) (lines []string, err error) {
	if path == "" {
		return nil, nil
	}
	plain := corpora.Reader{Lines: true, Unlabelled: true, Encoding: reader.Encoding, Listener: reader.Listener}
	for doc, err := range a.open(plain, path) {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, fmt.Errorf("--classes: %w", err)
		}
		lines = append(lines, doc.Text)
	}
	if strings.TrimSpace(strings.Join(lines, "")) == "" {
		return nil, fmt.Errorf("--classes: %s names no class; write one a line", path)
	}
	return lines, nil
}
