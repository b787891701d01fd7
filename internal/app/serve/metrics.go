package serve

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/doccls/doccls/classifier"
)

// The outcomes of a reload.
const reloadDone, reloadFailed = "done", "failed"

// mostLabels is how many of a model's labels get a time series of their own.
const mostLabels = 200

// metrics have no label whose value a request chooses.
type metrics struct {
	registry                             *prometheus.Registry
	requests, documents, labels, reloads *prometheus.CounterVec
	seconds                              *prometheus.HistogramVec
	unfamiliar                           prometheus.Counter
	confidence                           prometheus.Histogram
}

func newMetrics(c *capacity) *metrics {
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return prometheus.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	m := &metrics{
		registry:  prometheus.NewRegistry(),
		requests:  counter("doccls_requests_total", "Requests that were answered.", "path", "status"),
		documents: counter("doccls_documents_total", "Documents that were classified, by the reason for no answer.", "outcome"),
		labels:    counter("doccls_labels_total", "Labels that were given. Those of the smallest classes count as the empty one.", "label"),
		unfamiliar: prometheus.NewCounter(prometheus.CounterOpts{
			Name: "doccls_unfamiliar_total", Help: "Documents that were unlike the training ones, answered or not.",
		}),
		confidence: prometheus.NewHistogram(prometheus.HistogramOpts{
			Name: "doccls_confidence", Help: "Confidence in the best label, given or not.",
			Buckets: []float64{0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99},
		}),
		reloads: counter("doccls_model_reloads_total", "Changes of the model's file.", "outcome"),
		seconds: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "doccls_request_duration_seconds", Help: "Time from a request's header to its answer.",
			Buckets: prometheus.ExponentialBuckets(0.0001, 3, 13),
		}, []string{"path"}),
	}
	working := prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: "doccls_work_in_progress", Help: "Requests that are being worked on."},
		func() float64 { return float64(len(c.slots)) })
	m.registry.MustRegister(m.requests, m.documents, m.labels, m.unfamiliar, m.confidence, m.reloads, m.seconds, working,
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	// An alert on a counter's rise needs it to start at 0.
	m.reloads.WithLabelValues(reloadDone)
	m.reloads.WithLabelValues(reloadFailed)
	return m
}

func (m *metrics) handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

func (m *metrics) observe(path string, status int, took time.Duration) {
	m.requests.WithLabelValues(path, strconv.Itoa(status)).Inc()
	m.seconds.WithLabelValues(path).Observe(took.Seconds())
}

// counterFor returns the function that counts a model's decisions. Its labels' series
// start at 0, and are looked up here once.
func (m *metrics) counterFor(info classifier.Info) func(*classifier.Decision) {
	labels := m.labelCounters(info)
	return func(d *classifier.Decision) {
		m.documents.WithLabelValues(cmp.Or(string(d.Reason), "answered")).Inc()
		if d.Familiarity < 0 {
			m.unfamiliar.Inc()
		}
		if d.Scored() && len(labels) > 0 {
			m.confidence.Observe(d.Confidence)
		}
		for _, label := range d.Labels {
			labels[label].Inc()
		}
		if d.Labels == nil && d.Label != "" {
			labels[d.Label].Inc()
		}
	}
}

func (m *metrics) labelCounters(info classifier.Info) map[string]prometheus.Counter {
	classes := make([]int, len(info.Labels))
	for c := range classes {
		classes[c] = c
	}
	slices.SortStableFunc(classes, func(a, b int) int { return info.Counts[b] - info.Counts[a] })
	counters := make(map[string]prometheus.Counter, len(classes))
	for rank, c := range classes {
		name := ""
		if rank < mostLabels {
			name = strings.ToValidUTF8(info.Labels[c], "\uFFFD") // Prometheus panics at any other.
		}
		counters[info.Labels[c]] = m.labels.WithLabelValues(name)
	}
	return counters
}
