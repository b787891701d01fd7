package serve

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/doccls/doccls/classifier"
)

func TestMetricsCountLabelsReasonsAndConfidence(t *testing.T) {
	s := start(t, demoModel(t, ""), nil)
	const batch = `{"documents":["Where is my parcel? The courier never came.","","Quince kuusi palaa jyvä yö kylmä järvi"]}`
	s.ask(classify(batch)).gets(http.StatusOK, `"unfamiliar":true`)
	s.ask(written("POST /v1/classify?min_confidence=0.01", batch)).gets(http.StatusOK, `"reason":"unfamiliar"`)
	for _, want := range []string{
		`doccls_documents_total{outcome="answered"} 3`, `doccls_documents_total{outcome="unfamiliar"} 1`,
		`doccls_documents_total{outcome="empty"} 2`, `doccls_unfamiliar_total 2`,
		`doccls_labels_total{label="delivery"} 2`, `doccls_labels_total{label="bug"} 1`, `doccls_labels_total{label="billing"} 0`,
		`doccls_confidence_bucket{le="0.5"} 2`, `doccls_confidence_count 4`,
	} {
		s.ask(written("GET /metrics", "")).gets(http.StatusOK, want+"\n")
	}
}

func TestTheSmallestOfManyClassesShareOneSeries(t *testing.T) {
	var info classifier.Info
	for c := range 5000 {
		info.Labels, info.Counts = append(info.Labels, fmt.Sprint(c, "\xff")), append(info.Counts, c)
	}
	m, page := newMetrics(new(capacity)), httptest.NewRecorder()
	m.counterFor(info)(&classifier.Decision{Answer: classifier.Answer{Label: "0\xff", Labels: []string{"0\xff", "1\xff", "4999\xff"}}})
	m.handler().ServeHTTP(page, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/metrics", nil))
	got := page.Body.String()
	if strings.Count(got, "\ndoccls_labels_total") != mostLabels+1 || !strings.Contains(got, `{label=""} 2`) || !strings.Contains(got, "{label=\"4999\uFFFD\"} 1") {
		t.Errorf("got\n%s", got)
	}
}
