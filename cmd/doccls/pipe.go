package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/internal/app/pipe"
)

func newPipeCommand(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:    "pipe",
		Short:  "Serve the Python package",
		Long:   "These commands are private to the Python package of the same release.",
		Hidden: true,
		Args:   takes(),
		// The client's settings must decide alone, whatever the environment holds.
		PersistentPreRun: func(*cobra.Command, []string) { app.started = true },
		RunE: func(cmd *cobra.Command, _ []string) error {
			var session pipe.Session
			if os.Getenv("GOGC") == "" {
				var held []byte
				defer runtime.KeepAlive(&held)
				session.BeforeTraining = func(memory int64) {
					if debug.SetGCPercent(tightGC); memory == 0 {
						held = make([]byte, ballast)
					}
				}
			}
			return session.Serve(cmd.Context(), app.stdin, app.stdout)
		},
	}
	cmd.AddCommand(newSparkTrainCommand(app), newSparkWorkCommand(app))
	return cmd
}
