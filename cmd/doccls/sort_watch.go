package main

import (
	"context"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/filing"
	"github.com/doccls/doccls/internal/app/reload"
)

// keepSorted is sort --watch.
func (opts *sortOptions) keepSorted(ctx context.Context, app *app, reader corpora.Reader, modelPath string) error {
	model, err := reload.Open(modelPath, func(path string) (filing.Judge, error) {
		judge, err := opts.judge(app, reader, path)
		if err != nil {
			return judge, err
		}
		return judge, opts.CheckFolders(judge.Folders)
	})
	if err != nil {
		return err
	}
	w := opts.pace
	w.Judge = func() (filing.Judge, bool) {
		replaced, err := model.Refresh()
		if err != nil {
			app.warnf("keeping the earlier model: %v", err)
		} else if replaced {
			app.notef("Loaded the new %s.", modelPath)
		}
		return model.Current(), replaced
	}
	w.Started = func() {
		if opts.Apply {
			app.notef("Watching %s. Ctrl-C stops.", opts.Inbox)
		} else {
			app.notef("Watching %s, and only printing the plan: add --apply to carry it out. Ctrl-C stops.", opts.Inbox)
		}
	}
	shown := filing.PrintOptions{Duplicates: true, Log: true}
	w.Report = func(outcomes []filing.Outcome) error {
		app.stderr.clear()
		warnOfOutcomes(app, outcomes)
		err := filing.Print(app.screen(), outcomes, shown)
		shown.Continued = true
		return err
	}
	return opts.Watch(ctx, w)
}
