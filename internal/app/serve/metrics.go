package serve

import (
	"cmp"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/doccls/doccls/classifier"
)

// The outcomes of a reload.
const reloadDone, reloadFailed = "done", "failed"

// metrics have no label whose value a request chooses.
type metrics struct {
	registry                     *prometheus.Registry
	requests, documents, reloads *prometheus.CounterVec
	seconds                      *prometheus.HistogramVec
}

func newMetrics(c *capacity) *metrics {
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return prometheus.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	m := &metrics{
		registry:  prometheus.NewRegistry(),
		requests:  counter("doccls_requests_total", "Requests that were answered.", "path", "status"),
		documents: counter("doccls_documents_total", "Documents that were classified, by the reason for no answer.", "outcome"),
		reloads:   counter("doccls_model_reloads_total", "Changes of the model's file.", "outcome"),
		seconds: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "doccls_request_duration_seconds", Help: "Time from a request's header to its answer.",
			Buckets: prometheus.ExponentialBuckets(0.0001, 3, 13),
		}, []string{"path"}),
	}
	working := prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: "doccls_work_in_progress", Help: "Requests that are being worked on."},
		func() float64 { return float64(len(c.slots)) })
	m.registry.MustRegister(m.requests, m.documents, m.reloads, m.seconds, working,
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

func (m *metrics) count(reason classifier.Reason) {
	m.documents.WithLabelValues(cmp.Or(string(reason), "answered")).Inc()
}
