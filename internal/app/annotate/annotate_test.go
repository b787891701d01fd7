package annotate

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/train/shard"
)

func tinyModel(t testing.TB) *classifier.Model {
	model, err := classifier.Train(t.Context(), corpora.Slice([]corpora.Document{
		{Text: "late parcel", Labels: []string{"post"}}, {Text: "wrong bill", Labels: []string{"money"}},
	}), classifier.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func batch(lines ...string) []byte {
	b, end := binary.LittleEndian.AppendUint64(nil, uint64(len(lines))), 0
	for _, line := range lines {
		end += len(line)
		b = binary.LittleEndian.AppendUint32(b, uint32(end))
	}
	return append(b, strings.Join(lines, "")...)
}

func TestEachRowGetsItsAnswerOrItsCause(t *testing.T) {
	model := tinyModel(t)
	answer := fmt.Sprintf(`"label":"post","confidence":%v}`, model.Classify("parcel").Confidence)
	rows := []struct {
		line, want string
		outcome    Outcome
	}{
		{"PK\x03\x04", `{"cause":"not a JSON object on one line: invalid character 'P'`, Rejected},
		{"\xa0 ", `{"cause":"the row is not UTF-8","row":"`, Rejected},
		{` {"n": 1.50, "text":"parcel"}` + "\r", `{"n": 1.50, "text":"parcel",` + answer, Answered},
		{" ", "", Blank},
		{
			`{"a":{"label":1},"b":"\\","c":"\",\"label","Label":[1,"label"],"input_label":2,"text":"parcel"}`,
			`{"a":{"label":1},"b":"\\","c":"\",\"label","input_Label":[1,"label"],"input_input_label":2,"text":"parcel",` + answer, Answered,
		},
		{`{"text":null}`, `{"text":null,"label":null,"reason":"empty","confidence":0}`, Answered},
		{`{"body":"x"}`, `{"cause":"no text column among \"body\"; name it with --text-column","row":"{\"body\":\"x\"}"}`, Rejected},
		{`{"text":"` + strings.Repeat("long ", 9000) + `"}`, `{"cause":"`, Rejected},
	}
	var lines []string
	for _, row := range rows {
		lines = append(lines, row.line)
	}
	var out bytes.Buffer
	if err := Serve(t.Context(), decider(model), shard.RowFormat{MaxText: 20}, bytes.NewReader(batch(lines...)), &out); err != nil {
		t.Fatal(err)
	}
	replies, err := new(server).read(&out)
	if err != nil || len(replies) != len(rows) || out.Len() != len(rows) {
		t.Fatalf("%d replies, %d outcomes, %v", len(replies), out.Len(), err)
	}
	for i, row := range rows {
		if !strings.HasPrefix(string(replies[i]), row.want) || out.Bytes()[i] != row.outcome {
			t.Errorf("row %d: got %d, %.200s\nwant %d, %s", i, out.Bytes()[i], replies[i], row.outcome, row.want)
		}
	}
}

func TestBatchCutShortIsAnError(t *testing.T) {
	model, whole := tinyModel(t), batch(`{"text":"a"}`)
	for n := 1; n < len(whole); n++ {
		if Serve(t.Context(), decider(model), shard.RowFormat{}, bytes.NewReader(whole[:n]), new(bytes.Buffer)) == nil {
			t.Errorf("%d of %d bytes were accepted", n, len(whole))
		}
	}
}

func FuzzRows(f *testing.F) {
	model := tinyModel(f)
	f.Add(`{"label":"a\"","text":"parcel","x":[{}]}`)
	f.Add("\ufeff\u00a0{\"text\":\"caf\xe9\"}\r")
	f.Add("\xa0") // Blank only if it is taken for Windows-1252.
	f.Fuzz(func(t *testing.T, line string) {
		_ = Serve(t.Context(), decider(model), shard.RowFormat{}, strings.NewReader(line), new(bytes.Buffer))
		line = strings.ReplaceAll(line, "\n", "")
		var out bytes.Buffer
		if err := Serve(t.Context(), decider(model), shard.RowFormat{}, bytes.NewReader(batch(line, `{"text":"bill"}`)), &out); err != nil {
			t.Fatal(err)
		}
		replies, _ := new(server).read(&out)
		if json.Valid([]byte(line)) && !json.Valid(replies[0]) || !bytes.Contains(replies[1], []byte(`"money"`)) {
			t.Errorf("got %q", replies)
		}
	})
}

func decider(model *classifier.Model) *classifier.Decider {
	d, _ := model.Decider(classifier.Policy{})
	return d
}
