package serve

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/dev/chromium"
)

const markup = `<img src=x onerror="document.title='ran'">`

type page struct {
	*chromium.Browser
	t *testing.T
}

// shows waits for the page's text to match a pattern.
func (p page) shows(pattern string) {
	p.t.Helper()
	eventually(p.t, "the page shows "+pattern, func() bool {
		return regexp.MustCompile(pattern).MatchString(chromium.Evaluate[string](p.Browser, "document.body.innerText"))
	})
}

func (p page) enter(selector, text string) {
	p.t.Helper()
	p.Check(chromedp.Do(p.Context, chromedp.SendKeys(selector, text)))
}

func (p page) click(selector string) {
	p.t.Helper()
	p.Check(chromedp.Do(p.Context, chromedp.Click(selector)))
}

func (p page) upload(name, content string) {
	p.t.Helper()
	path := filepath.Join(p.t.TempDir(), name)
	must(p.t, os.WriteFile(path, []byte(content), 0o600))
	p.Check(chromedp.Do(p.Context, chromedp.SetUploadFiles("#file", []string{path})))
}

// isSound requires that the page fits its window, ran no user's text, and asked only its server.
func (p page) isSound(s running) {
	p.t.Helper()
	if over, images := p.Overflow(), chromium.Evaluate[int](p.Browser, "document.images.length"); over > 0 || images > 0 {
		p.t.Errorf("the page is %d pixels too wide, and has %d images", over, images)
	}
	for _, address := range p.Requests() {
		if !strings.HasPrefix(address, "http://"+s.address+"/") && address != "data:," {
			p.t.Errorf("the page asked for %s", address)
		}
	}
	if complaints := p.Complaints(); len(complaints) > 0 {
		p.t.Errorf("the browser complains: %q", complaints)
	}
}

func TestPageInABrowser(t *testing.T) {
	if testing.Short() {
		t.Skip("starts a browser")
	}
	p := page{chromium.Start(t), t}
	train, _ := corpora.Demo()
	var docs []corpora.Document
	for doc, err := range train {
		must(t, err)
		doc.Labels = []string{strings.Replace(doc.Labels[0], "billing", markup, 1)}
		docs = append(docs, doc)
	}
	path := modelFile(t, corpora.Slice(docs), classifier.Options{Kernel: "norm(words(1))"})

	s := start(t, path, nil)
	for _, width := range []int64{chromium.Wide, chromium.Narrow} {
		p.Open("http://"+s.address, width)
		p.shows("learned from 200 documents")
		p.enter("textarea", "My parcel is late")
		p.click("#classify")
		p.shows(`(?s)delivery\s+\d+\.\d% sure.*onerror.*For\s.*parcel`)
		p.isSound(s)
	}
	p.upload("letter.html", "<p>I was charged twice; refund the payment")
	p.shows(regexp.QuoteMeta(markup) + `\s+\S+ sure`)
	p.upload("rows.jsonl", fmt.Sprintf(`{"id":%q,"text":"parcel"}`+"\n"+`{"text":""}`, markup))
	p.shows(`(?s)2 documents.*onerror.*delivery.*No answer: it has no text`)
	p.isSound(s)
	p.upload("broken.docx", "PK\x03\x04 cut short")
	p.shows("broken.docx")

	s = start(t, path, func(o *Options) { o.Access.Token = "sesame" })
	p.Open("http://"+s.address, chromium.Wide)
	p.enter("#token", "sesam\r")
	p.shows("not the server's token")
	p.enter("#token", "e\r")
	p.enter("textarea", "parcel")
	p.click("#classify")
	p.shows(`delivery\s+\S+ sure`)

	var rows strings.Builder
	for i := range 40 {
		fmt.Fprintf(&rows, `{"subject":"s%d","body":"b%d","point":[%d,1],"price":%d}`+"\n", i%3, i%5, i%8, 10*(i%8)+i%2)
	}
	schema := &corpora.Schema{Text: []string{"subject", "body"}, Vector: "point", Target: "price"}
	table := corpora.Reader{Schema: schema}.Read(strings.NewReader(rows.String()), "rows.jsonl")
	s = start(t, modelFile(t, table, classifier.Options{Schema: *schema, Kernel: "norm(words(1))+linear"}), nil)
	p.Open("http://"+s.address, chromium.Wide)
	p.enter("[name=subject]", "s1")
	p.enter("[name=body]", "b1")
	p.enter("[name=point]", "[5.5, 1]")
	p.click("#classify")
	p.shows(`(?s)A regression.*\n5\d\.?\d*\s+90% interval \d+\.?\d* to \d`)
	p.isSound(s)
}
