package formats

import (
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/parquet"
)

// parquetText adds the names of the columns, and then all the values.
func (x *extraction) parquetText(file spooledFile) error {
	table, err := parquet.Open(file, file.Size(), x.unpack)
	if err == nil {
		err = x.addRow(parquetHeader(table).Cells)
	}
	if err != nil {
		return err
	}
	return table.EachRow(func(row parquet.Row) error {
		for i, values := range row {
			for _, v := range values {
				if text := table.Columns[i].Text(v); text != "" && !x.text.full {
					x.text.endWord()
					x.text.addString(text)
				}
			}
		}
		return x.addRow(nil)
	})
}

// parquetRows emits the names of the columns, and then each row.
func (x *extraction) parquetRows(file spooledFile, emit func(corpora.Row) error) error {
	table, err := parquet.Open(file, file.Size(), x.unpack)
	if err == nil {
		err = emit(parquetHeader(table))
	}
	if err != nil {
		return err
	}
	var present parquet.Row
	asJSON := func(column int) string { return table.Columns[column].JSON(present[column]) }
	return table.EachRow(func(row parquet.Row) error {
		cells, err := table.Spell(row)
		if present = row; err != nil {
			return err
		}
		return emit(corpora.Row{Cells: cells, JSON: asJSON})
	})
}

func parquetHeader(table *parquet.File) (names corpora.Row) {
	for _, c := range table.Columns {
		names.Cells, names.Lists = append(names.Cells, c.Name), append(names.Lists, c.List)
		names.Typed = append(names.Typed, c.Numeric())
	}
	names.Omit = func(column int) { table.Columns[column].Omit = true }
	return names
}
