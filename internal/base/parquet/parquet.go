package parquet

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

var errDamaged = errors.New("the Parquet file is damaged or cut short")

// rowsAtOnce is how many rows parquet-go is asked for in one call.
const rowsAtOnce = 64

// A File is an open Parquet file.
type File struct {
	*parquet.File
	// Columns are the leaves of the schema, in the order of a row's values.
	Columns []Column
	unpack  func(int64) error
	group   int // the row group that is being read
}

// Open reads a file's schema. Before memory is taken for its values, the size is
// given to unpack, whose error ends the reading.
func Open(r io.ReaderAt, size int64, unpack func(int64) error) (_ *File, err error) {
	meta, err := readFooter(r, size)
	if err != nil {
		return nil, err
	}
	columns, err := leaves(meta.Schema)
	if err != nil {
		return nil, err
	}
	defer blameFile(&err)
	file, err := parquet.OpenFile(r, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, err
	}
	if len(file.Schema().Columns()) != len(columns) {
		return nil, errors.New("its schema has a gap")
	}
	f := &File{File: file, Columns: columns, unpack: unpack}
	f.markCategories()
	return f, nil
}

// blameFile, when deferred, takes parquet-go's error or panic for a fault of the file.
func blameFile(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%v", cause)
	}
	if *err != nil {
		*err = fmt.Errorf("%w (%w)", errDamaged, *err)
	}
}

// readFooter decodes the metadata within bounds, which shows that parquet-go may.
func readFooter(file io.ReaderAt, size int64) (*format.FileMetaData, error) {
	var tail [8]byte
	if _, err := file.ReadAt(tail[:], size-8); err != nil {
		return nil, errDamaged
	}
	errEncrypted := errors.New("the Parquet file is encrypted")
	if string(tail[4:]) == "PARE" {
		return nil, errEncrypted
	}
	length := int64(binary.LittleEndian.Uint32(tail[:]))
	if string(tail[4:]) != "PAR1" || length > size-12 {
		return nil, errDamaged
	}
	footer := make([]byte, length)
	if _, err := file.ReadAt(footer, size-8-length); err != nil {
		return nil, err
	}
	var meta format.FileMetaData
	if _, err := decodeThrift(footer, &meta); err != nil {
		return nil, err
	}
	if meta.EncryptionAlgorithm.Value != nil {
		return nil, errEncrypted
	}
	return &meta, nil
}

// A Row holds each column's values in one row. Even a null is a value, so only a
// column that was omitted has none. Only a list has more than one.
type Row [][]parquet.Value

// EachRow calls emit with each row, which is valid until emit returns.
func (f *File) EachRow(emit func(Row) error) error {
	for f.group = range f.RowGroups() {
		chunks, err := f.chunks()
		if err == nil {
			err = f.eachRowOf(chosen{f.RowGroups()[f.group], chunks}, emit)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// chosen is a row group with some of its columns.
type chosen struct {
	parquet.RowGroup
	chunks []parquet.ColumnChunk
}

func (c chosen) ColumnChunks() []parquet.ColumnChunk { return c.chunks }

func (f *File) eachRowOf(group parquet.RowGroup, emit func(Row) error) error {
	rows := parquet.NewRowGroupRowReader(group)
	defer rows.Close() //nolint:errcheck // It was only read.
	batch, row := make([]parquet.Row, rowsAtOnce), make(Row, len(f.Columns))
	for left := group.NumRows(); left > 0; {
		n, err := readRows(rows, batch[:min(left, rowsAtOnce)])
		if err != nil {
			return err
		}
		for _, values := range batch[:n] {
			for _, chunk := range group.ColumnChunks() {
				i, end := chunk.Column(), 0
				for end < len(values) && values[end].Column() == i {
					end++
				}
				if end == 0 {
					return errDamaged
				}
				row[i], values = values[:end], values[end:]
			}
			if err := emit(row); err != nil {
				return err
			}
		}
		left -= int64(n)
	}
	return nil
}

// readRows reads at least one row.
func readRows(rows parquet.Rows, batch []parquet.Row) (n int, err error) {
	defer blameFile(&err)
	n, err = rows.ReadRows(batch)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return 0, err
	case n == 0:
		return 0, errors.New("rows are missing")
	}
	return n, nil
}

// Spell returns a row's cells as text. A list is a JSON array of strings and
// nulls, and any other null is empty.
func (f *File) Spell(row Row) ([]string, error) {
	cells := make([]string, len(row))
	for i, values := range row {
		c := &f.Columns[i]
		switch {
		case len(values) == 0:
		case !c.List:
			cells[i] = c.Text(values[0])
		case values[0].DefinitionLevel() >= c.lists[0]-1:
			items := make([]*string, 0, len(values))
			for _, v := range values {
				text := c.Text(v)
				// A dictionary can repeat a long value at no cost in the file.
				if err := f.unpack(int64(len(text))); err != nil {
					return nil, err
				}
				if !v.IsNull() {
					items = append(items, &text)
				} else if v.DefinitionLevel() >= c.lists[len(c.lists)-1] {
					items = append(items, nil)
				}
			}
			array, _ := json.Marshal(items) // Strings cannot fail.
			cells[i] = string(array)
		}
	}
	return cells, nil
}
