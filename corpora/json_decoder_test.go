package corpora

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/doccls/doccls/corpora/internal/source"
)

const notUTF8 = "the row is not UTF-8"

func TestJSONDecoderReadsAnObjectAsAFileReadsItsRow(t *testing.T) {
	r := Reader{Schema: &Schema{Text: []string{"body"}}, MaxText: 10, SkipBadRows: true}
	decode, err := r.JSONDecoder()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range []string{
		`{"id":7,"body":"caf\u00e9","label":"a","from":"me"}`,
		"\ufeff " + `{"id":"x","Body":"b","labels":["a",2]}` + "\r",
		`{"body":"longer than ten bytes","label":"a"}`,
		`{"body":"b"}`,
		`{"body":"b","label":""}`,
		`{"body":`,
		`[1]`,
	} {
		var want Document
		var wantErr error
		for doc, err := range r.Read(strings.NewReader(`{"body":"b","label":"a"}`+"\n"+row), "rows.jsonl") {
			want, wantErr = doc, err
		}
		got, err := decode([]byte(row))
		if bad, ok := errors.AsType[*source.BadRow](wantErr); ok {
			if err == nil || err.Error() != bad.Err.Error() {
				t.Errorf("%s: the error is %v, want %v", row, err, bad.Err)
			}
		} else if errors.Is(wantErr, ErrNoLabel) {
			if !errors.Is(err, ErrNoLabel) {
				t.Errorf("%s: the error is %v", row, err)
			}
		} else if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v; want %+v", row, got, err, want)
		}
	}
	if _, err := decode([]byte("{\"body\":\"\xe9\",\"label\":\"a\"}")); err == nil || err.Error() != notUTF8 {
		t.Errorf("Latin-1 gives %v, want %v", err, notUTF8)
	}
}
