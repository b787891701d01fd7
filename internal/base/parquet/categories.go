package parquet

import (
	"encoding/base64"
	"encoding/binary"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// markCategories marks the columns whose dictionaries list categories, in an order
// that counts. Any other dictionary is the values of rows, and must not outlive them.
func (f *File) markCategories() {
	defer func() { _ = recover() }() // The rows can be read without Arrow's schema.
	var marks []bool
	encoded, _ := f.Lookup("ARROW:schema")
	message, _ := base64.StdEncoding.DecodeString(encoded)
	// The places of the members in Arrow's Message, Schema and Field.
	const header, fields, dictionary, children = 2, 1, 4, 5
	var walk func(field flatTable, depth int)
	walk = func(field flatTable, depth int) {
		inner := field.tables(children)
		if len(inner) == 0 || depth > maxNesting {
			marks = append(marks, field.member(dictionary) != 0)
		}
		for i := 0; i < len(inner) && len(marks) <= len(f.Columns) && depth <= maxNesting; i++ {
			walk(inner[i], depth+1)
		}
	}
	if len(message) > 8 && string(message[:4]) == "\xff\xff\xff\xff" { // Its length follows.
		root := flatTable{b: message[8:]}.follow(0)
		for _, field := range root.follow(root.member(header)).tables(fields) {
			walk(field, 0)
		}
	}
	if len(marks) != len(f.Columns) { // fastparquet makes a dictionary of categories alone.
		marks = slices.Repeat([]bool{f.byFastparquet()}, len(f.Columns))
	}
	for i, c := range f.Columns {
		f.Columns[i].categorical = marks[i] && c.element.Type.V == format.ByteArray
	}
}

// dictionary returns the values in that of a column in the present row group.
func (f *File) dictionary(column int) (values []parquet.Value, err error) {
	defer blameFile(&err)
	pages := f.RowGroups()[f.group].ColumnChunks()[column].Pages()
	defer pages.Close() //nolint:errcheck // It was only read.
	page, err := pages.ReadPage()
	if err != nil || page.Dictionary() == nil {
		return nil, err
	}
	for i := range page.Dictionary().Len() {
		values = append(values, page.Dictionary().Index(int32(i)))
	}
	return values, nil
}

// A flatTable is a table of FlatBuffers, at a place in b. Its methods panic if b is damaged.
type flatTable struct {
	b  []byte
	at int
}

func (t flatTable) number(at int) int { return int(int32(binary.LittleEndian.Uint32(t.b[at:]))) }

// follow returns what the offset at a place points to.
func (t flatTable) follow(at int) flatTable { return flatTable{t.b, at + t.number(at)} }

// member returns the place of the nth member, or 0 if the table lacks it.
func (t flatTable) member(n int) int {
	layout := t.b[t.at-t.number(t.at):]
	offsets := layout[4:binary.LittleEndian.Uint16(layout)]
	if 2*n >= len(offsets) || binary.LittleEndian.Uint16(offsets[2*n:]) == 0 {
		return 0
	}
	return t.at + int(binary.LittleEndian.Uint16(offsets[2*n:]))
}

// tables returns the nth member, which is a list of tables.
func (t flatTable) tables(n int) (tables []flatTable) {
	if at := t.member(n); at != 0 {
		list := t.follow(at).at
		for i := range t.number(list) {
			tables = append(tables, t.follow(list+4+4*i))
		}
	}
	return tables
}
