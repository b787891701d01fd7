package main

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
)

// A served is doccls serve, running on a port of its own.
type served struct {
	*exec.Cmd
	url string
	log *bufio.Reader // what follows the first line
}

func startServing(t *testing.T, cmd *exec.Cmd) *served {
	t.Helper()
	stderr, err := cmd.StderrPipe()
	noError(t, err)
	noError(t, cmd.Start())
	hung := time.AfterFunc(2*time.Minute, func() { _ = cmd.Process.Kill() })
	t.Cleanup(func() {
		hung.Stop()
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	s := &served{Cmd: cmd, log: bufio.NewReader(stderr)}
	first, _ := s.log.ReadString('\n')
	s.url = regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(first)
	if s.url == "" {
		t.Fatalf("the server did not start: %s", first)
	}
	return s
}

func serving(t *testing.T, args ...string) *served {
	t.Helper()
	cmd := exec.Command("doccls", append([]string{"serve", "--listen", "127.0.0.1:0"}, args...)...)
	cmd.Env = append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	return startServing(t, cmd)
}

// call posts a body or, if that is empty, gets. It requires the status.
func (s *served) call(t *testing.T, status int, path, contentType, body string) string {
	t.Helper()
	method := http.MethodPost
	if body == "" {
		method = http.MethodGet
	}
	request, err := http.NewRequest(method, s.url+path, strings.NewReader(body))
	noError(t, err)
	request.Header.Set("Content-Type", contentType)
	response, err := http.DefaultClient.Do(request)
	noError(t, err)
	answer, err := io.ReadAll(response.Body)
	noError(t, err)
	noError(t, response.Body.Close())
	if response.StatusCode != status {
		t.Fatalf("%s: status %d, want %d: %s", path, response.StatusCode, status, answer)
	}
	return string(answer)
}

func (s *served) upload(t *testing.T, status int, path, name, content string) string {
	t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	file, err := form.CreateFormFile("file", name)
	noError(t, err)
	_, err = io.WriteString(file, content)
	noError(t, err)
	noError(t, form.Close())
	return s.call(t, status, path, form.FormDataContentType(), body.String())
}

// refusedNothing requires that documents were classified, and no request was refused.
func (s *served) refusedNothing(t *testing.T) {
	metrics := s.call(t, http.StatusOK, "/metrics", "", "")
	mentions(t, metrics, `doccls_documents_total{outcome="answered"}`)
	if refusals := regexp.MustCompile(`.*(status="[^2]|outcome="unreadable).*`).FindAllString(metrics, -1); refusals != nil {
		t.Errorf("the server refused: %q", refusals)
	}
}

// describes requires that an answer fits the server's OpenAPI description, with no field left out there.
func (s *served) describes(t *testing.T, path, answer string) {
	t.Helper()
	type operation struct {
		Responses map[string]struct {
			Content map[string]struct{ Schema *jsonschema.Schema }
		}
	}
	var api struct {
		Paths      map[string]map[string]operation
		Components struct{ Schemas map[string]*jsonschema.Schema }
	}
	description := strings.ReplaceAll(s.call(t, http.StatusOK, "/openapi.json", "", ""), "#/components/schemas/", "#/$defs/")
	noError(t, json.Unmarshal([]byte(description), &api))
	var schema *jsonschema.Schema
	for _, op := range api.Paths[path] {
		schema = op.Responses["200"].Content["application/json"].Schema
	}
	schema.Defs = api.Components.Schemas
	resolved, err := schema.Resolve(nil)
	noError(t, err)
	if err := resolved.Validate(decodeLines[any](t, answer)[0]); err != nil {
		t.Errorf("%s: %v", path, err)
	}
}

// batchOf returns what the server answers for the lines that a command printed.
func batchOf(lines string) string {
	return `{"answers":[` + strings.ReplaceAll(strings.TrimSpace(lines), "\n", ",") + "]}\n"
}

func TestServeAnswersAsClassifyExplainAndInspectDo(t *testing.T) {
	withSamples(t)
	const texts = `{"id":"a","text":"Where is my <parcel>? I paid twice…"}
{"id":7,"text":" "}
{"id":"c","text":"ꙮꙮꙮ"}
{"id":"d","text":"the"}
{"id":"e","text":"Quince kuusi palaa jyvä yö kylmä järvi"}
`
	var numbers strings.Builder
	for i, line := range decodeLines[struct{ Text string }](t, contentOf(t, "train.jsonl"))[:60] {
		noError(t, json.NewEncoder(&numbers).Encode(struct {
			Text   string `json:"text"`
			Length int    `json:"length"`
			Point  [2]int `json:"point"`
		}{line.Text, len(line.Text), [2]int{len(line.Text) / 10, i % 3}}))
	}
	noError(t, fileTree{"numbers.jsonl": numbers.String()}.write("."))

	for _, c := range []struct{ train, rows, flags, parameters string }{
		{"mail", texts, "", ""},
		{"mail", texts, "--top 2 --min-confidence 0.6 --score billing", `,"top":2,"min_confidence":0.6,"score":"billing"`},
		{"mail", texts, "--precision 0.8 --min-confidence delivery=1", `,"precision":0.8,"min_confidence":["delivery=1"]`},
		{"tags.jsonl", texts, "--top 1", `,"top":1`},
		{"mail --kernel norm(words(1))^2", texts, "", ""},
		{"tickets.csv --text-column subject --text-column body --label-column queue",
			`{"id":"a","subject":"Refund","body":"Where is my parcel?"}` + "\n" + `{"id":"b","text":"Refund"}` + "\n", "", ""},
		{"numbers.jsonl --target-column length --kernel norm(words(1))", texts, "", ""},
		{"numbers.jsonl --target-column length --vector-column point --kernel norm(words(1))+linear", `{"id":"a","text":"parcel","point":[9,1]}` + "\n", "", ""},
		{"numbers.jsonl --target-column length --vector-column point --kernel linear", `{"id":"a","point":[9,1]}` + "\n", "", ""},
	} {
		t.Run(c.train+" "+c.flags, func(t *testing.T) {
			trained(t, strings.Fields(c.train)...)
			noError(t, fileTree{"rows.jsonl": c.rows}.write("."))
			s := serving(t, "data.model")
			for verb, flags := range map[string]string{"classify": c.flags, "explain": ""} {
				want := invoke(t, exitDone, strings.Fields(verb+" data.model rows.jsonl --format json "+flags)...).stdout
				parameters := c.parameters
				if flags == "" {
					parameters = ""
				}
				list := strings.ReplaceAll(strings.TrimSpace(c.rows), "\n", ",")
				got := s.call(t, http.StatusOK, "/v1/"+verb, "application/json", `{"documents":[`+list+`]`+parameters+`}`)
				if got != batchOf(want) {
					t.Errorf("%s gives\n%s\nand the server\n%s", verb, want, got)
				}
				s.describes(t, "/v1/"+verb, got)

				row, _, _ := strings.Cut(c.rows, "\n")
				got = s.call(t, http.StatusOK, "/v1/"+verb, "application/json", `{"fields":`+row+parameters+`}`)
				if !strings.HasPrefix(want, got) {
					t.Errorf("%s gives\n%s\nand the server, for the first,\n%s", verb, want, got)
				}
			}
			model := s.call(t, http.StatusOK, "/v1/model", "", "")
			mentions(t, model, strings.TrimSuffix(invoke(t, exitDone, "inspect", "data.model", "--format", "json").stdout, "}\n"))
			s.describes(t, "/v1/model", model)
		})
	}
}

func TestServeAnswersAnUploadAsClassifyDoesTheFile(t *testing.T) {
	withSamples(t)
	var archive bytes.Buffer
	zipped := zip.NewWriter(&archive)
	noError(t, zipped.AddFS(os.DirFS("inbox")))
	noError(t, zipped.Close())
	const mail = "From: a@example.org\nSubject: Parcel\n\nWhere is it?\n"
	alone := fileTree{
		"a.txt": "Refund the caf\xe9 bill, please", "a.html": "<p>Where is my <b>parcel</b>?", "a.md": "# My *parcel*",
		"a.eml": mail, "a.rtf": `{\rtf1 charged twice}`, "empty.txt": "",
	}
	batches := fileTree{
		"a.csv": "text\nparcel\n", "test.jsonl": contentOf(t, "test.jsonl"), "a.zip": archive.String(),
		"a.mbox": strings.Repeat("From a Mon Jan  1 00:00:00 2024\n"+mail+"\n", 2),
	}
	s := serving(t, "mail.model", "--top", "2")
	for _, files := range []fileTree{alone, batches} {
		noError(t, files.write("."))
		for name, content := range files {
			want := invoke(t, exitDone, "classify", "mail.model", name, "--top", "2", "--format", "json").stdout
			if _, ok := batches[name]; ok {
				want = batchOf(want)
			}
			if got := s.upload(t, http.StatusOK, "/v1/classify", name, content); got != want {
				t.Errorf("%s: got %s, want %s", name, got, want)
			}
		}
	}
	// The server has a file of this name, about a parcel.
	mentions(t, s.call(t, http.StatusOK, "/v1/classify?name=inbox/letter.txt", "", " "), `"id":"letter.txt"`, `"reason":"empty"`)
}

func TestServeRefusesToStartWrongly(t *testing.T) {
	withSamples(t)
	noError(t, fileTree{"empty.txt": "\n"}.write("."))
	// With no model, nothing would listen even if the check were gone.
	mentions(t, invoke(t, exitUsage, "serve", "absent.model", "--listen", ":0").stderr, "--token-file", "--no-auth")
	mentions(t, invoke(t, exitFailed, "serve", "absent.model", "--listen", ":0", "--no-auth").stderr, "absent.model")
	for _, c := range []struct {
		status       int
		flags, cause string
	}{
		{exitUsage, "--listen 8080", "HOST:PORT"},
		{exitUsage, "--timeout 0s", "positive"},
		{exitUsage, "--score nonsense", "nonsense"},
		{exitFailed, "--token-file empty.txt", "expected a token"},
	} {
		mentions(t, invoke(t, c.status, strings.Fields("serve mail.model --listen 127.0.0.1:0 "+c.flags)...).stderr, c.cause)
	}
}
