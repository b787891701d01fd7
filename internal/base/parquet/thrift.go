package parquet

import (
	"fmt"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// maxOpenStructs bounds both the depth of metadata and its lists of structures.
const maxOpenStructs = 1 << 18

// decodeThrift fills v from the start of b, and returns the length it used.
func decodeThrift[T format.FileMetaData | format.PageHeader](b []byte, v *T) (int, error) {
	r := &boundedThrift{BytesReader: new(thrift.CompactProtocol).NewReaderFromBytes(b), size: len(b)}
	if err := thrift.NewDecoder(r).Decode(v); err != nil {
		return 0, fmt.Errorf("%w: its metadata cannot be read", errDamaged)
	}
	return r.BytesRead(), nil
}

// boundedThrift refuses the sizes and the nesting that the decoder would
// allocate or recurse for without a check.
type boundedThrift struct {
	thrift.BytesReader
	size int
	open int // structures announced and not yet ended
}

func (r *boundedThrift) ReadField() (thrift.Field, error) {
	f, err := r.BytesReader.ReadField()
	switch f.Type {
	case thrift.STOP:
		r.open--
	case thrift.STRUCT:
		r.open++
	case thrift.MAP, thrift.SET: // Parquet has none
		return f, errDamaged
	}
	if r.open > maxOpenStructs {
		return f, errDamaged
	}
	return f, err
}

func (r *boundedThrift) ReadList() (thrift.List, error) {
	l, err := r.BytesReader.ReadList()
	if l.Type == thrift.STRUCT {
		r.open += int(l.Size)
	}
	nested := l.Type == thrift.LIST || l.Type == thrift.MAP || l.Type == thrift.SET
	if nested || r.open > maxOpenStructs || int(l.Size) > r.size-r.BytesRead() {
		return thrift.List{}, errDamaged
	}
	return l, err
}

// Discard lets the decoder pass over a string in a field that it does not know.
func (r *boundedThrift) Discard(n int) (int, error) {
	for i := range n {
		if _, err := r.ReadInt8(); err != nil {
			return i, err
		}
	}
	return n, nil
}
