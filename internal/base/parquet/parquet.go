package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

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
}

// Open reads a file's schema. Before memory is taken for its values, the size is
// given to unpack, whose error ends the reading.
func Open(r io.ReaderAt, size int64, unpack func(int64) error) (*File, error) {
	meta, err := readFooter(r, size)
	if err != nil {
		return nil, err
	}
	columns, err := leaves(meta.Schema)
	if err != nil {
		return nil, err
	}
	file, err := open(r, size)
	if err != nil {
		return nil, err
	}
	return &File{file, columns, unpack}, nil
}

func open(r io.ReaderAt, size int64) (_ *parquet.File, err error) {
	defer blameFile(&err)
	return parquet.OpenFile(r, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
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

// EachRow calls emit with each row, which is valid until emit returns.
func (f *File) EachRow(emit func(parquet.Row) error) error {
	for i, group := range f.RowGroups() {
		meta := f.Metadata().RowGroups[i]
		if meta.NumRows == 0 {
			continue
		}
		err := f.count(meta)
		if err == nil && slices.ContainsFunc(meta.Columns, f.needsMending) {
			group, err = f.mended(meta)
		}
		if err == nil {
			err = f.eachRowOf(group, emit)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *File) eachRowOf(group parquet.RowGroup, emit func(parquet.Row) error) error {
	rows := parquet.NewRowGroupRowReader(group)
	defer rows.Close() //nolint:errcheck // It was only read.
	batch := make([]parquet.Row, rowsAtOnce)
	for left := group.NumRows(); left > 0; {
		n, err := readRows(rows, batch[:min(left, rowsAtOnce)])
		if err != nil {
			return err
		}
		for _, row := range batch[:n] {
			if !f.isWhole(row) {
				return errDamaged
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

// isWhole reports whether every column has reached this row. Even a null is a value.
func (f *File) isWhole(row parquet.Row) bool {
	next := 0
	for _, v := range row {
		if v.Column() == next {
			next++
		}
	}
	return next == len(f.Columns)
}

// Spell returns each column's values in a row as text, without the nulls. Only
// a list has more than one.
func (f *File) Spell(row parquet.Row) ([][]string, error) {
	cells, all := make([][]string, len(f.Columns)), make([]string, 0, len(row))
	for _, v := range row {
		if v.IsNull() {
			continue
		}
		i := v.Column()
		all = append(all, f.Columns[i].text(v))
		cells[i] = all[len(all)-len(cells[i])-1:]
		if !f.Columns[i].List {
			continue
		}
		// A dictionary can repeat a long value at no cost in the file.
		if err := f.unpack(int64(len(all[len(all)-1]))); err != nil {
			return nil, err
		}
	}
	return cells, nil
}
