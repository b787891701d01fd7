package serve

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/explain"
	"github.com/doccls/doccls/internal/app/render"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/dev/chromium"
	"github.com/doccls/doccls/internal/dev/testenv"
	"github.com/doccls/doccls/internal/dev/thesaurus"
)

const markup = `<img src=x onerror="document.title='ran'">`

type page struct {
	*chromium.Browser
	t *testing.T
}

// shows waits for the page's text to match a pattern.
func (p page) shows(pattern string) {
	p.t.Helper()
	p.Until(fmt.Sprintf("new RegExp(%q, 's').test(document.body.innerText)", pattern))
}

func (p page) enter(selector, text string) {
	p.t.Helper()
	p.Check(chromedp.Do(p.Context, chromedp.SendKeys(selector, text)))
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

func (p page) open(s running) {
	p.t.Helper()
	p.Open("http://"+s.address, chromium.Wide)
	p.Until(`document.querySelector('textarea')`)
}

// ask types a text, and waits for its answer and evidence.
func (p page) ask(text string) {
	p.t.Helper()
	p.enter("textarea", text)
	p.Click("#classify")
	p.Until(`document.getElementById('result').ariaBusy === 'false'`)
}

func demoDocuments(t *testing.T) (docs []corpora.Document) {
	train, _ := corpora.Demo()
	for doc, err := range train {
		must(t, err)
		docs = append(docs, doc)
	}
	return docs
}

func TestPageInABrowser(t *testing.T) {
	if testing.Short() {
		t.Skip("starts a browser")
	}
	browser := chromium.Start(t)
	for name, test := range map[string]func(*testing.T, page){
		"KeepsTextAsTextAndAsksForTheToken":  keepsTextAsTextAndAsksForTheToken,
		"NamesTheInputAndShowsItsWork":       namesTheInputAndShowsItsWork,
		"ShowsWarningsAndOffersColumns":      showsWarningsAndOffersColumns,
		"GivesEachOfSeveralLabelsItsOwn":     givesEachOfSeveralLabelsItsOwn,
		"SaysWhatItsEvidenceIs":              saysWhatItsEvidenceIs,
		"NamesARegressionsTargetAndMean":     namesARegressionsTargetAndMean,
		"HasTheEvidenceOfExplainOnBanking77": hasTheEvidenceOfExplainOnBanking77,
	} {
		t.Run(name, func(t *testing.T) { test(t, page{browser.NewTab(t), t}) })
	}
}

func keepsTextAsTextAndAsksForTheToken(t *testing.T, p page) {
	docs := demoDocuments(t)
	for i, doc := range docs {
		docs[i].Labels = []string{strings.Replace(doc.Labels[0], "billing", markup, 1)}
	}
	path := modelFile(t, corpora.Slice(docs), classifier.Options{Kernel: "norm(words(1))"})

	s := start(t, path, nil)
	p.Open("http://"+s.address, chromium.Narrow)
	p.shows("learned from 200 documents")
	p.ask("My parcel is late")
	p.shows(`delivery \(\d+\.\d%\).*onerror.*For\s.*parcel`)
	p.isSound(s)
	p.upload("letter.html", "<p>I was charged twice; refund the payment")
	p.shows(regexp.QuoteMeta(markup) + ` \(\d`)
	p.upload("rows.jsonl", fmt.Sprintf(`{"id":%q,"text":"parcel"}`+"\n"+`{"text":""}`, markup))
	p.shows(`2 documents.*onerror.*delivery.*No answer: it has no text`)
	p.isSound(s)
	p.upload("broken.docx", "PK\x03\x04 cut short")
	p.Until(`document.querySelector('#result .note')?.textContent.includes('broken.docx')`)

	s = start(t, path, func(o *Options) { o.Access.Token = "sesame" })
	p.Open("http://"+s.address, chromium.Wide)
	p.enter("#token", "sesam\r")
	p.shows("not the server's token")
	p.enter("#token", "e\r")
	p.ask("parcel")
	p.shows(`delivery \(\d`)
}

func namesTheInputAndShowsItsWork(t *testing.T, p page) {
	var gate sync.RWMutex
	s := start(t, demoModel(t, "norm(words(1))"), nil)
	handler := s.handler()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		gate.RLock()
		defer gate.RUnlock()
		handler.ServeHTTP(w, r)
	}))
	defer server.Close()
	s.address = server.Listener.Addr().String()
	p.open(s)
	p.ask("parcel")
	p.shows(`The text “parcel”\s+delivery`)
	func() {
		gate.Lock()
		defer gate.Unlock()
		p.upload("letter.txt", "I was charged twice")
		p.shows(`The file letter.txt\s+Classifying…`)
	}()
	p.shows("For billing")
	p.Click("#classify")
	p.shows(`The file letter.txt\s+billing.*For billing`)
	p.ask("s") // Typing goes back to the text.
	if files := chromium.Evaluate[int](p.Browser, "document.getElementById('file').files.length"); files > 0 || p.Text("#input") != "The text “parcels”" {
		t.Errorf("the answer is for %q, with %d files chosen", p.Text("#input"), files)
	}
	server.Close()
	p.Click("#classify")
	p.shows("The server does not answer")
}

// workbook returns an XLSX file of rows, whose cells are parted by commas.
func workbook(t *testing.T, rows ...string) string {
	var sheet string
	for _, row := range rows {
		const cell, end = `<c t="inlineStr"><is><t>`, `</t></is></c>`
		sheet += "<row>" + cell + strings.ReplaceAll(row, ",", end+cell) + end + "</row>"
	}
	var b strings.Builder
	archive := zip.NewWriter(&b)
	for _, file := range [][2]string{
		{"_rels/.rels", `<Relationships><Relationship Id="a" Type="/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
		{"xl/workbook.xml", `<workbook xmlns:r="r"><sheets><sheet name="a" r:id="a"/></sheets></workbook>`},
		{"xl/_rels/workbook.xml.rels", `<Relationships><Relationship Id="a" Type="/worksheet" Target="worksheets/sheet1.xml"/></Relationships>`},
		{"xl/worksheets/sheet1.xml", "<worksheet><sheetData>" + sheet + "</sheetData></worksheet>"},
	} {
		w, err := archive.Create(file[0])
		must(t, err)
		_, err = io.WriteString(w, file[1])
		must(t, err)
	}
	must(t, archive.Close())
	return b.String()
}

func showsWarningsAndOffersColumns(t *testing.T, p page) {
	p.open(start(t, demoModel(t, "norm(words(1))"), nil))
	rows := []string{"from,Grüße 😀", "ann,my parcel is late", "bob,I was charged twice"}
	for name, c := range map[string][2]string{
		"t.xlsx": {workbook(t, rows...), `Taking it as one document`},
		"t.csv":  {strings.Join(rows, "\n"), ""},
	} {
		p.upload(name, c[0])
		p.shows(name + `: no text column among "from", "Grüße 😀"\.? ?` + c[1] + `\.?\s+Which column`)
		p.Click("#doubts button:last-child")
		p.shows(`Which column.*2 documents.*` + name + `:1\s+delivery.*:2\s+billing`)
	}
}

func givesEachOfSeveralLabelsItsOwn(t *testing.T, p page) {
	var docs []corpora.Document
	for i := range 30 {
		text := []string{"thanks", "adore", "thanks adore", "boo", "hm"}[i%5]
		labels := [][]string{{"gratitude"}, {"love"}, {"gratitude", "love"}, {"anger"}, {"love"}}[i%5]
		docs = append(docs, corpora.Document{Text: fmt.Sprint(text, " ", i), Labels: labels})
	}
	s := start(t, modelFile(t, corpora.Slice(docs), classifier.Options{Kernel: "norm(words(1))"}), nil)
	p.open(s)
	p.ask("thanks adore")
	decider, err := s.model.Current().Decider(classifier.Policy{Top: 2})
	must(t, err)
	top := decider.Decide(corpora.Document{Text: "thanks adore"}).Top
	want := fmt.Sprintf("%s (%.1f%%), %s (%.1f%%)", top[0].Label, 100*top[0].Confidence, top[1].Label, 100*top[1].Confidence)
	if got := p.Text("#answer h2"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	p.shows(`For gratitude\s+thanks`)
	p.shows(`For love\s+adore`)
}

func saysWhatItsEvidenceIs(t *testing.T, p page) {
	p.open(start(t, demoModel(t, ""), func(o *Options) { o.Limits.MaxExplain = 1000 }))
	p.upload("long.txt", strings.Repeat("Where is my parcel? ", 99))
	p.shows(`from its first 1,000 bytes\.\s+For delivery\s+parcel`)
	p.ask("Quince kuusi palaa")
	p.shows("unlike those that the model learned from")

	p.open(start(t, demoModel(t, "gaussian(norm(words(1)), sigma=1)"), nil))
	p.ask("parcel")
	p.shows(`compares whole documents.*For delivery\s+training document \S+`)

	thesaurus.Use(t, "sum")
	p.open(start(t, demoModel(t, `norm(words(1)) + embed("thesaurus")`), nil))
	p.ask("parcel")
	p.shows(`For delivery\s+parcel\s+The encoder, which reads the text as a whole, adds [+-]0\.\d+ to the score\. The words add \+\d`)
}

func namesARegressionsTargetAndMean(t *testing.T, p page) {
	var rows strings.Builder
	for i := range 40 {
		fmt.Fprintf(&rows, `{"subject":"s%d","body":"b%d","point":[%d,1],"price":%d}`+"\n", i%3, i%5, i%8, 10*(i%8)+i%2)
	}
	schema := &corpora.Schema{Text: []string{"subject", "body"}, Vector: "point", Target: "price"}
	table := corpora.Reader{Schema: schema}.Read(strings.NewReader(rows.String()), "rows.jsonl")
	s := start(t, modelFile(t, table, classifier.Options{Schema: *schema, Kernel: "norm(words(1))+linear"}), nil)
	p.open(s)
	p.enter("[name=body]", "b1")
	p.enter("[name=point]", "[5.5, 1]")
	p.ask("s1")
	p.shows(`A regression of “price”.*\nprice: 5\d\.?\d*\s+With 90% certainty from \d+\.?\d* to \d.* is 35\.5.*Raises it\s+coordinate`)
	p.isSound(s)
}

// askEach gives the page texts in turn, and gathers the two sides of the evidence on each.
const askEach = `(async texts => {
	const result = document.getElementById('result'), all = window.evidence = [];
	for (const text of texts) {
		document.querySelector('textarea').value = text;
		document.getElementById('classify').click();
		await new Promise(done => new MutationObserver(() => result.ariaBusy === 'false' && done()).observe(result, {attributes: true}));
		all.push(['.for', '.against'].map(side => [...document.querySelectorAll(side + ' .gram bdi')].map(e => e.textContent)));
	}
})(%s), true`

func hasTheEvidenceOfExplainOnBanking77(t *testing.T, p page) {
	var train []corpora.Document
	var texts []string
	i := 0
	for doc, err := range corpora.Open(filepath.Join(testenv.Shared(t, "corpora/banking77"), "train.jsonl.gz")) {
		must(t, err)
		if i++; i%50 == 1 && len(texts) < 200 {
			texts = append(texts, doc.Text)
		} else if i%10 == 0 {
			train = append(train, doc)
		}
	}
	s := start(t, modelFile(t, corpora.Slice(train), classifier.Options{}), nil)
	p.open(s)
	list, err := json.Marshal(texts)
	must(t, err)
	chromium.Evaluate[bool](p.Browser, fmt.Sprintf(askEach, list))
	for done := 20; done <= len(texts); done += 20 { // Each wait has its own deadline.
		p.Until(fmt.Sprint("evidence.length >= ", done))
	}
	shown := chromium.Evaluate[[][2][]string](p.Browser, "evidence")
	entry := regexp.MustCompile(`"(.+?)" +([+-])\d\.\d{3}`)
	for i, text := range texts {
		e, err := explain.Explainer{Model: s.model.Current().Model, Top: explain.DefaultTop}.Explain(t.Context(), corpora.Document{Text: text})
		must(t, err)
		var printed strings.Builder
		must(t, e.Print(render.Screen{W: &printed, Format: output.FormatTable}, explain.DefaultTop, false, true))
		var want [2][]string
		for _, m := range entry.FindAllStringSubmatch(printed.String(), -1) {
			side := strings.Index("+-", m[2])
			want[side] = append(want[side], m[1])
		}
		if len(want[0]) == 0 || !slices.Equal(shown[i][0], want[0]) || !slices.Equal(shown[i][1], want[1]) {
			t.Errorf("the page has %q, and explain\n%s", shown[i], &printed)
		}
	}
}
