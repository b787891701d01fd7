package main

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
)

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// inFolderWith makes the test work in a new folder that holds these files.
func inFolderWith(t *testing.T, files fileTree) {
	t.Helper()
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Chdir(t.TempDir())
	noError(t, files.write("."))
}

// withSamples makes the test work among the sample data, with mail.model trained.
func withSamples(t *testing.T) {
	t.Helper()
	inFolderWith(t, nil)
	noError(t, writeSamples("."))
	invoke(t, exitDone, "train", "mail", "-o", "mail.model")
}

// A transcript is what a command wrote.
type transcript struct{ stdout, stderr string }

// invoke runs a command in this process, and requires its exit status.
func invoke(t *testing.T, status int, args ...string) transcript {
	t.Helper()
	var stdout, stderr strings.Builder
	if got := newApp(strings.NewReader(""), &stdout, &stderr).run(t.Context(), args); got != status {
		t.Fatalf("doccls %q: exit status %d, want %d\n%s%s", args, got, status, &stdout, &stderr)
	}
	return transcript{stdout.String(), stderr.String()}
}

func mentions(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("no %q in:\n%s", phrase, text)
		}
	}
}

// decodeLines reads one JSON value a line.
func decodeLines[T any](t *testing.T, text string) (values []T) {
	t.Helper()
	for line := range strings.Lines(text) {
		var value T
		noError(t, json.Unmarshal([]byte(line), &value))
		values = append(values, value)
	}
	return values
}

// An answerRow is a line of classify's JSON. A null label reads as "".
type answerRow struct {
	ID, Label, Reason string
	Confidence        float64
}

func classified(t *testing.T, status int, args ...string) []answerRow {
	t.Helper()
	return decodeLines[answerRow](t, invoke(t, status, append([]string{"classify", "--format", "json"}, args...)...).stdout)
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	noError(t, err)
	return string(content)
}

// trained trains data.model and returns its bytes.
func trained(t *testing.T, args ...string) string {
	t.Helper()
	invoke(t, exitDone, append([]string{"train", "-o", "data.model"}, args...)...)
	return contentOf(t, "data.model")
}

func labelsOf(t *testing.T, model string) []string {
	t.Helper()
	return decodeLines[struct{ Labels []string }](t, invoke(t, exitDone, "inspect", model, "--format", "json").stdout)[0].Labels
}
