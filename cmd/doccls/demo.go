package main

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/demo"
	"github.com/doccls/doccls/internal/app/evaluate"
	"github.com/doccls/doccls/internal/app/render"
	"github.com/doccls/doccls/internal/base/output"
)

// The sentences of the pair have the same words. Neither is in the corpus.
var demoPair = [2]string{
	"The parcel was fine but the invoice was wrong",
	"The invoice was fine but the parcel was wrong",
}

// demoKernels are compared on the pair: one cannot see word order, and one can.
var demoKernels = [2]string{"words(1)", "words(1..3)"}

// A demoResult is what demo says.
type demoResult struct {
	Trained  int          `json:"training_documents"`
	Tested   int          `json:"test_documents"`
	Labels   []string     `json:"labels"`
	Accuracy float64      `json:"accuracy"`
	Pair     []demoAnswer `json:"pair"`
}

type demoAnswer struct {
	Text   string `json:"text"`
	Words  string `json:"single_words"`
	NGrams string `json:"ngrams"`
}

func newDemoCommand(app *app) *cobra.Command {
	var dir string
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Train and test on a small built-in corpus, or write it out",
		Long: `Train and test on a small built-in corpus of support messages, and show what
n-grams see that single words do not. It needs no data.

With --write it writes that corpus out instead, as the archive, inbox and tables
that the manual's examples use. It replaces no file.`,
		Example: `  doccls demo
  doccls demo --write demo && cd demo`,
		Args: takes(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("write") {
				return writeDemo(app, dir)
			}
			return runDemo(cmd.Context(), app)
		},
	}
	cmd.Flags().StringVar(&dir, "write", "", "write the sample data into the folder `DIR`")
	return cmd
}

func writeDemo(app *app, dir string) error {
	if dir == "" {
		return usagef("--write needs a folder's name")
	}
	if err := demo.Write(dir); err != nil {
		return err
	}
	table := output.NewTable("name", "holds")
	for _, sample := range demo.Samples {
		table.Add(output.Text(sample.Name), output.Text(sample.Holds))
	}
	result := struct {
		Folder  string        `json:"folder"`
		Samples []demo.Sample `json:"samples"`
	}{dir, demo.Samples}
	return render.Print(app.screen(), result, func() *output.Table { return table }, func() string {
		table.Indent = "  "
		return fmt.Sprintf(`Wrote sample data to %s. The messages are model-written and model-labelled.

%s
In that folder, try:

  doccls train mail/ -o mail.model
  doccls classify mail.model inbox/
`, output.Line(dir), table)
	})
}

func runDemo(ctx context.Context, app *app) error {
	train, test := corpora.Demo()
	began := time.Now()
	model, err := classifier.Train(ctx, train, classifier.Options{})
	if err != nil {
		return err
	}
	took := time.Since(began)
	metrics, err := evaluate.Model(ctx, model, test, classifier.EvaluateOptions{})
	if err != nil {
		return err
	}
	var compared [2]*classifier.Model
	for i, kernel := range demoKernels {
		if compared[i], err = classifier.Train(ctx, train, classifier.Options{Kernel: kernel}); err != nil {
			return err
		}
	}

	info := model.Info()
	result := demoResult{Trained: info.Documents, Tested: metrics.Documents, Labels: info.Labels, Accuracy: metrics.Accuracy}
	pair := output.NewTable("text", demoKernels[0], demoKernels[1])
	for _, text := range demoPair {
		answer := demoAnswer{text, compared[0].Classify(text).Label, compared[1].Classify(text).Label}
		result.Pair = append(result.Pair, answer)
		pair.Add(output.Text(text), output.Text(answer.Words), output.Text(answer.NGrams))
	}
	switch app.format {
	case output.FormatJSON:
		return output.JSON(app.stdout, result)
	case output.FormatCSV:
		return pair.Write(app.stdout, app.format)
	}
	classes := metrics.ClassTable()
	classes.Indent, pair.Indent = "  ", "  "
	app.printf(`The corpus is messages to a shop's support desk, model-written and model-labelled.

Trained on %d of them in %s. Of %d others, %s get the right label:

%s
These two sentences have the same words, so a model of single words must give
them the same label. One that also counts pairs and triples need not:

%s
Now try a folder of your own, with one subfolder a class:

  doccls train FOLDER -o my.model
  doccls classify my.model FILE...

Or get sample data to try every command on: doccls demo --write DIR
`, result.Trained, output.Duration(took), result.Tested, output.Share(result.Accuracy), classes, pair)
	return nil
}
