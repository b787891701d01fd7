package main

import (
	"os"
	"strings"
	"testing"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/dev/thesaurus"
)

func TestEveryVerbTakesAModelWithAnEncoder(t *testing.T) {
	withSamples(t)
	thesaurus.Use(t, "1")
	mentions(t, invoke(t, exitDone, "train", "mail", "-o", "m", "--kernel", `embed("e") + norm(words(1))`).stdout, `embed("e")`)
	mentions(t, invoke(t, exitDone, "inspect", "m").stdout, `"e", revision none, checksum 1`)
	mentions(t, invoke(t, exitDone, "explain", "m", "test.jsonl").stdout, `from the encoder "e", and `)
	for _, args := range [][]string{
		{"classify", "m", "inbox"},
		{"eval", "m", "test.jsonl", "--report", "report.html"},
		{"calibrate", "m", "test.jsonl", "-o", "m2"},
		{"suggest", "m", "test.jsonl"},
		{"check", "m", "test.jsonl"},
		{"gram", `gaussian(embed("e"))`, "test.jsonl"},
		{"audit", "mail", "--kernel", `embed("e")`},
	} {
		if invoke(t, exitDone, args...).stdout == "" {
			t.Errorf("%q printed nothing", args)
		}
	}
	thesaurus.Use(t, "2")
	for _, verb := range []string{"classify", "eval", "explain", "suggest", "check"} {
		mentions(t, invoke(t, exitFailed, verb, "m", "test.jsonl").stderr, "other weights")
	}
}

func TestAnExplanationNamesTheFieldThatAnEncoderRead(t *testing.T) {
	withSamples(t)
	thesaurus.Use(t, "1")
	noError(t, os.WriteFile("t.csv", []byte("subject,text,label\nbill,invoice,a\nparcel,courier,b\n"), 0o600))
	invoke(t, exitDone, "train", "t.csv", "-o", "m", "--kernel", `field("subject", embed("e"))`)
	mentions(t, invoke(t, exitDone, "explain", "m", "t.csv").stdout, "from the encoder \"e\" in \"subject\"\n")
}

func TestAnUnknownEncoderIsNoTextsFault(t *testing.T) {
	withSamples(t)
	mentions(t, invoke(t, exitFailed, "kernel", `embed("English")`, "a", "b").stderr, `doccls: encoder "English"`)
}

func TestClassNamesAloneMakeAModelOfUnknownAccuracy(t *testing.T) {
	withSamples(t)
	const clean = "billing: invoices and refunds\nlost_parcel\n"
	noError(t, os.WriteFile("clean.txt", []byte(clean), 0o600))
	noError(t, os.WriteFile("typed.txt", []byte("\ufeff\r\n"+strings.ReplaceAll(clean, "\n", " \r\n\r\n")), 0o600))
	mentions(t, invoke(t, exitDone, "train", "--classes", "clean.txt", "-o", "m").stdout, "unknown", "doccls calibrate", "--embed english")
	if trained(t, "--classes", "typed.txt") != contentOf(t, "m") {
		t.Error("a byte-order mark, CRLF and blank lines gave another model")
	}
	mentions(t, invoke(t, exitFailed, "classify", "m", "inbox", "--precision", "0.9").stderr, "calibrate")
	mentions(t, invoke(t, exitUsage, "train", "mail", "--teacher", "e", "-o", "m").stderr, "--unlabelled")
}

func TestAnExperimentEncodesEachTextOnceAndResumesOnlyWithTheSameWeights(t *testing.T) {
	inFolderWith(t, fileTree{"e.yaml": "data: [{demo: true}]\nkernel: ['embed(\"e\")', 'embed(\"e\") + norm(words(1))']\nthreads: 4"})
	encoded, texts := thesaurus.Use(t, "1"), int64(0)
	invoke(t, exitDone, "experiment", "e.yaml", "-o", "out")
	train, test := corpora.Demo()
	for _, docs := range []documents{train, test} {
		for _, err := range docs {
			noError(t, err)
			texts++
		}
	}
	if got := encoded.Load(); got != texts {
		t.Errorf("%d texts were encoded, of %d", got, texts)
	}
	thesaurus.Use(t, "2")
	invoke(t, exitFailed, "experiment", "e.yaml", "-o", "out")
}
