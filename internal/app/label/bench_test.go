package label

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/dev/chromium"
	"github.com/doccls/doccls/internal/dev/testenv"
)

func trainingSplit(b testing.TB, corpus string) []corpora.Document {
	paths, _ := filepath.Glob(filepath.Join(testenv.Shared(b, "corpora/"+corpus), "train.*"))
	return collect(b, corpora.Open(paths...))
}

// stopwatch notes the milliseconds from each key that answers until the frame
// with the next document has been drawn, and whether a model was being learned.
const stopwatch = `{
	window.laps = [];
	performance.setResourceTimingBufferSize(1e6);
	let key, learning;
	addEventListener('keydown', e => [key, learning] = [e.timeStamp, document.getElementById('learning').textContent !== ''], true);
	new MutationObserver(() => requestAnimationFrame(() => setTimeout(() => laps.push({ms: performance.now() - key, learning}))))
		.observe(document.getElementById('text'), {childList: true});
}; true`

// BenchmarkKeyToNextDocument labels 20news in Chromium, beyond some earlier answers.
func BenchmarkKeyToNextDocument(b *testing.B) {
	pile := trainingSplit(b, "20news")
	browser, truth := chromium.Start(b), truthOf(pile)
	for _, earlier := range []int{0, 2000} {
		b.Run(fmt.Sprint("after=", earlier), func(b *testing.B) {
			d := openDesk(b, inTemp(b), pile, nil)
			for _, it := range d.pile.shuffled[:earlier] {
				d.label(it.doc.Text, truth[it.doc.ID])
			}
			d.retrain(b.Context(), d.opts.Training)
			p := openTab(b, browser, d.learn().serve(), chromium.Wide)
			chromium.Evaluate[bool](p.Browser, stopwatch)
			for n := 1; b.Loop(); n++ {
				p.Press(p.keysFor(truth[p.text("id")]))
				time.Sleep(150 * time.Millisecond) // Asking the page meanwhile would slow it.
				p.Until(fmt.Sprint("laps.length >= ", n))
			}
			ms := chromium.Evaluate[[]float64](p.Browser, "laps.map(lap => lap.ms)")
			slices.Sort(ms)
			calls := chromium.Evaluate[[]float64](p.Browser,
				"performance.getEntriesByName(new URL('answer', location).href).map(call => call.responseStart - call.requestStart)")
			slices.Sort(calls)
			b.ReportMetric(calls[len(calls)/2], "server-median-ms")
			b.ReportMetric(calls[len(calls)*99/100], "server-p99-ms")
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(ms[len(ms)/2], "median-ms")
			b.ReportMetric(ms[len(ms)*99/100], "p99-ms")
			b.ReportMetric(ms[len(ms)-1], "max-ms")
			b.ReportMetric(100*chromium.Evaluate[float64](p.Browser, "laps.filter(lap => lap.learning).length / laps.length"), "%-while-learning")
		})
	}
}

// BenchmarkExpectedAccuracy answers 600 questions on banking77, with a new model
// after every 30 and another seed each time. It sets the page's estimate beside
// the accuracy and mean confidence on the rest of the pile, and what train holds out of all labels.
func BenchmarkExpectedAccuracy(b *testing.B) {
	pile := trainingSplit(b, "banking77")
	opts, truth := Options{}, truthOf(pile)
	var page, rest, heldOut, sure float64
	for b.Loop() {
		opts.Labels = inTemp(b).Labels
		opts.Training.Seed++
		d := openDesk(b, opts, pile, nil)
		for n := 1; n <= 600; n++ {
			it := d.next("").item
			noError(b, d.answer(it, verdict{Label: truth[it.doc.ID], New: true}))
			if n%30 == 0 {
				d.retrain(b.Context(), d.opts.Training)
			}
		}
		page, heldOut = page+d.catchUp().Accuracy, heldOut+d.lesson.model.Info().HeldOut.Accuracy
		open := documentsOf(d.openItems())
		for i := range open {
			open[i].Labels = []string{truth[open[i].ID]}
		}
		add := func(d classifier.Decision, _ bool) { sure += d.Confidence / float64(len(open)) }
		metrics, err := d.lesson.model.Evaluate(b.Context(), corpora.Slice(open), classifier.EvaluateOptions{Each: add})
		noError(b, err)
		rest += metrics.Accuracy
	}
	b.ReportMetric(100*page/float64(b.N), "%-page")
	b.ReportMetric(100*rest/float64(b.N), "%-true")
	b.ReportMetric(100*sure/float64(b.N), "%-confidence")
	b.ReportMetric(100*heldOut/float64(b.N), "%-held-out-of-all")
}
