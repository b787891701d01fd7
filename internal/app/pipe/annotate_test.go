package pipe

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
)

func tinyModel(t testing.TB, column ...string) *classifier.Model {
	model, err := classifier.Train(t.Context(), corpora.Slice([]corpora.Document{
		{Text: "late parcel", Labels: []string{"post"}}, {Text: "wrong bill", Labels: []string{"money"}},
	}), classifier.Options{Schema: corpora.Schema{Text: column}})
	if err != nil {
		t.Fatal(err)
	}
	return model
}

// annotated returns the replies to some lines, and their outcomes.
func annotated(t *testing.T, m *classifier.Model, settings map[string][]string, lines ...string) ([][]byte, []outcome) {
	t.Helper()
	opened := &model{Model: m, expected: m.Expected()}
	answer, err := opened.annotate(t.Context(), &request{Settings: settings, arrays: column(lines...)})
	if err != nil {
		t.Fatal(err)
	}
	replies, err := cut(answer.arrays[0], answer.arrays[1])
	if err != nil || len(replies) != len(lines) || len(answer.arrays[2]) != len(lines) {
		t.Fatalf("%d replies, %d outcomes, %v", len(replies), len(answer.arrays[2]), err)
	}
	return replies, answer.arrays[2]
}

func TestEachRowGetsItsAnswerOrItsCause(t *testing.T) {
	model := tinyModel(t)
	answer := fmt.Sprintf(`"label":"post","confidence":%v}`, model.Classify("parcel").Confidence)
	rows := []struct {
		line, want string
		outcome    outcome
	}{
		{"PK\x03\x04", `{"cause":"not a JSON object on one line: invalid character 'P'`, rejected},
		{"\xa0 ", `{"cause":"the row is not UTF-8","row":"`, rejected},
		{` {"n": 1.50, "text":"parcel"}` + "\r", `{"n":1.50,"text":"parcel",` + answer, answered},
		{" ", "", blank},
		{
			`{"a":{"label":1},"b":"\\","c":"\",\"label","Label":[1,"label"],"input_label":2,"text":"parcel"}`,
			`{"a":{"label":1},"b":"\\","c":"\",\"label","input_Label":[1,"label"],"input_input_label":2,"text":"parcel",` + answer, answered,
		},
		{`{"text":null}`, `{"text":null,"label":null,"reason":"empty","confidence":0}`, answered},
		{`{"body":"x"}`, `{"cause":"no text column among \"body\"; name it with --text-column","row":"{\"body\":\"x\"}"}`, rejected},
		{`{"text":"` + strings.Repeat("long ", 9000) + `"}`, `{"cause":"`, rejected},
	}
	var lines []string
	for _, row := range rows {
		lines = append(lines, row.line)
	}
	replies, outcomes := annotated(t, model, map[string][]string{"max_text": {"20"}}, lines...)
	for i, row := range rows {
		if !strings.HasPrefix(string(replies[i]), row.want) || outcomes[i] != row.outcome {
			t.Errorf("row %d: got %d, %.200s\nwant %d, %s", i, outcomes[i], replies[i], row.outcome, row.want)
		}
	}
}

func TestSparkClassifiesTheColumnThatTheModelWasTrainedOn(t *testing.T) {
	m := tinyModel(t, "body")
	replies, _ := annotated(t, m, nil, `{"text":"wrong bill","body":"late parcel"}`)
	if !bytes.Contains(replies[0], []byte(`"label":"post"`)) {
		t.Errorf("got %s", replies[0])
	}
}

func TestSparkRefusesAModelOfVectors(t *testing.T) {
	m := &model{expected: &corpora.Expected{Schema: corpora.Schema{Vector: "v"}}}
	if _, err := m.annotate(t.Context(), new(request)); err == nil || !strings.Contains(err.Error(), "Spark passes only text") {
		t.Errorf("got %v", err)
	}
}

func FuzzRows(f *testing.F) {
	model := tinyModel(f)
	f.Add(`{"label":"a\"","text":"parcel","x":[{}]}`)
	f.Add("\ufeff\u00a0{\"text\":\"caf\xe9\"}\r")
	f.Add("\xa0") // Blank only if it is taken for Windows-1252.
	f.Fuzz(func(t *testing.T, line string) {
		line = strings.ReplaceAll(line, "\n", "")
		replies, _ := annotated(t, model, nil, line, `{"text":"bill"}`)
		if json.Valid([]byte(line)) && !json.Valid(replies[0]) || !bytes.Contains(replies[1], []byte(`"money"`)) {
			t.Errorf("got %q", replies)
		}
	})
}
