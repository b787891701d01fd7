package main

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/config"
	"github.com/doccls/doccls/internal/app/experiment"
	"github.com/doccls/doccls/internal/app/report"
	"github.com/doccls/doccls/internal/base/output"
)

func newExperimentCommand(app *app) *cobra.Command {
	var (
		data            dataFlags
		dir             string
		starter, schema bool
	)
	cmd := &cobra.Command{
		Use:   "experiment FILE -o DIR",
		Short: "Compare kernels and learners, and write a report",
		Long: `Try every candidate in an experiment file (YAML, TOML or JSON) on splits of the
training data, then train the best one and test it.

DIR gets report.html, results.json, results.csv and the best model. After an
interruption, the same command resumes.`,
		Example: `  doccls experiment --init > experiment.yaml    # a commented starter
  doccls experiment experiment.yaml -o results`,
		Args: func(cmd *cobra.Command, args []string) error {
			if starter || schema {
				if len(args) > 0 {
					return errors.New("--init and --schema print to standard output: doccls experiment --init > FILE")
				}
				return nil
			}
			return takes("FILE")(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case starter:
				app.printf("%s", config.Starter())
			case schema:
				app.printf("%s", config.Schema())
			case dir == "":
				return usagef("name a folder for the results with -o DIR")
			default:
				return runExperiment(cmd.Context(), app, &data, args[0], dir)
			}
			return nil
		},
	}
	cmd.Flags().StringVarP(&dir, "output", "o", "", "write the results to this `DIR`")
	cmd.Flags().BoolVar(&starter, "init", false, "print a commented experiment file that runs as it is")
	cmd.Flags().BoolVar(&schema, "schema", false, "print the JSON Schema of experiment files")
	cmd.MarkFlagsMutuallyExclusive("init", "schema")
	data.register(cmd)
	return cmd
}

func runExperiment(ctx context.Context, app *app, data *dataFlags, path, dir string) error {
	file, err := config.LoadFile(path)
	if err != nil {
		return err
	}
	reader, err := data.reader(app)
	if err != nil {
		return err
	}
	results, err := experiment.Run(ctx, file, experiment.Options{
		Dir: dir, Version: release(), Reader: reader, Threads: data.threads,
		Progress: app.progress, Skip: app.skip, Note: func(line string) { app.notef("%s", line) },
	})
	if err != nil {
		return err
	}
	for _, d := range results.DataSets {
		for _, caveat := range d.Caveats() {
			app.warnf("%s: %s", d.Name, caveat)
		}
	}
	switch app.format {
	case output.FormatJSON:
		return output.JSON(app.stdout, results)
	case output.FormatCSV:
		return results.WriteCSV(app.stdout)
	}
	for _, d := range results.DataSets {
		printRanking(app, d, dir)
	}
	app.printf("Report: %s\n", output.Line(filepath.Join(dir, "report.html")))
	return nil
}

func printRanking(app *app, d experiment.DataSet, dir string) {
	table := output.NewTable("accuracy", "macro-F1", "p", "learner", "kernel")
	table.Indent = "  "
	for i, r := range d.Ranking {
		p := output.Number(r.P, report.PValue(r.P))
		if i == 0 {
			p = output.Cell{}
		}
		table.Add(output.Percent(r.Accuracy), output.Float(r.MacroF1, 3), p, output.Text(r.Method()), output.Text(r.Kernel))
	}
	w := d.Winner
	app.printf("%s, on validation data (p: paired test against the winner)\n%s\n", d.Name, table)
	app.printf("Winner: %s\nTest:   %s right (%s to %s) of %s, macro-F1 %.3f\nModel:  %s (%s)\n\n",
		output.Line(w.String()), output.Share(w.Accuracy), output.Share(w.Interval.Low), output.Share(w.Interval.High),
		output.Count(d.Test.Documents, "document"), w.MacroF1,
		output.Line(filepath.Join(dir, w.Model)), output.Size(w.Bytes))
}
