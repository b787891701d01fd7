package serve

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/corpora/formats"
)

const parcel = `{"text":"Where is my parcel?"}`

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// modelFile trains a model, and returns the path of its file.
func modelFile(t testing.TB, docs documents, opts classifier.Options) string {
	t.Helper()
	model, err := classifier.Train(t.Context(), docs, opts)
	must(t, err)
	path := filepath.Join(t.TempDir(), "a.model")
	must(t, model.Save(path))
	return path
}

func demoModel(t testing.TB, kernel string) string {
	train, _ := corpora.Demo()
	return modelFile(t, train, classifier.Options{Kernel: kernel})
}

// A running server has a port of its own until the test ends.
type running struct {
	*Server
	t       testing.TB
	address string
}

func start(t testing.TB, path string, change func(*Options)) running {
	t.Helper()
	opts := Options{
		Reader: corpora.Reader{Formats: formats.New(formats.Options{})},
		Limits: Limits{MaxBody: 1 << 20, MaxBatch: 100, MaxExplain: 1 << 20, MaxConcurrent: 16, MaxMemory: 1 << 30, ReadTimeout: time.Minute, Timeout: time.Minute},
		Logf:   func(format string, args ...any) { t.Errorf("the server logged: "+format, args...) },
	}
	if change != nil {
		change(&opts)
	}
	server, err := New(path, opts)
	must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- server.Serve(ctx, listener) }()
	t.Cleanup(func() {
		stop()
		must(t, <-ended)
	})
	return running{server, t, listener.Addr().String()}
}

// A client writes its requests by hand, so that they can be wrong or slow.
type client struct {
	net.Conn
	t       testing.TB
	replies *bufio.Reader
}

func (s running) dial() client {
	conn, err := net.Dial("tcp", s.address)
	must(s.t, err)
	s.t.Cleanup(func() { _ = conn.Close() })
	must(s.t, conn.SetDeadline(time.Now().Add(3*time.Minute)))
	return client{conn, s.t, bufio.NewReader(conn)}
}

// written returns a request, with a Host and a Content-Length unless headers have them.
func written(line, body string, headers ...string) string {
	all := strings.Join(append(headers, ""), "\r\n")
	if !strings.Contains(all, "Host:") {
		all += "Host: localhost\r\n"
	}
	if body != "" && !strings.Contains(all, "Content-Length:") && !strings.Contains(all, "chunked") {
		all += fmt.Sprintf("Content-Length: %d\r\n", len(body))
	}
	return line + " HTTP/1.1\r\n" + all + "\r\n" + body
}

func classify(body string, headers ...string) string {
	return written("POST /v1/classify", body, headers...)
}

func (c client) send(request string) client {
	c.t.Helper()
	_, err := io.WriteString(c, request)
	must(c.t, err)
	return c
}

func (c client) receive() (*http.Response, string, error) {
	response, err := http.ReadResponse(c.replies, nil)
	if err != nil {
		return nil, "", err
	}
	body, err := io.ReadAll(response.Body)
	return response, string(body), err
}

// gets requires a status and a phrase, and that a refusal is problem+json.
func (c client) gets(status int, phrase string) http.Header {
	c.t.Helper()
	response, body, err := c.receive()
	must(c.t, err)
	must(c.t, c.Close())
	if status != http.StatusOK {
		var p problem
		must(c.t, json.Unmarshal([]byte(body), &p))
		if p.Status != response.StatusCode || response.Header.Get("Content-Type") != problemType {
			c.t.Errorf("not a problem: %v %s", response.Header, body)
		}
		body = p.Detail
	}
	if response.StatusCode != status || !strings.Contains(body, phrase) {
		c.t.Errorf("got %d %.300s; want %d with %q", response.StatusCode, body, status, phrase)
	}
	return response.Header
}

func (s running) ask(request string) client { return s.dial().send(request) }

func (s running) stillAnswers() {
	s.t.Helper()
	s.ask(classify(parcel)).gets(http.StatusOK, `"label":"delivery"`)
}

func formOf(parts ...string) (body, header string) {
	for _, part := range parts {
		body += "--b\r\nContent-Disposition: form-data; " + strings.Replace(part, "\n", "\r\n\r\n", 1) + "\r\n"
	}
	return body + "--b--\r\n", "Content-Type: multipart/form-data; boundary=b"
}

func TestEachWayToSendDocumentsIsAnswered(t *testing.T) {
	s := start(t, demoModel(t, "norm(words(1))"), nil)
	for request, want := range map[string]string{
		classify("\ufeff" + parcel + "\r\n"):                                   `{"id":"1","label":"delivery"`,
		classify(`{"id":12345678901234567890,"text":"parcel"}`):                `{"id":"12345678901234567890","label":"delivery"`,
		classify(`{"id":"a","fields":{"Text":"parcel","from":"me"}}`):          `{"id":"a","label":"delivery"`,
		classify(`{"text":"parcel","fields":{},"top":null}`):                   `"label":"delivery"`,
		classify(`{"text":""}`):                                                `"reason":"empty"`,
		classify(`{"documents":[]}`):                                           `{"answers":[]}`,
		classify(`{"documents":["parcel"]}`):                                   `{"answers":[{"id":"1","label":"delivery"`,
		classify(`{"documents":[{"id":"a","fields":{"text":"parcel"}}]}`):      `{"answers":[{"id":"a","label":"delivery"`,
		classify(`{"documents":[5,"parcel"]}`):                                 `not a JSON object"},{"id":"2","label":"delivery"`,
		classify(`{"fields":{"body":"parcel"},"text_column":"body"}`):          `"label":"delivery"`,
		classify("parcel", "Content-Type: text/plain"):                         `{"id":"upload.txt","label":"delivery"`,
		classify("text\nparcel\n", "Content-Type: text/csv"):                   `{"answers":[{"id":"upload.csv:1","label":"delivery"`,
		classify(formOf("name=text\nparcel", "name=top\n1")):                   `"top":[{"label":"delivery"`,
		classify(formOf("name=a; filename=a\ncard", "name=b; filename=b\n")):   `{"id":"b","label":null`,
		written("POST /v1/classify?min_confidence=1", parcel):                  `"reason":"low_confidence"`,
		written("POST /v1/classify?name=a.txt&lines=true", "refund\nparcel\n"): `{"id":"a.txt:2","label":"delivery"`,
		written("POST /v1/explain?label=billing", parcel):                      `"label":"billing"`,
		written("GET /healthz", ""):                                            "ok",
	} {
		s.ask(request).gets(http.StatusOK, want)
	}
}

func TestMalformedRequestsAreToldTheCause(t *testing.T) {
	s := start(t, demoModel(t, "norm(words(1))"), nil)
	form, formHeader := formOf("name=file; filename=a.txt\nparcel")
	for _, c := range []struct {
		request string
		status  int
		cause   string
	}{
		{classify(""), 400, "not JSON"},
		{classify(`{"text":"a`), 400, "not JSON"},
		{classify("{\"text\":\"caf\xe9\"}"), 400, "UTF-8"},
		{classify(parcel + "\n" + parcel), 400, "JSON Lines"},
		{classify(`{"fields":` + strings.Repeat("[", 100_000)), 400, "not JSON"},
		{classify(form[:len(form)-9], formHeader), 400, "form"},
		{written("POST /v1/classify?top=%", parcel), 400, "query"},
		{classify(parcel, "Content-Encoding: gzip"), 415, "Content-Encoding"},
		{classify(`["parcel"]`), 422, "must be a JSON object"},
		{classify(`{}`), 422, `"documents"`},
		{classify(`{"text":"a","documents":["b"]}`), 422, `"documents"`},
		{classify(`{"text":["a"]}`), 422, "must be a string"},
		{classify(`{"documents":"a"}`), 422, "must be a list"},
		{classify(`{"fields":{"body":"a"}}`), 422, "text"},
		{classify(`{"path":"a.txt"}`), 422, `unknown field "path"`},
		{classify(`{"text":"a","top":"2"}`), 422, `"top"`},
		{classify(`{"text":"a","top":-1}`), 422, "negative"},
		{classify(`{"text":"a","min_confidence":80}`), 422, "fraction"},
		{classify(`{"text":"a","precision":2}`), 422, "precision"},
		{classify(`{"text":"a","score":"nonsense"}`), 422, "nonsense"},
		{written("POST /v1/classify?min-confidence=0.5", parcel), 422, "no parameter"},
		{written("POST /v1/explain?label=nonsense", parcel), 422, "nonsense"},
		{written("POST /v1/classify?name=a.docx", "PK\x03\x04 cut short"), 422, "a.docx"},
		{written("GET /v1/classify", ""), 405, "POST"},
		{written("GET /a.model", ""), 404, "openapi.json"},
	} {
		s.ask(c.request).gets(c.status, c.cause)
	}
	s.stillAnswers()
}

func TestOnlyThoseWhoMayAskAreAnswered(t *testing.T) {
	path := demoModel(t, "norm(words(1))")
	const named, foreign = "Host: classifier.example", "Sec-Fetch-Site: cross-site"

	local := start(t, path, nil)
	local.ask(classify(parcel, named)).gets(http.StatusForbidden, "Host")
	local.ask(classify(parcel, foreign)).gets(http.StatusForbidden, "other sites")
	local.stillAnswers()

	open := start(t, path, func(o *Options) { o.Access.AnyHost = true })
	open.ask(classify(parcel, named)).gets(http.StatusOK, "delivery")
	open.ask(classify(parcel, foreign)).gets(http.StatusForbidden, "other sites")

	guarded := start(t, path, func(o *Options) { o.Access.Token = "sesame" })
	for _, line := range []string{"POST /v1/classify", "POST /v1/explain", "GET /v1/model", "GET /metrics"} {
		for _, value := range []string{"", "Bearer", "Bearer sesam", "Basic sesame"} {
			// The body that is promised never comes, and is not waited for.
			guarded.ask(written(line, "", "Authorization: "+value, "Content-Length: 9")).gets(http.StatusUnauthorized, "Bearer")
		}
		guarded.ask(written(line, parcel, named, "Authorization: bearer sesame")).gets(http.StatusOK, "")
	}
	guarded.ask(written("GET /healthz", "", named)).gets(http.StatusOK, "ok")
}
