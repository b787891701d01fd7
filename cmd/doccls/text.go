package main

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/output"
)

func newTextCommand(app *app) *cobra.Command {
	var data dataFlags
	cmd := &cobra.Command{
		Use:   "text FILE...",
		Short: "Print the text that the classifier would see",
		Long: `Print the text that the classifier would see in files, folders, tables or
standard input (-). Unless one file is one document, a line with its id comes
before each text. --format json adds labels and fields, such as a mail's headers.`,
		Example: `  doccls text invoice.pdf
  doccls text old.doc --extract 'doc=antiword {}'`,
		Args: takes("FILE..."),
		RunE: func(cmd *cobra.Command, paths []string) error {
			reader, err := data.reader(app)
			if err != nil {
				return err
			}
			reader.Unlabelled = true
			return printTexts(cmd.Context(), app, reader, paths)
		},
	}
	data.register(cmd)
	return cmd
}

// A textRecord is one line of the JSON output.
type textRecord struct {
	ID     string      `json:"id"`
	Text   string      `json:"text"`
	Labels []string    `json:"labels,omitempty"`
	Fields []textField `json:"fields,omitempty"`
}

type textField struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

func printTexts(ctx context.Context, app *app, reader corpora.Reader, paths []string) error {
	if app.format == output.FormatCSV {
		app.printf("id,text\n")
	}
	for doc, err := range app.readable(app.openRowsOrWhole(reader, anyTable, paths...)) {
		if err != nil {
			return err
		}
		if doc.Text == "" {
			doc.Text = vectorText(doc.Vector)
		}
		switch app.format {
		case output.FormatJSON:
			record := textRecord{ID: doc.ID, Text: doc.Text, Labels: doc.Labels}
			for _, f := range doc.Fields {
				record.Fields = append(record.Fields, textField(f))
			}
			err = output.JSON(app.stdout, record)
		case output.FormatCSV:
			app.printf("%s,%s\n", output.AppendCSV(nil, doc.ID), output.AppendCSV(nil, doc.Text))
		default:
			if len(paths) > 1 || doc.ID != paths[0] {
				app.printf("==> %s <==\n", output.Line(doc.ID))
			}
			text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(doc.Text)
			app.printf("%s\n", output.Lines(strings.TrimSuffix(text, "\n")))
		}
		if err := cmp.Or(err, app.stdout.err, ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

// vectorText spells a numeric row as a LIBSVM file does.
func vectorText(vector []corpora.Component) string {
	pairs := make([]string, len(vector))
	for i, c := range vector {
		pairs[i] = strconv.Itoa(c.Index) + ":" + strconv.FormatFloat(c.Value, 'g', -1, 64)
	}
	return strings.Join(pairs, " ")
}
