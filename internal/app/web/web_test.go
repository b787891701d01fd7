package web_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/doccls/doccls/internal/app/web"
	"github.com/doccls/doccls/internal/dev/chromium"
)

func TestASecurePageGetsItsOwnFilesAndRunsNothingInline(t *testing.T) {
	if testing.Short() {
		t.Skip("starts a browser")
	}
	mux := http.NewServeMux()
	mux.Handle("/style.css", web.File("text/css", web.Style))
	mux.HandleFunc("/page.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = io.WriteString(w, `document.title += " file"`)
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!DOCTYPE html><title>ran:</title><link rel="stylesheet" href="/style.css">
			<script src="/page.js"></script><script>document.title += " inline"</script><body>`)
	})
	server := httptest.NewServer(web.Secure(mux))
	defer server.Close()

	browser := chromium.Start(t)
	browser.Open(server.URL, chromium.Narrow)
	got := chromium.Evaluate[string](browser, `document.title + " " + getComputedStyle(document.body).fontSize`)
	if got != "ran: file 15px" || len(browser.Complaints()) != 1 {
		t.Errorf("got %q, and the console says %q", got, browser.Complaints())
	}
}
