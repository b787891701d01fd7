package main

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/app/flags"
	"github.com/doccls/doccls/internal/app/inspect"
	"github.com/doccls/doccls/internal/app/outfile"
	"github.com/doccls/doccls/internal/app/pipe"
	"github.com/doccls/doccls/internal/app/render"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/train/plan"
	"github.com/doccls/doccls/internal/train/shard"
)

func newSparkWorkCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "work",
		Short: "Run one step of training on one of Spark's partitions",
		Args:  takes(),
		RunE:  func(cmd *cobra.Command, _ []string) error { return shard.Work(cmd.Context(), app.stdin, app.stdout) },
	}
}

func newSparkTrainCommand(app *app) *cobra.Command {
	var (
		rows       shard.RowFormat
		partitions int
	)
	opts := trainOptions{Options: classifier.Options{Memory: 2e9}}
	cmd := &cobra.Command{
		Use:   "train MODEL",
		Short: "Give the Spark driver its orders, and write the model",
		Args:  takes("MODEL"),
		RunE: func(cmd *cobra.Command, args []string) error {
			began := time.Now()
			if partitions < 1 || opts.Memory < 1 {
				return usagef("--partitions and --memory must be above 0")
			}
			if err := opts.Check(); err != nil {
				return usageError{err}
			}
			opts.path, opts.Kernel, opts.Schema = args[0], plan.KernelNamed(opts.Kernel), rows.Schema()
			file := outfile.File{Path: opts.path, From: []string{outfile.Standard}, Kinds: []outfile.Kind{outfile.Model}}
			if err := file.Check(); err != nil {
				return err
			}
			cluster := shard.NewCluster(app.stdin, app.stdout, rows, partitions, opts.Memory)
			model, err := classifier.Train(shard.WithCluster(cmd.Context(), cluster), nil, opts.Options)
			if err != nil {
				return err
			}
			skipped, causes := cluster.Skipped()
			for _, cause := range causes {
				app.notef("skipped %s", flags.InText(cause))
			}
			app.skipped.Add(int64(skipped))
			for _, warning := range model.Warnings() {
				app.warnf("%v", warning)
			}
			if err := file.Copy(model); err != nil {
				return err
			}
			rounds := int64(cluster.Rounds)
			app.notef("%d rounds; each sent about %s to every executor and brought %s back", rounds, output.Size(cluster.Sent/rounds), output.Size(cluster.Received/rounds))
			return inspect.Training{
				Path: opts.path, Info: model.Info(), Options: opts.Options, Skipped: skipped, NoLabel: cluster.NoLabel(), Took: time.Since(began),
			}.Print(render.Screen{W: app.stderr, Format: app.format})
		},
	}
	pipe.DeclareCluster(cmd.Flags(), &rows, &opts.Options)
	cmd.Flags().BoolVar(&rows.Table, "table", false, "the rows were a table's")
	cmd.Flags().IntVar(&partitions, "partitions", 1, "deal the documents to at least `N` shards")
	return cmd
}
