package parquet

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"testing"

	peer "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func opened(t *testing.T, file []byte) *File {
	t.Helper()
	f, err := Open(bytes.NewReader(file), int64(len(file)), func(int64) error { return nil })
	must(t, err)
	return f
}

func copied(t *testing.T, in []byte) []byte {
	t.Helper()
	var out bytes.Buffer
	f := opened(t, in)
	w, err := f.NewWriter(&out)
	must(t, err)
	must(t, f.EachRow(w.Write))
	must(t, w.Close())
	return out.Bytes()
}

// pandas writes a column of None like this.
func TestACopiedColumnOfNullsHasItsSchemasType(t *testing.T) {
	var in bytes.Buffer
	source := peer.NewWriter(&in, peer.NewSchema("", peer.Group{"note": peer.Optional(peer.Leaf(peer.NullType)), "text": peer.String()}))
	_, err := source.WriteRows([]Row{{peer.NullValue().Level(0, 0, 0), peer.ValueOf("a").Level(0, 0, 1)}})
	must(t, err)
	must(t, source.Close())

	chunks := opened(t, copied(t, in.Bytes())).Metadata().RowGroups[0].Columns
	if note, text := chunks[0].MetaData.Type, chunks[1].MetaData.Type; note != format.Int32 || text != format.ByteArray {
		t.Errorf("the chunks have the types %d and %d", note, text)
	}
}

func TestACopyKeepsTheDictionaryOfCategoriesAlone(t *testing.T) {
	type row struct {
		Kind *string  `parquet:"kind,optional,dict"`
		Text *string  `parquet:"text,optional,dict"`
		Tags []string `parquet:"tags,list" parquet-element:",dict"`
	}
	rows := make([]row, 3*groupSize/1000)
	for i := range rows {
		if i%7 > 0 {
			text := fmt.Sprintf("%1000d", i)
			rows[i] = row{new(fmt.Sprint(i % 3)), &text, slices.Repeat([]string{text[500:]}, i%3)}
		}
	}
	in := written(rows)
	out := copied(t, in)
	want, err := rowsOf(in, 1<<30)
	must(t, err)
	got, err := rowsOf(out, 1<<30)
	must(t, err)
	if !reflect.DeepEqual(got, want) {
		t.Error("the copy has other rows")
	}
	groups := opened(t, out).Metadata().RowGroups
	for _, group := range groups {
		kind, text := group.Columns[0].MetaData.DictionaryPageOffset, group.Columns[1].MetaData.DictionaryPageOffset
		if kind == 0 || text != 0 || len(groups) < 3 {
			t.Errorf("one of %d groups has the kinds' dictionary at %d, and the texts' at %d", len(groups), kind, text)
		}
	}
}
