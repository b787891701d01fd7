// Package parquet reads the rows of a Parquet file as text.
//
// It uses parquet-go's metadata types, but not its reader, which adds over a
// millisecond to the start of every command and allocates whatever size a file
// claims. The tests hold this package equal to what parquet-go writes.
package parquet

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go/format"
)

var errDamaged = errors.New("the Parquet file is damaged or cut short")

// Rows calls emit with the names of the columns, and then with each row. A null
// is an empty cell, and a list is a JSON array of strings. Before it allocates
// for a page it gives the size to unpack. An error from either ends the reading.
func Rows(file io.ReaderAt, size int64, unpack func(int64) error, emit func([]string) error) error {
	meta, err := readFooter(file, size)
	if err != nil {
		return err
	}
	columns, err := leaves(meta.Schema)
	if err != nil {
		return err
	}
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.name
	}
	if err := emit(names); err != nil {
		return err
	}
	for _, group := range meta.RowGroups {
		if len(group.Columns) != len(columns) {
			return errDamaged
		}
		chunks := make([]chunk, len(columns))
		for i := range chunks {
			if chunks[i], err = openChunk(file, size, columns[i], &group.Columns[i].MetaData, unpack); err != nil {
				return err
			}
		}
		for range group.NumRows {
			row := make([]string, len(columns))
			for i := range chunks {
				if row[i], err = chunks[i].cell(); err != nil {
					return fmt.Errorf("column %q: %w", names[i], err)
				}
			}
			if err := emit(row); err != nil {
				return err
			}
		}
	}
	return nil
}

func readFooter(file io.ReaderAt, size int64) (*format.FileMetaData, error) {
	var tail [8]byte
	if _, err := file.ReadAt(tail[:], size-8); err != nil {
		return nil, errDamaged
	}
	if string(tail[4:]) == "PARE" {
		return nil, errors.New("the Parquet file is encrypted")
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
	_, err := decodeThrift(footer, &meta)
	return &meta, err
}

// cell reads the column's values in the next row.
func (c *chunk) cell() (string, error) {
	var list []string
	for first := true; ; first = false {
		if err := c.fill(); errors.Is(err, io.EOF) && !first {
			break
		} else if errors.Is(err, io.EOF) {
			return "", errDamaged
		} else if err != nil {
			return "", err
		}
		if !first && c.repeats[c.at] == 0 {
			break
		}
		value, present := "", c.maxDefined == 0 || c.defined[c.at] == c.maxDefined
		if present {
			value, c.values = c.values[0], c.values[1:]
		}
		c.at++
		if c.maxRepeat == 0 {
			return value, nil
		}
		if present {
			// A dictionary can repeat a long value at no cost in the file.
			if err := c.unpack(int64(len(value))); err != nil {
				return "", err
			}
			list = append(list, value)
		}
	}
	if list == nil {
		return "[]", nil
	}
	text, err := json.Marshal(list)
	return string(text), err
}
