package formats

import (
	"encoding/json"
	"slices"

	library "github.com/parquet-go/parquet-go"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/parquet"
)

// parquetText adds the names of the columns, and then all the values.
func (x *extraction) parquetText(file spooledFile) error {
	header := func(names corpora.Row) error { return x.addRow(names.Cells) }
	return x.parquet(file, header, func(cells [][]string) error { return x.addRow(slices.Concat(cells...)) })
}

// parquetRows emits the names of the columns, and then each row.
func (x *extraction) parquetRows(file spooledFile, emit func(corpora.Row) error) error {
	var lists []bool
	header := func(names corpora.Row) error {
		lists = names.Lists
		return emit(names)
	}
	return x.parquet(file, header, func(cells [][]string) error {
		row := corpora.Row{Cells: make([]string, len(cells))}
		for i, values := range cells {
			if lists[i] {
				array, _ := json.Marshal(append([]string{}, values...)) // Strings cannot fail.
				row.Cells[i] = string(array)
			} else if len(values) > 0 {
				row.Cells[i] = values[0]
			}
		}
		return emit(row)
	})
}

func (x *extraction) parquet(file spooledFile, header func(corpora.Row) error, emit func(cells [][]string) error) error {
	table, err := parquet.Open(file, file.Size(), x.unpack)
	if err != nil {
		return err
	}
	var names corpora.Row
	for _, c := range table.Columns {
		names.Cells, names.Lists = append(names.Cells, c.Name), append(names.Lists, c.List)
		names.Typed = append(names.Typed, c.List || c.Numeric())
	}
	if err := header(names); err != nil {
		return err
	}
	return table.EachRow(func(row library.Row) error {
		cells, err := table.Spell(row)
		if err != nil {
			return err
		}
		return emit(cells)
	})
}
