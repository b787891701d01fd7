package report_test

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/report"
	"github.com/doccls/doccls/internal/base/atomicfile"
	"github.com/doccls/doccls/internal/dev/chromium"
	"github.com/doccls/doccls/internal/dev/testenv"
	"github.com/doccls/doccls/internal/train/metrics"
)

const (
	script      = `<script>document.title="ran"</script><img src="absent.png">`
	markupLabel = `</text></svg><b>"x"`
	cjkLabel    = "体育新闻"
)

// writePage reports on a real model of made-up classes. One test document has
// markup for its name and text, and the wrong label.
func writePage(t *testing.T, classes int) string {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	labels := []string{markupLabel, cjkLabel}
	for i := len(labels); i < classes; i++ {
		labels = append(labels, fmt.Sprint("a_rather_long_name_of_a_class_", i))
	}
	write := func(each int) (docs []corpora.Document) {
		for class, label := range labels {
			for range each {
				text := fmt.Sprintf("topic%d word%d word%d", class, random.IntN(30), random.IntN(30))
				docs = append(docs, corpora.Document{ID: fmt.Sprint(len(docs)), Text: text, Labels: []string{label}})
			}
		}
		return docs
	}
	model, err := classifier.Train(t.Context(), corpora.Slice(write(6)), classifier.Options{Kernel: "norm(words(1))"})
	if err != nil {
		t.Fatal(err)
	}
	test := append(write(2), corpora.Document{ID: script, Text: "topic0 topic0 " + script, Labels: []string{cjkLabel}})
	study, err := report.NewStudy(t.Context(), model, test, classifier.EvaluateOptions{})
	if err != nil {
		t.Fatal(err)
	}
	page := report.Page{Title: "Title " + script, Settings: script, Sections: []report.Section{{
		Name: script, Method: script, Notes: []string{script}, Study: study, Model: script, Command: script, Metric: "average precision",
		Ranking: []report.Rank{
			{Kernel: script, Metric: "0.900 ± 0.001", Accuracy: 0.9, Interval: metrics.Wilson(0.9, 100)},
			{Kernel: strings.Repeat("norm(words(1))+", 20), Metric: "0.700 ± 0.001", Accuracy: 0.7, Interval: metrics.Wilson(0.7, 100)},
		},
		Curves: []report.Curve{{Name: script, Points: []report.CurvePoint{{Documents: 10, Accuracy: 0.5}, {Documents: 100, Accuracy: 0.9}}}},
	}}}
	return save(t, page)
}

// save returns the address of a page's file.
func save(t *testing.T, page report.Page) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.html")
	if err := atomicfile.Write(path, page.Write); err != nil {
		t.Fatal(err)
	}
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
}

// inspect returns what a reader of the page would see. A chart is drawn if it
// fills room on the screen and has a mark in a colour other than the grid's.
const inspect = `({
	Title: document.title,
	Text: document.querySelector(".mistakes").innerText,
	Labels: [...document.querySelectorAll(".confusion text")].map(t => t.textContent),
	Injected: document.querySelectorAll("script, img, svg b").length,
	Drawn: [...document.querySelectorAll("svg.chart")].filter(svg =>
		svg.getBoundingClientRect().width > 200 && svg.getBoundingClientRect().height > 15 &&
		[...svg.querySelectorAll("g > path")].some(mark =>
			mark.getBoundingClientRect().width > 0 && !["none", "rgb(0, 0, 0)"].includes(getComputedStyle(mark).fill))
	).map(svg => svg.classList[1]),
})`

// unreadable lists the numbers that break or leave their cell, what must be scrolled
// sideways, and the tables whose headings are out of sight at their last row.
const unreadable = `(() => {
	const faults = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), range = new Range();
	while (walker.nextNode()) {
		const node = walker.currentNode, cell = node.parentElement.closest("td, dd")?.getBoundingClientRect();
		for (const number of cell ? node.data.matchAll(/\d[\d.,]*%?/g) : []) {
			range.setStart(node, number.index);
			range.setEnd(node, number.index + number[0].length);
			const boxes = range.getClientRects();
			if (boxes.length > 1 || boxes[0]?.right > cell.right + 1) faults.push("number " + node.data);
		}
	}
	for (const e of document.querySelectorAll("div")) if (e.scrollWidth > e.clientWidth + 12) faults.push("wide " + e.className);
	for (const table of document.querySelectorAll(".classes, .ranking")) {
		table.querySelector("tbody tr:last-child").scrollIntoView({block: "end"});
		const heading = table.querySelector("th.number"), box = heading.getBoundingClientRect();
		if (document.elementFromPoint(box.x + 5, box.y + 8) !== heading) faults.push("headings of " + table.className);
	}
	scrollTo(0, 0);
	return faults;
})()`

type sight struct {
	Title, Text               string
	Labels, Drawn, Unreadable []string
	Injected, Overflow        int
}

// visit opens a page, and returns what it shows, its requests and its complaints.
func visit(browser *chromium.Browser, address string, width int64) (seen sight, requests, complaints []string) {
	browser.Open(address, width)
	seen = chromium.Evaluate[sight](browser, inspect)
	seen.Overflow = browser.Overflow()
	seen.Unreadable = chromium.Evaluate[[]string](browser, unreadable)
	return seen, browser.Requests(), browser.Complaints()
}

func TestPageWorksInChromium(t *testing.T) {
	browser := chromium.Start(t)
	for _, classes := range []int{2, 150} {
		address := writePage(t, classes)
		charts := []string{"strip", "strip", "learning", "reliability", "coverage", "confusion", "map"}
		if classes > 20 {
			charts = slices.Insert(charts, 6, "overview")
		}
		for _, width := range []int64{chromium.Wide, chromium.Narrow} {
			seen, requests, complaints := visit(browser, address, width)
			check := func(ok bool, format string, args ...any) {
				if !ok {
					t.Errorf("%d classes, %d pixels: %s", classes, width, fmt.Sprintf(format, args...))
				}
			}
			check(len(complaints) == 0, "the console says %q", complaints)
			check(slices.Equal(requests, []string{address}), "requests: %q", requests)
			check(slices.Equal(seen.Drawn, charts), "drawn: %q, want %q", seen.Drawn, charts)
			check(len(seen.Unreadable) == 0, "%q", seen.Unreadable)
			check(seen.Overflow == 0, "the page is %d pixels too wide", seen.Overflow)
			check(seen.Injected == 0 && seen.Title == "Title "+script, "markup got in: %d elements, title %q", seen.Injected, seen.Title)
			check(strings.Contains(seen.Text, "topic0 "+script), "the mistakes do not show the script as text: %q", seen.Text)
			check(slices.Contains(seen.Labels, markupLabel) && slices.Contains(seen.Labels, cjkLabel), "heat map labels: %q", seen.Labels)
		}
	}

	// The same means must notice a page that does misbehave.
	path := filepath.Join(t.TempDir(), "bad.html")
	if err := os.WriteFile(path, []byte(`<ol class="mistakes">`+script), 0o666); err != nil {
		t.Fatal(err)
	}
	seen, requests, complaints := visit(browser, (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String(), chromium.Wide)
	if seen.Title != "ran" || seen.Injected != 2 || len(requests) != 2 || len(complaints) == 0 {
		t.Errorf("a bad page went unnoticed: %+v, %q, %q", seen, requests, complaints)
	}
}

// legibility measures what a reader meets first, and the text in the charts.
const legibility = `({
	Verdict: document.querySelector(".card .verdict p").innerText,
	VerdictBottom: document.querySelector(".verdict p").getBoundingClientRect().bottom,
	Thresholds: document.querySelectorAll(".card:first-child .thresholds tbody tr").length,
	Colours: document.querySelectorAll(".keys li").length,
	Classes: document.querySelectorAll(".classes tbody tr").length,
	Names: [...document.querySelectorAll(".confusion text")].filter(t => t.checkVisibility()).map(t => t.textContent).filter(name => /_/.test(name)),
	Smallest: Math.min(...[...document.querySelectorAll("svg text")].filter(t => t.checkVisibility()).map(t =>
		parseFloat(getComputedStyle(t).fontSize) * Math.hypot(t.getScreenCTM().a, t.getScreenCTM().b))),
})`

func TestBanking77IsReadableInAWideAndANarrowWindow(t *testing.T) {
	if testing.Short() {
		t.Skip("trains on a corpus")
	}
	folder := testenv.Shared(t, "corpora/banking77")
	browser := chromium.Start(t)
	model, err := classifier.Train(t.Context(), corpora.Open(filepath.Join(folder, "train.jsonl.gz")), classifier.Options{Kernel: "norm(words(1))"})
	if err != nil {
		t.Fatal(err)
	}
	var test []corpora.Document
	for doc, err := range corpora.Open(filepath.Join(folder, "test.jsonl.gz")) {
		if err != nil {
			t.Fatal(err)
		}
		test = append(test, doc)
	}
	study, err := report.NewStudy(t.Context(), model, test, classifier.EvaluateOptions{})
	if err != nil {
		t.Fatal(err)
	}
	address := save(t, report.Page{Title: "banking77", Sections: []report.Section{{Study: study}}})
	for _, width := range []int64{chromium.Wide, chromium.Narrow} {
		seen, requests, complaints := visit(browser, address, width)
		if seen.Overflow+len(seen.Unreadable) > 0 || len(seen.Drawn) != 5 || len(requests) != 1 || len(complaints) > 0 {
			t.Errorf("%d pixels: %d too wide, %q, drawn %q, requests %q, console %q", width, seen.Overflow, seen.Unreadable, seen.Drawn, requests, complaints)
		}
		got := chromium.Evaluate[struct {
			Verdict                      string
			Names                        []string
			Thresholds, Classes, Colours int
			VerdictBottom, Smallest      float64
		}](browser, legibility)
		// Each name stands once on each axis.
		distinct := len(slices.Compact(slices.Sorted(slices.Values(got.Names))))
		opens := strings.Contains(got.Verdict, "of 3,080 test documents, which is clearly better") && got.VerdictBottom < 400
		legible := got.Smallest >= 8.5 && got.Colours == 10 && distinct >= map[int64]int{chromium.Wide: 15, chromium.Narrow: 7}[width] && 2*distinct == len(got.Names)
		if !opens || !legible || got.Thresholds != 9 || got.Classes != 77 {
			t.Errorf("%d pixels: %+v", width, got)
		}
	}
}
