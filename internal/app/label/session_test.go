package label

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/doccls/doccls/corpora"
)

func noError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func collect(t testing.TB, stream iter.Seq2[corpora.Document, error]) (docs []corpora.Document) {
	t.Helper()
	for doc, err := range stream {
		noError(t, err)
		docs = append(docs, doc)
	}
	return docs
}

func demo(t testing.TB) []corpora.Document {
	train, _ := corpora.Demo()
	return collect(t, train)
}

func texts(all ...string) (docs []corpora.Document) {
	for i, text := range all {
		docs = append(docs, corpora.Document{ID: fmt.Sprint("t.csv:", i+1), Text: text})
	}
	return docs
}

func inTemp(t testing.TB) Options {
	dir := t.TempDir()
	return Options{Labels: filepath.Join(dir, "labels.jsonl"), Model: filepath.Join(dir, "labels.model")}
}

// A desk is a session with its handler, to be called as the page does.
type desk struct {
	*session
	t       testing.TB
	handler http.Handler
	path    string
	told    string // at the start
}

func fileReader(opts Options) corpora.Reader {
	return corpora.Reader{Unlabelled: true, Whole: true, Schema: &opts.Training.Schema}
}

func openDesk(t testing.TB, opts Options, pile, labelled []corpora.Document) *desk {
	t.Helper()
	s, err := openSession(t.Context(), opts)
	noError(t, err)
	t.Cleanup(s.store.close)
	d := &desk{session: s, t: t}
	tell := func(format string, args ...any) { d.told += fmt.Sprintf(format+"\n", args...) }
	noError(t, s.load(pile, labelled, Console{Notef: tell, Warnf: tell}))
	s.findFiled(t.Context(), fileReader(opts))
	s.retrain(t.Context(), s.opts.Training)
	d.handler, d.path = s.page()
	return d
}

// learn has the session learn in the background until the test ends.
func (d *desk) learn() *desk {
	ctx, stop := context.WithCancel(d.t.Context())
	var learner sync.WaitGroup
	learner.Go(func() { d.keepLearning(ctx) })
	d.t.Cleanup(func() { stop(); learner.Wait() })
	return d
}

// awaitLesson waits until learn has caught up, so that no later card depends on the machine's pace.
func (d *desk) awaitLesson() {
	for d.must("status", request{}).Status.Learning {
		time.Sleep(time.Millisecond)
	}
}

// catchUp does in the foreground what keepLearning would, and returns the estimate.
func (d *desk) catchUp() *estimate {
	d.retrain(d.t.Context(), d.opts.Training)
	for m := new(measurement); d.measure(d.t.Context(), m, d.opts.Training); {
		noError(d.t, d.t.Context().Err())
	}
	return d.estimate
}

func (d *desk) post(call string, req request) (rep reply) {
	d.t.Helper()
	body, err := json.Marshal(req)
	noError(d.t, err)
	w := httptest.NewRecorder()
	d.handler.ServeHTTP(w, httptest.NewRequest(http.MethodPost, "http://127.0.0.1"+d.path+call, bytes.NewReader(body)))
	noError(d.t, json.Unmarshal(w.Body.Bytes(), &rep))
	return rep
}

func (d *desk) must(call string, req request) reply {
	d.t.Helper()
	rep := d.post(call, req)
	if rep.Error != "" {
		d.t.Fatal(rep.Error)
	}
	return rep
}

// label answers for a text, as a tab that has just shown it.
func (d *desk) label(text, label string) reply {
	d.t.Helper()
	number := d.pile.find(corpora.Document{Text: text})[0].number
	was := d.must("show", request{Number: number}).Card.Label
	return d.post("answer", request{Number: number, Verdict: verdict{Label: label, New: label != "", Was: was}})
}

// stored returns the labels by text, as train reads them.
func (d *desk) stored() map[string]string {
	d.t.Helper()
	labels := map[string]string{}
	for _, doc := range collect(d.t, corpora.Reader{Unlabelled: true}.Open(d.opts.Labels)) {
		labels[doc.Text] = doc.Labels[0]
	}
	return labels
}

func (d *desk) wantStored(want map[string]string) {
	d.t.Helper()
	if got := d.stored(); !maps.Equal(got, want) {
		d.t.Errorf("the file has %q, want %q", got, want)
	}
}

func TestResumingFollowsTextsThoughTheDataHasChanged(t *testing.T) {
	opts := inTemp(t)
	d := openDesk(t, opts, texts("gone", "kept", "skipped", "bad \xff\xfe bytes", "kept", " "), nil)
	d.label("gone", "a")
	d.label("kept", "b")
	d.label("skipped", "")
	d.label("bad \xff\xfe bytes", "b")
	d.store.close()

	d = openDesk(t, opts, texts("new", "bad \xff\xfe bytes", "skipped", "kept"), nil)
	rep := d.must("start", request{})
	if st := rep.Status; rep.Card.Pieces[0] != "new" || st.Documents != 5 || st.Labelled != 3 || st.Skipped != 1 || len(rep.Recent) != 4 {
		t.Fatalf("got %+v with %+v", rep, rep.Card)
	}
	d.label("gone", "b")
	if last := d.label("new", "a"); last.Card != nil {
		t.Errorf("all is answered, and it asks about %+v", last.Card)
	}
	d.wantStored(map[string]string{"gone": "b", "kept": "b", "bad \uFFFD bytes": "b", "new": "a"})
}

// row has a body and pairs of a column's name and its text.
func row(id, body string, cells ...string) corpora.Document {
	doc := corpora.Document{ID: id, Text: body}
	for cell := range slices.Chunk(cells, 2) {
		doc.Fields = append(doc.Fields, corpora.Field{Name: cell[0], Text: cell[1]})
	}
	return doc
}

func TestAnswersFindTheirRowsInATableThatHasChanged(t *testing.T) {
	opts := inTemp(t)
	d := openDesk(t, opts, []corpora.Document{row("t:1", "hi", "to", "a"), row("t:2", "hi", "to", "b"), row("7", "bye", "state", "open")}, nil)
	for i, label := range []string{"a", "b", "c"} {
		noError(t, d.answer(d.pile.items[i], verdict{Label: label, New: true}))
	}
	d.store.close()

	d = openDesk(t, opts, []corpora.Document{
		row("u:1", "hi", "to", "new", "n", "1"), row("u:2", "hi", "to", "b", "n", "2"), row("u:3", "hi", "to", "a", "n", "3"), row("7", "bye", "state", "shut"),
	}, nil)
	var got []string
	for _, it := range d.pile.items {
		got = append(got, d.labelOf(it))
	}
	noError(t, d.answer(d.pile.items[1], verdict{Label: "c", Was: "b"}))
	if stored := collect(t, corpora.Open(opts.Labels)); !slices.Equal(got, []string{"", "b", "a", "c"}) || len(stored) != 3 || stored[1].Labels[0] != "c" {
		t.Errorf("resumed as %q, and stored %v", got, stored)
	}
}

func TestASessionGoesOnFromAFileCutAtAnyPoint(t *testing.T) {
	opts, pile := inTemp(t), texts("one", "two")
	first := `{"doccls_labels":1}` + "\n" + `{"label":"a","text":"one"}`
	whole := first + "\n" + `{"label":"a","text":"a line that is longer than the one that takes its place"}`
	for _, n := range []int{0, 3, 18, 19, 20, 30, len(first), len(first) + 1, len(whole) - 1} {
		noError(t, os.WriteFile(opts.Labels, []byte(whole[:n]), 0o666))
		d := openDesk(t, opts, pile, nil)
		d.label("two", "b")
		want := map[string]string{"two": "b"}
		if n >= len(first) {
			want["one"] = "a"
		}
		d.wantStored(want)
		if text, _ := os.ReadFile(opts.Labels); !bytes.HasSuffix(text, []byte(`"two"}`+"\n")) {
			t.Errorf("cut at %d, the file became %q", n, text)
		}
		d.store.close()
	}
}

// A faultyFile takes half of each write while full, and counts what is not synced.
type faultyFile struct {
	storeFile
	full, syncFails atomic.Bool
	unsynced        int
}

func (f *faultyFile) WriteAt(b []byte, at int64) (int, error) {
	f.unsynced++
	if f.full.Load() {
		n, _ := f.storeFile.WriteAt(b[:len(b)/2], at)
		return n, &fs.PathError{Op: "write", Err: syscall.ENOSPC}
	}
	return f.storeFile.WriteAt(b, at)
}

func (f *faultyFile) Sync() error {
	if f.syncFails.Load() {
		return syscall.EIO
	}
	f.unsynced = 0
	return f.storeFile.Sync()
}

func (d *desk) faultyDisk() *faultyFile {
	disk := &faultyFile{storeFile: d.store.file}
	d.store.file = disk
	return disk
}

func TestAnAnswerCountsOnlyOnceItIsSynced(t *testing.T) {
	d := openDesk(t, inTemp(t), texts("one", "two"), nil)
	disk := d.faultyDisk()
	if rep := d.label("one", "a"); rep.Error != "" || disk.unsynced > 0 {
		t.Fatalf("confirmed with %d writes unsynced, error %q", disk.unsynced, rep.Error)
	}
	disk.syncFails.Store(true)
	if rep := d.label("two", "b"); !strings.Contains(rep.Error, "not saved") || rep.Status.Labelled != 1 {
		t.Errorf("got %+v", rep)
	}
	d.wantStored(map[string]string{"one": "a"})
}

func TestNoAnswerGoesIntoAFileThatAnotherProgramChanged(t *testing.T) {
	for name, change := range map[string]func(path string, text []byte) error{
		"removed":  func(path string, _ []byte) error { return os.Remove(path) },
		"added to": func(path string, text []byte) error { return os.WriteFile(path, append(text, '\n'), 0o666) },
		"replaced": func(path string, text []byte) error {
			noError(t, os.WriteFile(path+"~", text, 0o666))
			return os.Rename(path+"~", path)
		},
	} {
		d := openDesk(t, inTemp(t), texts("one", "two"), nil)
		d.label("one", "a")
		text, err := os.ReadFile(d.opts.Labels)
		noError(t, err)
		if change(d.opts.Labels, text) != nil {
			continue // Windows does not allow it.
		}
		if rep := d.label("two", "b"); !strings.Contains(rep.Error, "another program") {
			t.Errorf("%s: got %q", name, rep.Error)
		}
	}
}

func TestRenamingReachesTheLabelledDataAndAModelThatLags(t *testing.T) {
	docs := demo(t)
	d := openDesk(t, inTemp(t), docs[:150], docs[100:])
	class, other := docs[100].Labels[0], docs[199].Labels[0]
	if rep := d.post("class", request{Naming: naming{Class: other, Was: class}}); !strings.Contains(rep.Error, "already") {
		t.Errorf("merged unasked: %+v", rep)
	}
	d.must("class", request{Naming: naming{Class: "renamed", Was: class}})
	card := d.must("show", request{Number: 100}).Card
	if card.Label != "renamed" || card.Choices[0].Label != "renamed" || len(card.Choices[0].Words) == 0 || hasChoice(card.Choices, class) {
		t.Errorf("got %+v", card)
	}
	if rep := d.post("answer", request{Verdict: verdict{Label: class}}); !strings.Contains(rep.Error, "no class") {
		t.Errorf("a stale tab brought the old name back: %+v", rep)
	}
	st := d.label(docs[100].Text, other).Status
	counts := map[string]int{}
	for _, doc := range all(d.examples()) {
		counts[doc.Labels[0]]++
	}
	if st.Labelled != 50 || len(d.examples()) != len(docs)-100 || !maps.Equal(counts, d.classes()) || counts[class] > 0 {
		t.Errorf("%d labelled; learns from %v and shows %v", st.Labelled, counts, d.classes())
	}
}

func TestPicksAreVariedThenUnsureWithEveryThirdRandom(t *testing.T) {
	docs := demo(t)
	d := openDesk(t, inTemp(t), docs, nil)
	var reasons []reason
	for i := range 36 {
		if i == 23 || i == 32 { // Only the second time are there 20 labels beside the random ones.
			d.retrain(t.Context(), d.opts.Training)
		}
		card := d.must("next", request{}).Card
		reasons = append(reasons, card.Why)
		d.label(docs[card.Number].Text, docs[card.Number].Labels[0])
	}
	want := append(slices.Repeat([]reason{varied, varied, atRandom}, 11), unsure, unsure, atRandom)
	if !slices.Equal(reasons, want) {
		t.Errorf("got %v", reasons)
	}
}

func TestAForgottenTabGivesUpItsDocument(t *testing.T) {
	d := openDesk(t, inTemp(t), demo(t)[:9], nil)
	held := d.must("next", request{Tab: "a"}).Card.Number
	if d.must("next", request{Tab: "b"}).Card.Number == held {
		t.Error("two tabs got one document")
	}
	d.claims["a"] = claim{item: d.pile.items[held], until: time.Now().Add(-time.Second)}
	if got := d.must("next", request{Tab: "c"}).Card.Number; got != held {
		t.Errorf("got %d, not the forgotten %d", got, held)
	}
}

func TestTheQuestionsDoNotDependOnTheSampleThatIsScored(t *testing.T) {
	docs := demo(t)
	questions := func(labelOfSample func(corpora.Document) string) (numbers []int) {
		d := openDesk(t, inTemp(t), docs, nil)
		for _, it := range d.pile.shuffled[100:140] {
			d.label(it.doc.Text, docs[it.number].Labels[0])
		}
		for _, it := range d.pile.shuffled[:20] {
			d.label(it.doc.Text, labelOfSample(docs[it.number]))
		}
		d.retrain(t.Context(), d.opts.Training)
		for _, it := range d.lesson.queue {
			numbers = append(numbers, it.number)
		}
		if d.lesson.why != unsure || d.lesson.model.Info().Documents != 60 {
			t.Errorf("asks about what is %s, and guesses with %+v", d.lesson.why, d.lesson.model.Info())
		}
		return numbers
	}
	a, b := questions(func(doc corpora.Document) string { return doc.Labels[0] }), questions(func(corpora.Document) string { return "bug" })
	if len(a) == 0 || !slices.Equal(a, b) {
		t.Errorf("got %v and %v", a, b)
	}
}

// A tenth of the pile has labels that cannot be learned, and all of that is labelled.
func TestLabellingHardDocumentsDoesNotBiasTheEstimate(t *testing.T) {
	var pile, labelled []corpora.Document
	for i := range 1000 {
		doc := corpora.Document{Text: fmt.Sprint([]string{"apple pear ", "bolt screw "}[i%2], i), Labels: []string{[]string{"fruit", "tool"}[i%2]}}
		if i < 100 {
			doc.Text = fmt.Sprint("riddle ", string(rune('一'+i)))
			labelled = append(labelled, doc)
		}
		pile = append(pile, doc)
	}
	d := openDesk(t, inTemp(t), pile, labelled)
	if e := d.catchUp(); e != nil {
		t.Fatalf("estimated %+v with no random answer", e)
	}
	for _, it := range d.pile.shuffled[:40] {
		d.label(it.doc.Text, pile[it.number].Labels[0])
	}
	// All labels together would score about 64%.
	if e := d.catchUp(); e.Accuracy < 0.8 || e.Documents > 43 {
		t.Errorf("got %+v, where the truth is 95%%", e)
	}
}

func TestSearchFindsAllWordsInAnyCaseAmongAKind(t *testing.T) {
	d := openDesk(t, inTemp(t), texts("Der Ärger im Büro", "a\u0308rger daheim", "Büro", strings.Repeat("İ far ", 99)+"needle"), nil)
	d.label("Büro", "")
	d.label("Der Ärger im Büro", "x")
	for q, want := range map[query][]int{
		{Words: "ärger"}: {0, 1}, {Words: "BÜRO ärg"}: {0}, {Words: "t.csv:3"}: {2}, {Words: "ärger", Among: "open"}: {1},
		{Among: "skipped"}: {2}, {Among: "labelled"}: {0}, {Among: "class", Class: "y"}: nil, {Words: ".*"}: nil, {Words: "csv"}: nil,
	} {
		var got []int
		for _, h := range d.search(t.Context(), query{q.Words, q.Among, q.Class, 9}).Hits {
			got = append(got, h.Number)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%+v: got %v, want %v", q, got, want)
		}
	}
	if got := d.search(t.Context(), query{Words: "needle", Most: 1}).Hits[0].Excerpt; !strings.Contains(got, "needle") || !strings.HasPrefix(got, "…İ far") && !strings.HasPrefix(got, "…far") {
		t.Errorf("the excerpt is %q", got)
	}
}

func TestALongTextComesInFullOnlyOnRequest(t *testing.T) {
	book := strings.Repeat("€ refund ", opening)
	d := openDesk(t, inTemp(t), texts(book), demo(t))
	first, whole := d.must("show", request{}).Card, d.must("show", request{Whole: true}).Card
	shown := strings.Join(first.Pieces, "")
	if !first.Cut || len(shown) > opening || !strings.HasPrefix(book, shown) || whole.Cut || strings.Join(whole.Pieces, "") != book {
		t.Errorf("shows %d bytes, cut %v, then cut %v", len(shown), first.Cut, whole.Cut)
	}
}

func TestOnlyItsOwnPageCanUseTheServer(t *testing.T) {
	d := openDesk(t, inTemp(t), texts("secret"), nil)
	own := "http://127.0.0.1:7" + d.path
	_, otherPath := d.page()
	for _, c := range []struct {
		address, origin string
		want            int
	}{
		{own + "next", "http://127.0.0.1:7", http.StatusOK},
		{own + "next", "http://127.0.0.1:8", http.StatusForbidden},
		{own + "search", "http://example.com", http.StatusForbidden},
		{"http://example.com:7" + d.path + "next", "", http.StatusForbidden},
		{"http://127.0.0.1:7/next", "", http.StatusForbidden},
		{"http://127.0.0.1:7/", "", http.StatusForbidden},
		{"http://127.0.0.1:7" + otherPath + "next", "", http.StatusForbidden},
	} {
		r, w := httptest.NewRequest(http.MethodPost, c.address, strings.NewReader("{}")), httptest.NewRecorder()
		r.Header.Set("Origin", c.origin)
		d.handler.ServeHTTP(w, r)
		if w.Code != c.want || strings.Contains(w.Body.String(), "secret") != (c.want == http.StatusOK) {
			t.Errorf("%+v: got %d %s", c, w.Code, w.Body)
		}
	}
	for _, req := range []request{{Number: -1}, {Number: 1}, {Verdict: verdict{Label: " ", New: true}}, {Verdict: verdict{Label: "a\nb", New: true}}} {
		if d.post("answer", req).Error == "" {
			t.Errorf("took %+v", req)
		}
	}
}
