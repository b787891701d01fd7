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

func trainingSplit(b *testing.B, corpus string) []corpora.Document {
	paths, _ := filepath.Glob(filepath.Join(testenv.Shared(b, "corpora/"+corpus), "train.*"))
	return collect(b, corpora.Open(paths...))
}

// stopwatch notes the milliseconds from each key that answers until the frame
// with the next document has been drawn, and whether a model was being learned.
const stopwatch = `{
	window.laps = [];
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
			noError(b, d.Prepare(b.Context()))
			p := openTab(b, browser, d.learn().serve(), chromium.Wide)
			chromium.Evaluate[bool](p.Browser, stopwatch)
			for n := 1; b.Loop(); n++ {
				p.Press(p.keysFor(truth[p.text("id")]))
				time.Sleep(150 * time.Millisecond) // Asking the page meanwhile would slow it.
				p.Until(fmt.Sprint("laps.length >= ", n))
			}
			ms := chromium.Evaluate[[]float64](p.Browser, "laps.map(lap => lap.ms)")
			slices.Sort(ms)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(ms[len(ms)/2], "median-ms")
			b.ReportMetric(ms[len(ms)*99/100], "p99-ms")
			b.ReportMetric(ms[len(ms)-1], "max-ms")
			b.ReportMetric(100*chromium.Evaluate[float64](p.Browser, "laps.filter(lap => lap.learning).length / laps.length"), "%-while-learning")
		})
	}
}

// BenchmarkExpectedAccuracy answers the page's questions from nothing, with a new
// model after every ten. It sets the estimate beside the accuracy on the rest of
// the pile, the one that train would hold out from the same labels, and that of
// the saved model.
func BenchmarkExpectedAccuracy(b *testing.B) {
	for _, name := range []string{"20news", "banking77"} {
		b.Run(name, func(b *testing.B) {
			pile := trainingSplit(b, name)
			d, truth := openDesk(b, inTemp(b), pile, nil), truthOf(pile)
			accuracy := func(model *classifier.Model) float64 {
				right, open := 0, d.openItems()
				for _, it := range open {
					answer, err := model.ClassifyDocument(it.doc)
					if err == nil && answer.Label == truth[it.doc.ID] {
						right++
					}
				}
				return 100 * float64(right) / float64(len(open))
			}
			for n := 1; n <= 600; n++ {
				it := d.pile.items[d.must("next", request{}).Card.Number]
				d.label(it.doc.Text, truth[it.doc.ID])
				if n%10 == 0 {
					noError(b, d.Prepare(b.Context()))
				}
				if n == 150 || n == 600 {
					e := d.catchUp()
					noError(b, d.startSaving())
					said, err := (<-d.errands)(b.Context())
					noError(b, err)
					d.errand.Running = false
					saved, err := classifier.LoadFile(d.opts.Model)
					noError(b, err)
					b.Logf("%d labels: page %.1f (%.0f to %.0f), true %.1f, held out from all %.1f, saved %.1f. %s", n, 100*e.Accuracy, 100*e.Low, 100*e.High,
						accuracy(d.lesson.model), 100*d.lesson.model.Info().HeldOut.Accuracy, accuracy(saved), said)
				}
			}
		})
	}
}
