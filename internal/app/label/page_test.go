package label

import (
	"fmt"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/dev/chromium"
)

// A tab is the page in a browser, worked by the keyboard alone.
type tab struct {
	*chromium.Browser
	t testing.TB
}

func (d *desk) serve() string {
	server := httptest.NewServer(d.handler)
	d.t.Cleanup(server.Close)
	return server.URL + d.path
}

const idle = `document.getElementById('answer').ariaBusy === 'false' && !document.querySelector('[aria-busy=true]')`

func openTab(t testing.TB, browser *chromium.Browser, address string, width int64) tab {
	t.Helper()
	p := tab{browser.NewTab(t), t}
	p.Open(address, width)
	p.Until(idle)
	return p
}

// press types keys, and waits for the page's call to end.
func (p tab) press(keys string) {
	p.t.Helper()
	p.Press(keys)
	p.Until(idle)
}

// click clicks an element, and waits for the page's call to end.
func (p tab) click(selector string) {
	p.t.Helper()
	p.Click(selector)
	p.Until(idle)
}

func (p tab) text(id string) string {
	p.t.Helper()
	return chromium.Evaluate[string](p.Browser, fmt.Sprintf("document.getElementById(%q).textContent", id))
}

func (p tab) shows(id, phrase string) {
	p.t.Helper()
	p.Until(fmt.Sprintf("(e => !e.hidden && e.textContent.includes(%q))(document.getElementById(%q))", phrase, id))
}

// keysFor returns the keys that give the document a class.
func (p tab) keysFor(class string) string {
	p.t.Helper()
	choices := p.Texts("#choices bdi")
	switch i := slices.Index(choices, class); {
	case i < 0:
		return "c" + class + kb.Enter
	case strings.Contains(p.text("hint"), "“"+class+"”"):
		return kb.Enter
	default:
		return strconv.Itoa(i + 1)
	}
}

func (p tab) isQuiet(address string) {
	p.t.Helper()
	foreign := slices.DeleteFunc(p.Requests(), func(r string) bool { return strings.HasPrefix(r, address) || r == "data:," })
	if len(p.Complaints()) > 0 || len(foreign) > 0 || p.Overflow() > 0 {
		p.t.Errorf("complaints %q, foreign requests %q, %d pixels too wide", p.Complaints(), foreign, p.Overflow())
	}
}

func truthOf(docs []corpora.Document) map[string]string {
	truth := map[string]string{}
	for _, doc := range docs {
		truth[doc.ID] = doc.Labels[0]
	}
	return truth
}

func TestPage(t *testing.T) {
	if testing.Short() {
		t.Skip("starts a browser")
	}
	browser := chromium.Start(t)
	for name, test := range map[string]func(*testing.T, *chromium.Browser){
		"LabelsFromNothingToASavedModel":               labelsFromNothingToASavedModel,
		"CorrectsRenamesAndSearches":                   correctsRenamesAndSearches,
		"SavesWhatWasTypedUnlessItAbbreviates":         savesWhatWasTypedUnlessItAbbreviates,
		"ADoubleClickAnswersOnce":                      aDoubleClickAnswersOnce,
		"ControlsStayPutAndNotesCoverNothing":          controlsStayPutAndNotesCoverNothing,
		"PicksEachOfBanking77InFourKeys":               picksEachOfBanking77InFourKeys,
		"LabelsHitAfterHit":                            labelsHitAfterHit,
		"AsksApartWhatDiffersInAField":                 asksApartWhatDiffersInAField,
		"DeletesAnEmptyClass":                          deletesAnEmptyClass,
		"FilesAgainAfterAnUndo":                        filesAgainAfterAnUndo,
		"FilesOnlyWhatWasAnsweredAndKeepsClassesWhole": filesOnlyWhatWasAnsweredAndKeepsClassesWhole,
		"EnterWaitsForASlowSearch":                     enterWaitsForASlowSearch,
		"TwoTabsNeverOverruleEachOtherUnseen":          twoTabsNeverOverruleEachOtherUnseen,
		"ShowsAFullDiskAndKeepsTextAsText":             showsAFullDiskAndKeepsTextAsText,
	} {
		t.Run(name, func(t *testing.T) { test(t, browser) })
	}
}

func labelsFromNothingToASavedModel(t *testing.T, browser *chromium.Browser) {
	docs := slices.DeleteFunc(demo(t), func(d corpora.Document) bool { return d.Labels[0] != "billing" && d.Labels[0] != "delivery" })
	d, truth := openDesk(t, inTemp(t), docs, nil).learn(), truthOf(docs)
	address := d.serve()
	p, want := openTab(t, browser, address, chromium.Wide), map[string]string{}
	for range 21 {
		class := truth[p.text("id")]
		want[p.text("text")] = class
		p.press(p.keysFor(class))
		d.awaitLesson()
	}
	d.wantStored(want)
	p.shows("accuracy", "%")
	p.press(kb.ArrowLeft)
	p.Until(`document.querySelector('#text mark') && document.querySelector('#choices .gram')`)
	p.press("m")
	p.shows("errand", "learned from 21 labelled documents")
	p.isQuiet(address)

	model, err := classifier.LoadFile(d.opts.Model)
	noError(t, err)
	_, test := corpora.Demo()
	right, known := 0, 0
	for _, doc := range collect(t, test) {
		answer := model.Classify(doc.Text)
		if slices.Contains(model.Info().Labels, doc.Labels[0]) {
			known++
		}
		if answer.Label == doc.Labels[0] {
			right++
		}
	}
	if known == 0 || 3*right < 2*known {
		t.Errorf("the saved model gets %d of %d right", right, known)
	}
}

func correctsRenamesAndSearches(t *testing.T, browser *chromium.Browser) {
	d := openDesk(t, inTemp(t), texts("one", "two", "three", "four"), nil).learn()
	address := d.serve()
	p := openTab(t, browser, address, chromium.Narrow)
	first := p.text("text")
	p.press(kb.Enter + "aa" + kb.Enter)
	second := p.text("text")
	p.press("1")
	skipped := p.text("text")
	p.press("s")
	last := p.text("text")

	p.press("b")
	p.shows("state", "Skipped")
	p.press("b")
	p.shows("state", "Labelled “aa”")
	p.press("ca" + kb.ArrowUp + kb.Enter) // The selected option is the class that starts with an a.
	p.shows("text", last)
	d.wantStored(map[string]string{first: "aa", second: "a"})

	p.press("raa" + kb.Enter + "z" + kb.Enter)
	p.shows("classes", "z · 1")
	p.press("f" + skipped)
	p.shows("picker-note", "1 document")
	p.shows("options", "Skipped")
	p.press(kb.Enter)
	p.press(p.keysFor("z"))
	p.press("rz" + kb.Enter + "a" + kb.Enter) // Enter alone does not merge.
	d.wantStored(map[string]string{first: "z", second: "a", skipped: "z"})
	p.press(p.keysFor("a"))
	p.shows("id", "All done")
	p.isQuiet(address)
}

func enterWaitsForASlowSearch(t *testing.T, browser *chromium.Browser) {
	d := openDesk(t, inTemp(t), texts("red apple", "red pear", "plum"), nil).learn()
	p := openTab(t, browser, d.serve(), chromium.Wide)
	// whileSearching does something after typing " pear", whose hits come only then.
	whileSearching := func(do func()) {
		p.press("fred")
		p.shows("picker-note", "2 documents")
		func() {
			d.mu.Lock()
			defer d.mu.Unlock()
			p.Press(" pear")
			do()
		}()
		p.Until(idle)
	}
	whileSearching(func() { p.Press(kb.Enter) })
	p.shows("text", "red pear")
	p.Until(`!document.getElementById('picker').open`)

	whileSearching(func() { p.Until(`(document.getElementById('option-0').click(), true)`) })
	p.shows("text", "red apple")

	whileSearching(func() { p.Press(kb.Enter + kb.Escape) })
	if got := p.text("text"); got != "red apple" {
		t.Errorf("a search that was closed opened %q", got)
	}
}

func twoTabsNeverOverruleEachOtherUnseen(t *testing.T, browser *chromium.Browser) {
	d := openDesk(t, inTemp(t), texts("one", "two", "three"), nil).learn()
	address := d.serve()
	p, q := openTab(t, browser, address, chromium.Wide), openTab(t, browser, address, chromium.Wide)
	first, second := p.text("text"), q.text("text")
	p.press("ca" + kb.Enter)
	q.press("cb" + kb.Enter)
	last := p.text("text")
	q.shows("text", last)
	p.press(p.keysFor("a"))
	q.press(q.keysFor("b"))
	q.shows("error", "Another tab has labelled this document “a”")
	d.wantStored(map[string]string{first: "a", second: "b", last: "a"})
	q.press(q.keysFor("b"))
	d.wantStored(map[string]string{first: "a", second: "b", last: "b"})
	p.shows("labelled", "3")
}

func showsAFullDiskAndKeepsTextAsText(t *testing.T, browser *chromium.Browser) {
	const markup = `<img src=x><script>console.log(1)</script>&amp;`
	long := markup + strings.Repeat("W", 300)
	docs := []corpora.Document{{ID: long, Text: long, Fields: []corpora.Field{{Name: markup, Text: markup}}}}
	d := openDesk(t, inTemp(t), docs, []corpora.Document{{Text: "img src", Labels: []string{long}}, {Text: "other", Labels: []string{"b"}}})
	disk := d.faultyDisk()
	address := d.learn().serve()
	p := openTab(t, browser, address, chromium.Narrow)
	p.Press("f")
	p.shows("options", markup)
	p.Press(kb.Escape)
	for _, id := range []string{"id", "text", "fields", "choices", "classes"} {
		p.shows(id, markup)
	}
	p.Until(`!document.querySelector('body img, body script')`)
	p.isQuiet(address)

	disk.full.Store(true)
	p.press("1")
	p.shows("error", "not saved: cannot write "+d.opts.Labels+": "+syscall.ENOSPC.Error())
	if text, err := os.ReadFile(d.opts.Labels); err != nil || len(text) > 0 || p.text("text") != long || p.text("labelled") != "0" {
		t.Errorf("the page moved on, or the file has %q, %v", text, err)
	}
	disk.full.Store(false)
	p.press("1")
	p.Until(`document.getElementById('error').hidden`)
	d.wantStored(map[string]string{long: long})
}
