// Package report writes one HTML page about models and how they compare.
//
// The page needs no network and runs no script, and its content security
// policy forbids both. Charts are laid out by gonum/plot and inlined as SVG.
package report

import (
	"embed"
	"fmt"
	"html/template"
	"io"

	"github.com/doccls/doccls/internal/app/web"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/train/metrics"
)

// A Page is everything that a report shows.
type Page struct {
	Title    string
	Sections []Section
	// Version is that of doccls.
	Version string
	// Settings, if not empty, is the experiment file that repeats the page.
	Settings string
}

// A Section is about one data set.
type Section struct {
	Name string
	// Method says in a few sentences how the figures were measured.
	Method string
	// Notes are what a reader should know before trusting the figures.
	Notes []string
	// Ranking, best first, and Curves are empty for a model on its own.
	Ranking []Rank
	Curves  []Curve
	// Metric, if not empty, heads a further column of the Ranking.
	Metric   string
	Baseline Baseline
	// Model is the file of the Ranking's winner, and Command trains it again.
	Model, Command string
	// Study is nil for a regression, which has Values.
	Study  *Study
	Values *ValueStudy
}

// A Rank is a candidate's result on validation data.
type Rank struct {
	Kernel string
	// Learner includes its settings, as in "svm, C = 4".
	Learner           string
	Accuracy, MacroF1 float64
	Interval          metrics.Interval
	// P is the p-value of a paired test against the first rank.
	P       float64
	Seconds float64
	// Metric is the text in the Section's column of that name.
	Metric string
}

// A Baseline is what always answering the largest class gets on validation data.
type Baseline struct {
	Label             string
	Accuracy, MacroF1 float64
}

// A Curve is a learning curve.
type Curve struct {
	Name   string
	Points []CurvePoint
}

// A CurvePoint is the accuracy reached with so many training documents.
type CurvePoint struct {
	Documents, Accuracy float64
}

//go:embed page.html values.html page.css
var files embed.FS

// Write writes the page as HTML.
func (p Page) Write(w io.Writer) error {
	// The templates are parsed here and not at start-up, which other commands
	// would pay for.
	page, err := web.Template("page.html").Funcs(template.FuncMap{
		"size":        output.Size,
		"count":       output.Count,
		"pValue":      output.PValue,
		"seconds":     func(s float64) string { return fmt.Sprintf("%.2f s", s) },
		"next":        func(i int) int { return i + 1 },
		"colour":      func(i int) template.CSS { return template.CSS(classPaint(i)) },
		"ranking":     rankingCharts,
		"learning":    learningChart,
		"reliability": reliabilityChart,
		"coverage":    coverageChart,
		"heatMaps":    heatMaps,
		"documentMap": documentMap,
	}).ParseFS(files, "page.html", "values.html", "page.css")
	if err != nil {
		return err
	}
	return page.Execute(w, p)
}
