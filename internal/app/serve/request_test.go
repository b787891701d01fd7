package serve

import (
	"net/http"
	"testing"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
)

func TestDeclaredTypesAndCharsetsAreHonoured(t *testing.T) {
	s := start(t, modelFile(t, corpora.Slice([]corpora.Document{
		{Text: "да", Labels: []string{"yes"}}, {Text: "äà span class", Labels: []string{"misread"}},
	}), classifier.Options{Kernel: "norm(words(1))"}), nil)
	const yes, cyrillic = "\xe4\xe0", "; charset=windows-1251"
	part := func(disposition, contentType, content string) string {
		return classify("--b\r\nContent-Disposition: form-data; "+disposition+"\r\nContent-Type: "+contentType+"\r\n\r\n"+content+"\r\n--b--\r\n",
			"Content-Type: multipart/form-data; boundary=b")
	}
	for request, id := range map[string]string{
		classify(yes, "Content-Type: text/plain"+cyrillic):                                "upload.txt",
		classify(`{"text":"`+yes+`"}`, "Content-Type: application/json"+cyrillic):         "1",
		classify("\x34\x04\x30\x04", "Content-Type: text/plain; charset=UTF-16LE"):        "upload.txt",
		written("POST /v1/classify?name=rows", "text\nда\n", "Content-Type: text/csv"):    "rows:1",
		part(`name="text"`, "text/plain"+cyrillic, yes):                                   "1",
		part(`name="text"`, "text/html", `<span class="span">да</span>`):                  "upload.html",
		part(`name="file"; filename="a.txt"`, "text/plain"+cyrillic, yes):                 "a.txt",
		part(`name="file"; filename="blob"`, "text/html", `<span class="span">да</span>`): "blob",
		part(`name="file"; filename="a.tmp"`, "text/csv"+cyrillic, "text\n"+yes+"\n"):     "a.tmp:1",
		part(`name="file"; filename="a.csv"`, "text/plain", "text\nда\n"):                 "a.csv:1",
	} {
		s.ask(request).gets(http.StatusOK, `"id":"`+id+`","label":"yes"`)
	}
	s.ask(classify(yes, "Content-Type: text/plain; charset=ebcdic-7")).gets(http.StatusUnsupportedMediaType, "ebcdic-7")
}
