package main

import (
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/app/annotate"
	"github.com/doccls/doccls/internal/app/render"
	"github.com/doccls/doccls/internal/base/bytesize"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/train"
	"github.com/doccls/doccls/internal/train/plan"
	"github.com/doccls/doccls/internal/train/shard"
)

// sparkProtocol changes whenever the driver must change with the binary.
const sparkProtocol = 1

func newSparkCommand(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:    "spark",
		Short:  "Serve the Spark driver",
		Long:   "These commands are private to the driver in examples/spark of the same release.",
		Hidden: true,
	}
	cmd.AddCommand(newSparkClassifyCommand(app), newSparkTrainCommand(app), &cobra.Command{
		Use:   "work",
		Short: "Run one step of training on one partition",
		Args:  takes(),
		RunE:  func(cmd *cobra.Command, _ []string) error { return shard.Work(cmd.Context(), app.stdin, app.stdout) },
	}, &cobra.Command{
		Use:   "protocol",
		Short: "Print the version of these commands",
		Args:  takes(),
		Run:   func(*cobra.Command, []string) { app.printf("%d\n", sparkProtocol) },
	})
	return cmd
}

func registerRowFormat(flags *pflag.FlagSet, rows *shard.RowFormat) {
	flags.StringVar(&rows.TextColumn, "text-column", "", "`NAME` of the column with the text")
	flags.StringVar(&rows.LabelColumn, "label-column", "", "`NAME` of the column with the labels")
	flags.Var((*bytesize.Size)(&rows.MaxText), "max-text", "the most text in one document")
	flags.BoolVar(&rows.Table, "table", false, "the rows were a table's")
}

func newSparkClassifyCommand(app *app) *cobra.Command {
	var (
		rows    shard.RowFormat
		abstain abstainFlags
		shared  uint
	)
	cmd := &cobra.Command{
		Use:   "classify MODEL",
		Short: "Answer batches of rows",
		Args:  takes("MODEL"),
		RunE: func(cmd *cobra.Command, args []string) error {
			model, err := loadClasses(args[0], "Spark")
			if err != nil {
				return err
			}
			if column := model.Expected().Vector; column != "" {
				return fmt.Errorf("%s reads the vector column %q, and Spark passes only text; use classify", args[0], column)
			}
			decider, err := abstain.decider(app, model, classifier.Policy{})
			if err != nil {
				return err
			}
			if shared == 0 {
				return annotate.Serve(cmd.Context(), decider, rows, app.stdin, app.stdout)
			}
			box := &annotate.Mailbox{File: os.NewFile(uintptr(shared), "the shared file"), In: app.stdin, Out: app.stdout}
			return annotate.Serve(cmd.Context(), decider, rows, box, box)
		},
	}
	registerRowFormat(cmd.Flags(), &rows)
	cmd.Flags().UintVar(&shared, "shared", 0, "pass batches through the file with descriptor `N`, not through the pipes")
	abstain.register(cmd)
	return cmd
}

func newSparkTrainCommand(app *app) *cobra.Command {
	var (
		rows       shard.RowFormat
		partitions int
	)
	opts := trainOptions{Options: classifier.Options{Memory: 2e9}}
	cmd := &cobra.Command{
		Use:   "train MODEL",
		Short: "Give the driver its orders, and write the model",
		Args:  takes("MODEL"),
		RunE: func(cmd *cobra.Command, args []string) error {
			began := time.Now()
			if partitions < 1 || opts.Memory < 1 {
				return usagef("--partitions and --memory must be above 0")
			}
			if err := opts.Check(); err != nil {
				return usageError{err}
			}
			opts.path = args[0]
			if err := checkModelPath(opts.path, "-o"); err != nil {
				return err
			}
			cluster := shard.NewCluster(app.stdin, app.stdout, rows, partitions, opts.Memory)
			result, err := train.OnCluster(cmd.Context(), cluster, sparkJob(opts.Options))
			if err != nil {
				return err
			}
			skipped, causes := cluster.Skipped()
			for _, cause := range causes {
				app.notef("skipped %s", cause)
			}
			app.skipped.Add(int64(skipped))
			for _, warning := range result.Warnings {
				app.warnf("%v", warning)
			}
			model, err := classifier.Load(result.File)
			if err != nil {
				return err
			}
			if err := model.Save(opts.path); err != nil {
				return err
			}
			rounds := int64(cluster.Rounds)
			app.notef("%d rounds; each sent about %s to every executor and brought %s back", rounds, output.Size(cluster.Sent/rounds), output.Size(cluster.Received/rounds))
			return render.Screen{W: app.stderr, Format: app.format}.Training(render.Training{
				Path: opts.path, Info: model.Info(), Outlook: result.Outlook, Options: opts.Options, Skipped: skipped, Took: time.Since(began),
			})
		},
	}
	flags := cmd.Flags()
	registerRowFormat(flags, &rows)
	flags.BoolVar(&rows.SkipBadRows, "skip-bad-rows", false, "leave out rows that cannot be read")
	flags.IntVar(&partitions, "partitions", 1, "deal the documents to at least `N` shards")
	flags.StringVar(&opts.Kernel, "kernel", "", "kernel `EXPR` with an explicit map")
	flags.Float64Var(&opts.C, "c", 0, "the SVM's cost `X` of a margin error")
	flags.Float64Var(&opts.Tolerance, "tolerance", 0, "stop when the optimality conditions hold to within `X`")
	flags.Uint64Var(&opts.Seed, "seed", 0, "seed `N` of the hold-out and of the solver's order")
	flags.Var((*bytesize.Size)(&opts.MaxSize), "max-size", "prune the model to fit this size")
	flags.Var((*bytesize.Size)(&opts.Memory), "memory", "about the most memory of each process")
	flags.BoolVar(&opts.Balanced, "balanced", false, balancedUsage)
	flags.IntVar(&opts.MaxClasses, "max-classes", 0, "refuse data with more than `N` classes")
	return cmd
}

// sparkJob returns the job for the flags of "spark train".
func sparkJob(o classifier.Options) train.Job {
	r := plan.Recipe{Kernel: o.Kernel, Tolerance: o.Tolerance, Seed: o.Seed, Balanced: o.Balanced, MaxSize: o.MaxSize, Memory: o.Memory, MaxClasses: o.MaxClasses}
	if o.C != 0 {
		r.Cs = []float64{o.C}
	}
	return train.Job{Recipe: r}
}
