package serve

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/atomicfile"
	"github.com/doccls/doccls/internal/dev/testenv"
)

const reloads = 100

// An exchange is a request, and the answers that are right.
type exchange struct {
	request string
	right   []string
}

// exchangesOf asks for each document, and takes the answer of any of the models.
func exchangesOf(t testing.TB, docs documents, paths ...string) (all []exchange) {
	var deciders []*classifier.Decider
	for _, path := range paths {
		model, err := classifier.LoadFile(path)
		must(t, err)
		decider, err := model.Decider(classifier.Policy{})
		must(t, err)
		deciders = append(deciders, decider)
	}
	for doc, err := range docs {
		must(t, err)
		text, err := json.Marshal(doc.Text)
		must(t, err)
		e := exchange{request: classify(fmt.Sprintf(`{"text":%s}`, text), "Content-Type: application/json")}
		for _, decider := range deciders {
			decision := decider.Decide(corpora.Document{ID: "1", Text: doc.Text})
			e.right = append(e.right, string(decision.AppendJSON(nil))+"\n")
		}
		all = append(all, e)
	}
	return all
}

// underLoad keeps each connection busy while during runs, and returns the
// latencies. A request that fails, or gets a wrong answer, fails the test.
func (s running) underLoad(connections int, exchanges []exchange, during func()) []time.Duration {
	var done atomic.Bool
	var clients sync.WaitGroup
	latencies := make([][]time.Duration, connections)
	var dialled []client
	for range connections {
		dialled = append(dialled, s.dial())
	}
	for i, c := range dialled {
		clients.Go(func() {
			defer c.Close() //nolint:errcheck // All was answered.
			for next := rand.IntN(len(exchanges)); len(latencies[i]) == 0 || !done.Load(); next++ {
				e, began := exchanges[next%len(exchanges)], time.Now()
				_, _ = io.WriteString(c, e.request) // Then nothing is received.
				response, body, err := c.receive()
				if err != nil || response.StatusCode != http.StatusOK || !slices.Contains(e.right, body) {
					s.t.Errorf("got %q and %v, want one of %q", body, err, e.right)
					return
				}
				latencies[i] = append(latencies[i], time.Since(began))
			}
		})
	}
	func() {
		defer clients.Wait()
		defer done.Store(true)
		during()
	}()
	return slices.Concat(latencies...)
}

// alternator returns a function that puts the other of two models at the server's path.
func (s running) alternator(paths [2]string) func() {
	var contents [2][]byte
	for i, path := range paths {
		var err error
		contents[i], err = os.ReadFile(path)
		must(s.t, err)
	}
	return func() {
		contents[0], contents[1] = contents[1], contents[0]
		must(s.t, atomicfile.Write(s.path, func(w io.Writer) error {
			_, err := w.Write(contents[0])
			return err
		}))
	}
}

func TestNoRequestFailsAcrossReloads(t *testing.T) {
	paths := [2]string{demoModel(t, "norm(words(1))"), demoModel(t, "norm(words(1))^2")}
	_, docs := corpora.Demo()
	exchanges := exchangesOf(t, docs, paths[:]...)
	s := start(t, paths[0], func(o *Options) { o.Logf = func(string, ...any) {} })
	replace := s.alternator(paths)
	s.underLoad(4, exchanges, func() {
		for range reloads {
			replace()
			s.refresh()
		}
	})
	s.ask(written("GET /metrics", "")).gets(http.StatusOK, fmt.Sprintf(`doccls_model_reloads_total{outcome="done"} %d`, reloads))
}

// BenchmarkServe has 64 connections ask for banking77's test texts while the model
// is replaced 100 times, and for /healthz as long. The two take turns, so that a
// busy machine slows both alike. The clients share the cores.
func BenchmarkServe(b *testing.B) {
	split := func(name string) documents {
		return corpora.Reader{}.Open(testenv.Shared(b, "corpora/banking77/"+name+".jsonl.gz"))
	}
	paths := [2]string{modelFile(b, split("train"), classifier.Options{}), modelFile(b, split("train"), classifier.Options{Seed: 2})}
	texts := exchangesOf(b, split("test"), paths[:]...)
	health := []exchange{{written("GET /healthz", ""), []string{`{"status":"ok"}` + "\n"}}}
	loaded := make(chan struct{}, 1)
	s := start(b, paths[0], func(o *Options) {
		o.Limits.MaxConcurrent = 8 * runtime.GOMAXPROCS(0)
		o.Logf = func(format string, args ...any) {
			if !strings.HasPrefix(format, "Loaded") {
				b.Errorf(format, args...)
			}
			loaded <- struct{}{}
		}
	})
	replace := s.alternator(paths)
	for b.Loop() {
		const rounds = 20
		var classified, checked []time.Duration
		var took time.Duration
		for range rounds {
			var one time.Duration
			classified = append(classified, s.underLoad(64, texts, func() {
				began := time.Now()
				for range reloads / rounds {
					replace()
					<-loaded
				}
				one = time.Since(began)
			})...)
			checked = append(checked, s.underLoad(64, health, func() { time.Sleep(one) })...)
			took += one
		}
		if b.Failed() {
			return
		}
		for name, latencies := range map[string][]time.Duration{"classify": classified, "healthz": checked} {
			slices.Sort(latencies)
			b.ReportMetric(float64(len(latencies))/took.Seconds(), name+"/s")
			b.ReportMetric(latencies[len(latencies)*99/100].Seconds()*1000, name+"-p99-ms")
		}
		b.ReportMetric(float64(len(classified))/float64(len(checked)), "ratio")
	}
}
