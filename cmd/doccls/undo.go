package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/internal/app/filing"
	"github.com/doccls/doccls/internal/base/output"
)

func newUndoCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "undo DIR",
		Short: "Take back the last sort into a folder",
		Long: `Take back the last sort into DIR, even one that was stopped half way. Files get
their old names back. One that has changed since is left alone and named.
Run it again to take back the sort before that.`,
		Example: "  doccls undo archive/",
		Args:    takes("DIR"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return runUndo(cmd.Context(), app, args[0])
		},
	}
}

func runUndo(ctx context.Context, app *app, dir string) error {
	target, err := filing.Open(dir)
	if err != nil {
		return err
	}
	undone, err := target.Undo(ctx)
	err = errors.Join(err, target.Close())

	table, restored := output.NewTable("id", "action", "destination"), 0
	for _, m := range undone.Moves {
		action, destination := "move", m.To
		switch {
		case m.Err != nil:
			app.skip(fmt.Errorf("%s: %w", m.From, m.Err))
			continue
		case undone.Copies:
			action, destination = "remove", ""
		}
		restored++
		table.Add(output.Text(m.From), output.Text(action), output.Text(destination))
	}
	if restored > 0 || app.format == output.FormatCSV {
		err = errors.Join(err, table.Write(app.stdout, app.format))
	}
	if err != nil {
		return err
	}
	app.notef("Took back %s.", output.Count(restored, "file"))
	if undone.Blocked > 0 {
		app.notef("To try again where something was in the way: doccls undo %s", output.ShellWord(dir))
	}
	return nil
}
