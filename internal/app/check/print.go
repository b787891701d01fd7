package check

import (
	"cmp"
	_ "embed" // for the page
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/doccls/doccls/internal/app/render"
	"github.com/doccls/doccls/internal/app/web"
	"github.com/doccls/doccls/internal/base/output"
)

// A Report is a Result, with the paths of the model and the data that its advice names.
type Report struct {
	Result
	Model string
	Data  []string
	// Version is that of doccls.
	Version string
}

// Verdict says in a sentence whether the model is stale.
func (r Report) Verdict() string {
	if r.Stale {
		return "The model is stale: " + strings.Join(r.Causes, ", and ") + "."
	}
	return "The model is not stale."
}

// Next says what to do.
func (r Report) Next() string {
	const few = 50
	model, data := output.ShellWord(r.Model), ""
	for _, path := range r.Data {
		data += " " + output.ShellWord(path)
	}
	switch {
	case r.Stale && r.Values != nil:
		return "Give some of these documents their targets, and train again with them."
	case r.Stale:
		return "Label some of these documents, with a new class for each new kind, and train again with them: doccls label" + data + " -o labels.jsonl"
	case r.Documents < few:
		return fmt.Sprintf("Check again with %d documents or more, since fewer show only a gross change.", few)
	case len(r.Groups) > 0:
		return "Look at the groups, and check again later to see whether they grow."
	case len(r.Classes) > 0:
		return "The mix of classes has changed. Label a hundred recent documents, and refit confidence: doccls calibrate " + model + " LABELLED -o " + model
	}
	return "Nothing, until the next check."
}

// Change words a class's.
func (c Class) Change() string {
	if c.Share > c.Expected {
		return "Grew"
	}
	return "Shrank"
}

func (v Values) String() string {
	return fmt.Sprintf("mean %s, and %s in training", output.Amount(v.Mean, v.deviation), output.Amount(v.Expected, v.deviation))
}

// Heading says what a group is, but for its words and examples.
func (g Group) Heading() string {
	heading := output.Count(g.Size, "document")
	if g.New {
		heading += " of a new kind"
	}
	if g.Label != "" {
		heading += ", mostly taken for " + strconv.Quote(g.Label)
	}
	return heading
}

// Print writes the report. CSV is the table of groups.
func (r Report) Print(s render.Screen) error {
	record := struct {
		Result
		Next string `json:"next"`
	}{r.Result, r.Next()}
	return render.Print(s, record, r.table, func() string { return r.text(cmp.Or(s.Columns, 120)) })
}

func (r Report) table() *output.Table {
	table := output.NewTable("size", "new", "label", "words", "ids")
	for _, g := range r.Groups {
		table.Add(output.Int(g.Size), output.Text(strconv.FormatBool(g.New)), output.Text(g.Label),
			output.Text(strings.Join(g.Words, ";")), output.Text(strings.Join(g.IDs, ";")))
	}
	return table
}

func (r Report) text(columns int) string {
	const mostClasses = 10
	f := new(render.Facts)
	f.Add("Unfamiliar", "%s of %s, where %s is expected", output.Share(r.Unfamiliar), output.Count(r.Documents, "document"), output.Share(r.Expected))
	if r.Values != nil {
		f.Add("Values", "%s", r.Values)
	} else if len(r.Classes) == 0 {
		f.Add("Classes", "none clearly grew or shrank")
	}
	for _, c := range r.Classes[:min(mostClasses, len(r.Classes))] {
		f.Add(c.Change(), "%q, from %s in training to %s", c.Label, output.Share(c.Expected), output.Share(c.Share))
	}
	if more := len(r.Classes) - mostClasses; more > 0 {
		f.Add("", "and %s changed less", output.Count(more, "class"))
	}
	var text strings.Builder
	text.WriteString(f.String())
	for i, g := range r.Groups {
		fmt.Fprintf(&text, "\nGroup %d: %s\n  Words: %s\n", i+1, output.Line(g.Heading()), output.Line(cmp.Or(strings.Join(g.Words, ", "), "none")))
		for j, id := range g.IDs {
			fmt.Fprintf(&text, "  %s\n    %s\n", output.Line(id), output.Excerpt(g.Excerpts[j], max(20, columns-4)))
		}
	}
	fmt.Fprintf(&text, "\n%s\nNext: %s\n", r.Verdict(), output.Line(r.Next()))
	return text.String()
}

//go:embed page.html
var page string

// WritePage writes the report as HTML.
func (r Report) WritePage(w io.Writer) error {
	t, err := web.Template("page").Parse(page)
	if err != nil {
		return err
	}
	return t.Execute(w, r)
}
