package main

import (
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/doccls/doccls/internal/dev/chromium"
)

func TestReportsSayWhatWasAskedAndFound(t *testing.T) {
	if testing.Short() {
		t.Skip("starts a browser")
	}
	browser, files := chromium.Start(t), fileTree{}
	add := func(file, label, text string, stars int) {
		files[file] += fmt.Sprintf(`{"text":%q,"label":%q,"stars":%d}`+"\n", text, label, stars)
	}
	for i := range 80 {
		class := string(rune('a' + i%4))
		add("train.jsonl", class, fmt.Sprint("topic", class, " word", i%7, " other", i%11), i%4)
		add("noise.jsonl", string(rune('a'+i/20)), fmt.Sprint("topic", class, " word", i%7), i/20)
	}
	// The test data has two of the four classes and an unknown one. Three documents of b read like c.
	for i := range 20 {
		class := string(rune('a' + i%2))
		add("test.jsonl", class, fmt.Sprint("topic", class, " other", i%11, " word", i%7, " word", i/7), i%2)
	}
	for i := range 3 {
		add("test.jsonl", "b", fmt.Sprint("topicc other", i, " word", i), 1)
	}
	add("test.jsonl", "unknown", "topica quite strange and foreign words", 3)
	files["e.yaml"] = "data: [{train: train.jsonl, test: test.jsonl}]\nkernel: [norm(words(1)), words(1), words(3)]\nvalidation: {folds: 2}"
	inFolderWith(t, files)
	for name, flags := range map[string]string{"new": "train.jsonl", "old": "noise.jsonl", "stars": "train.jsonl --target-column stars", "old-stars": "noise.jsonl --target-column stars"} {
		invoke(t, exitDone, strings.Fields("train --kernel norm(words(1)) -o "+name+".model "+flags)...)
	}
	var printed string
	verdict := func(command, page string) string {
		printed = invoke(t, exitDone, strings.Fields(command)...).stdout
		path, err := filepath.Abs(page)
		noError(t, err)
		browser.Open((&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String(), chromium.Narrow)
		return browser.Text(".verdict")
	}
	const absent = "also answered with 1 class that no test document has"

	mentions(t, verdict("eval new.model test.jsonl --against old.model --min-confidence 1 --report r.html", "r.html"),
		`It is weakest on "b"`, absent, "Over the 3 classes of the test documents it is 0.607",
		"The new model is better", "With the threshold that you gave, it answers no document", "unlike what it learned from")
	mentions(t, printed, absent)
	mentions(t, browser.Text("body"), "in 3 classes; the model has 4", "test.jsonl:21 topicc", "Only the old model is right on", "yours, 1 0.0%")
	if listed := browser.Texts(".classes td:first-child"); !slices.Equal(listed, []string{"b", "a", "unknown"}) {
		t.Errorf("the classes are %q", listed)
	}
	mentions(t, verdict("eval new.model test.jsonl train.jsonl --precision 0.9 --report r.html", "r.html"),
		"was trained on 76.9% of these documents", "On the other 24, it is right on 83.3%", "With the threshold that you gave, it answers")
	mentions(t, verdict("eval stars.model test.jsonl --against old-stars.model --min-confidence 0.5 --report r.html", "r.html"),
		`On 24 test documents, the model misses "stars" by`, "less than by always answering the mean of 1.5", "The new model is better", "With the threshold")
	mentions(t, verdict("eval stars.model train.jsonl --report r.html", "r.html"), "was trained on these documents")
	mentions(t, verdict("experiment e.yaml -o out", "out/report.html"), "The winner of 3 candidates is the kernel norm(words(1)) with svm",
		"as best.model", "doccls train train.jsonl --kernel 'norm(words(1))' -o best.model", "from 1 rival: words(1) with svm")
	mentions(t, printed, absent, "count as wrong: unknown", `cannot tell it from "words(1) with svm".`)
}
