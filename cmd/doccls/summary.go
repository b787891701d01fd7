package main

import (
	"io"
	"time"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/app/render"
	"github.com/doccls/doccls/internal/base/output"
)

// A trainSummary is what the Spark verb says when it is done.
type trainSummary render.Training

func summarize(opts *trainOptions, info classifier.Info, skipped int, took time.Duration) trainSummary {
	return trainSummary{Path: opts.path, Info: info, Options: opts.Options, Skipped: skipped, Took: took}
}

func (s trainSummary) write(w io.Writer, format output.Format, columns int) error {
	return render.Screen{W: w, Format: format, Columns: columns}.Training(render.Training(s))
}
