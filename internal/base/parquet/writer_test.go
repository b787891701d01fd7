package parquet

import (
	"bytes"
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
	must(t, f.EachRow(func(row Row) error { return w.Write(f, row) }))
	must(t, w.Close())
	return out.Bytes()
}

// pandas writes a column of None like this.
func TestACopiedColumnOfNullsHasItsSchemasType(t *testing.T) {
	var in bytes.Buffer
	source := peer.NewWriter(&in, peer.NewSchema("", peer.Group{"note": peer.Optional(peer.Leaf(peer.NullType)), "text": peer.String()}))
	_, err := source.WriteRows([]peer.Row{{peer.NullValue().Level(0, 0, 0), peer.ValueOf("a").Level(0, 0, 1)}})
	must(t, err)
	must(t, source.Close())

	chunks := opened(t, copied(t, in.Bytes())).Metadata().RowGroups[0].Columns
	if note, text := chunks[0].MetaData.Type, chunks[1].MetaData.Type; note != format.Int32 || text != format.ByteArray {
		t.Errorf("the chunks have the types %d and %d", note, text)
	}
}
