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

func opened(t *testing.T, file *bytes.Buffer) *File {
	t.Helper()
	f, err := Open(bytes.NewReader(file.Bytes()), int64(file.Len()), func(int64) error { return nil })
	must(t, err)
	return f
}

// pandas writes a column of None like this.
func TestACopiedColumnOfNullsHasItsSchemasType(t *testing.T) {
	var in, out bytes.Buffer
	source := peer.NewWriter(&in, peer.NewSchema("", peer.Group{"note": peer.Optional(peer.Leaf(peer.NullType)), "text": peer.String()}))
	_, err := source.WriteRows([]Row{{peer.NullValue().Level(0, 0, 0), peer.ValueOf("a").Level(0, 0, 1)}})
	must(t, err)
	must(t, source.Close())

	f := opened(t, &in)
	w, err := f.NewWriter(&out)
	must(t, err)
	must(t, f.EachRow(w.Write))
	must(t, w.Close())
	chunks := opened(t, &out).Metadata().RowGroups[0].Columns
	if note, text := chunks[0].MetaData.Type, chunks[1].MetaData.Type; note != format.Int32 || text != format.ByteArray {
		t.Errorf("the chunks have the types %d and %d", note, text)
	}
}
