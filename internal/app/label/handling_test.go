package label

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/dev/chromium"
)

// The parts of TestPage on what a hand does: typing, clicking, searching and filing.

func numberedTexts(n int, format string) (all []string) {
	for i := range n {
		all = append(all, fmt.Sprintf(format, i))
	}
	return all
}

func (d *desk) addClasses(names ...string) *desk {
	for _, name := range names {
		d.must("class", request{Naming: naming{Class: name}})
	}
	return d
}

func savesWhatWasTypedUnlessItAbbreviates(t *testing.T, browser *chromium.Browser) {
	d := openDesk(t, inTemp(t), texts(numberedTexts(20, "text %d")...), nil).addClasses("transfer_fee", "Finance/Tax", "C++", "mp3", "10")
	p, want := openTab(t, browser, d.serve(), chromium.Wide), map[string]string{}
	for _, c := range [][2]string{
		{"not spam", "not spam"}, {"spam", "spam"}, {"tf", "transfer_fee"}, {"Transfer Fee", "transfer_fee"}, {"trans", "transfer_fee"},
		{"fee", "fee"}, {"Finance", "Finance"}, {"C#", "C#"}, {"t1", "t1"}, {"mp1", "mp1"}, {"not 1", "not 1"}, {"1", "1"},
		{"spam19", "spam19"}, {"transfer1", "transfer1"},
	} {
		id := p.text("id")
		want[p.text("text")] = c[1]
		p.press("c" + c[0] + kb.Enter)
		p.shows("saved", "Saved “"+c[1]+"” for "+id)
	}
	// The keys after a digit that picks are dated like it, so that the test's pace never parts them.
	want[p.text("text")] = "transfer_fee"
	p.press("ctf")
	now := input.TimeSinceEpoch(time.Now().Unix())
	for _, key := range []string{"1", "2", kb.Enter} {
		p.Check(chromedp.Do(p.Context, chromedp.KeyEvent(key, func(k *input.DispatchKeyEventParams) { k.Timestamp = now })))
		p.Until(idle)
	}
	d.wantStored(want)
}

func aDoubleClickAnswersOnce(t *testing.T, browser *chromium.Browser) {
	d := openDesk(t, inTemp(t), texts(numberedTexts(9, "text %d")...), nil).addClasses(numberedTexts(30, "class %02d")...)
	p, want := openTab(t, browser, d.serve(), chromium.Narrow), map[string]string{}
	doubleClick := func(selector string) {
		at := p.Centre(selector)
		for nth := range 2 {
			p.ClickAt(at, nth+1)
			p.Until(idle)
		}
	}
	first := p.text("text")
	want[first] = "class 00"
	doubleClick("#choices button")
	doubleClick("#other") // The picker comes up under the pointer, and a class under the picker.
	want[p.text("text")] = "class 12"
	doubleClick("#option-12")
	doubleClick("#back")
	p.shows("text", first)

	// Two taps, which no one counts, at one time and a finger's width apart.
	want[first] = "class 01"
	at, now := p.Centre("#choices button + button"), input.TimeSinceEpoch(time.Now().Add(time.Hour).Unix())
	for _, x := range []float64{at.X, at.X + 20} {
		p.Check(chromedp.Do(p.Context, chromedp.MouseClickXY(x, at.Y, func(m *input.DispatchMouseEventParams) { m.Timestamp = now })))
		p.Until(idle)
	}
	d.wantStored(want)
}

// boxes lists where the buttons are, but for the classes and those in the document.
const boxes = `JSON.stringify([...document.querySelectorAll('#save, #choices, #answer .actions button')].map(e => e.getBoundingClientRect()))`

func controlsStayPutAndNotesCoverNothing(t *testing.T, browser *chromium.Browser) {
	for _, width := range []int64{chromium.Wide, 420} {
		docs := append(texts("short"), row(strings.Repeat("a long name ", 30), strings.Repeat("my parcel is late ", 400), "subject", "late"))
		d := openDesk(t, inTemp(t), docs, demo(t)).addClasses(numberedTexts(30, strings.Repeat("a long class ", 6)+"%d")...)
		disk := d.faultyDisk()
		p := openTab(t, browser, d.serve(), width)
		before := chromium.Evaluate[string](p.Browser, boxes)
		for _, keys := range []string{"7", "b", "fa" + kb.Enter, kb.Escape, "1", "b", "full", "2"} {
			if keys == "full" {
				disk.full.Store(true)
			} else if p.press(keys); chromium.Evaluate[string](p.Browser, boxes) != before {
				t.Errorf("%d pixels: after %q, the controls moved from %s to %s", width, keys, before, chromium.Evaluate[string](p.Browser, boxes))
			}
		}
		p.shows("error", "not saved")
		p.press("c")
		p.Until(`(box => box('notes').bottom <= box('id').top && box('reading').height > 40 && box('forward').bottom <= innerHeight &&
			(box('picker').top >= box('document').bottom || box('picker').left >= box('document').right))(
			id => document.getElementById(id).getBoundingClientRect())`)
	}
}

func picksEachOfBanking77InFourKeys(t *testing.T, browser *chromium.Browser) {
	var pile, labelled []corpora.Document
	for i, doc := range trainingSplit(t, "banking77") {
		switch i % 30 {
		case 0:
			labelled = append(labelled, doc)
		case 1:
			pile = append(pile, doc)
		}
	}
	opts := inTemp(t)
	opts.Training.Kernel = "norm(words(1))"
	d := openDesk(t, opts, pile, labelled)
	classes := slices.Sorted(maps.Keys(d.classes()))
	p, want := openTab(t, browser, d.serve(), chromium.Wide), map[string]string{}
	p.press("c")
	if listed, suggested := p.Texts("#options bdi"), p.Texts("#choices bdi"); len(listed) != 77 || !slices.Equal(listed[:9], suggested) {
		t.Errorf("the picker lists %q, where the model suggests %q", listed, suggested)
	}
	p.press(kb.Escape)
	// No class shares its first two initials with more than eight, so the model's order cannot cost it its digit.
	sharing := map[string]int{}
	for _, class := range classes {
		letters := strings.ToLower(class[:1] + class[strings.Index(class, "_")+1:][:1])
		sharing[letters]++
		want[d.pile.items[d.claimed()].doc.Text] = class
		p.Press("c" + letters)
		digit := chromium.Evaluate[string](p.Browser, fmt.Sprintf(
			"[...document.querySelectorAll('#options bdi')].find(e => e.textContent === %q).previousSibling.textContent", class))
		if len(digit) != 1 || sharing[letters] > 9 {
			t.Fatalf("%s: after C and %s, its key is %q", class, letters, digit)
		}
		p.press(digit)
	}
	d.wantStored(want)
}

// claimed returns the number of the item that the only tab is asked about.
func (d *desk) claimed() int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Collect(maps.Values(d.claims))[0].item.number
}

func labelsHitAfterHit(t *testing.T, browser *chromium.Browser) {
	var docs []corpora.Document
	for i, text := range numberedTexts(120, "text %d") {
		docs = append(docs, row(fmt.Sprint("bank.jsonl:", i+1), text, "subject", "nothing"))
		docs[i].Key = "bank.jsonl:" + text
	}
	docs[7].Text, docs[50].Fields[0].Text, docs[90].Text, docs[99].Text = "my Bank (x)", "a banker", "river bank", "bank it"
	docs[3].ID, docs[3].Key = "bank.zip/bank/3.txt", "bank/3.txt"
	d := openDesk(t, inTemp(t), docs, nil).addClasses("rare")
	p := openTab(t, browser, d.serve(), chromium.Wide)
	wantMarked := func(selector string, want ...string) {
		t.Helper()
		if got := p.Texts(selector + " mark"); !slices.Equal(got, want) {
			t.Errorf("%s marks %q, want %q", selector, got, want)
		}
	}
	p.press("f")
	p.click("#option-50")
	p.Until(`document.querySelectorAll('#options li').length === 120`)
	p.press("bank")
	wantMarked("#options", "Bank", "bank", "bank", "bank")
	p.press(kb.Enter)
	wantMarked("#text", "Bank")
	p.press("1")
	wantMarked("#fields", "bank")
	p.press("1")
	p.shows("hunt", "2 hits left for “bank”")
	p.press(kb.ArrowRight)
	p.press("1")
	p.shows("saved", "No more hits")
	d.wantStored(map[string]string{"my Bank (x)": "rare", "text 50": "rare", "bank it": "rare"})
	p.press("f") // It has the last query, and selects the hit that is still open.
	p.press(kb.Enter)
	p.shows("text", "river bank")
}

func asksApartWhatDiffersInAField(t *testing.T, browser *chromium.Browser) {
	name := corpora.NameField
	docs := []corpora.Document{
		row("1", "see above", "subject", "tax"), row("2", "see above", "subject", "rent"), row("3", "see above", "subject", "rent"),
		row("4", "", name, "tax.pdf"), row("5", "", name, "rent.pdf"),
	}
	opts := inTemp(t)
	opts.Training.Schema.Names = true
	d := openDesk(t, opts, docs, nil)
	p := openTab(t, browser, d.serve(), chromium.Wide)
	for range 4 {
		if id := p.text("id"); strings.Contains(p.text("state"), "1 exact copy") != (id == "2") {
			t.Errorf("document %s is %q", id, p.text("state"))
		}
		p.press("c" + strings.TrimSuffix(p.Text("#fields dd"), ".pdf") + kb.Enter)
	}
	p.shows("id", "All done")
	if got, want := truthOf(collect(t, corpora.Open(opts.Labels))), (map[string]string{"1": "tax", "2": "rent", "4": "tax", "5": "rent"}); !maps.Equal(got, want) {
		t.Errorf("the file has %v", got)
	}
}

func deletesAnEmptyClass(t *testing.T, browser *chromium.Browser) {
	d := openDesk(t, inTemp(t), texts("one", "two"), nil).addClasses("spare")
	d.label("one", "used")
	p := openTab(t, browser, d.serve(), chromium.Wide)
	p.press("rused" + kb.Enter + kb.Enter + kb.Escape)
	p.press("rspare" + kb.Enter)
	p.shows("options", "Delete “spare”")
	p.press(kb.Enter)
	p.Until(`document.getElementById('classes').textContent === 'used · 1'`)
	if rep := d.post("remove", request{Naming: naming{Class: "used"}}); !strings.Contains(rep.Error, "has 1 document") {
		t.Errorf("got %+v", rep)
	}
}

func filesAgainAfterAnUndo(t *testing.T, browser *chromium.Browser) {
	withFiles(t, "in/1.txt=one", "in/2.txt=two", "in/3.txt=three")
	opts := inTemp(t)
	opts.Inboxes, opts.Into = []string{"in"}, "out"
	d := filingDesk(t, opts)
	p := openTab(t, browser, d.serve(), chromium.Wide)
	for range 3 {
		p.press(p.keysFor("a"))
		p.click("#file")
		p.shows("errand", "Moved 1 file")
	}
	undo(t, "out", 2)
	p.shows("errand", "A filing was undone")
	p.shows("waiting", "File 2 documents")
	p.click("#file")
	p.shows("errand", "Moved 2 files")
	wantFiles(t, "out/a/1.txt=one", "out/a/2.txt=two", "out/a/3.txt=three")
	if got := d.filedSoFar().summary("out"); got != "Moved 3 files into out. To take it back, run 2 times: doccls undo out" {
		t.Errorf("at the end it says %q", got)
	}
}

func filesOnlyWhatWasAnsweredAndKeepsClassesWhole(t *testing.T, browser *chromium.Browser) {
	withFiles(t, "in/new.txt=one", "out/a/mine.txt=one", "out/b/other.txt=two")
	opts := inTemp(t)
	opts.Inboxes, opts.Into, opts.Labelled = []string{"in"}, "out", []string{"out"}
	d := filingDesk(t, opts)
	if !strings.Contains(d.told, `--labelled already has 1 document of the pile`) {
		t.Errorf("at the start it says %q", d.told)
	}
	p := openTab(t, browser, d.serve(), chromium.Wide)
	p.shows("state", "Labelled “a” beforehand")
	p.press(kb.Enter)
	d.file(1, 1, 0)

	restart := func() {
		d.store.close()
		d = filingDesk(t, opts)
		p = openTab(t, browser, d.serve(), chromium.Wide)
	}
	restart()
	p.press("b")
	p.press("cFinance/Tax" + kb.Enter)
	d.file(1, 1, 0)
	wantFiles(t, "out/Finance%2FTax/new.txt=one", "out/a/mine.txt=one", "out/b/other.txt=two")
	noError(t, os.WriteFile("out/Finance%2FTax/more.txt", []byte("three"), 0o666))
	restart()
	if got := p.Texts("#classes .gram"); !slices.Equal(got, []string{"Finance/Tax · 2", "b · 1"}) {
		t.Errorf("the classes are %q", got)
	}
}
