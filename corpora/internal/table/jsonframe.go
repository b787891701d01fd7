package table

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/doccls/doccls/corpora/internal/source"
	"github.com/doccls/doccls/internal/base/jsonscan"
)

// frame returns the rows, each as an object, of a file that is one JSON object
// with a whole table in it, as pandas writes one. It returns nil for any other
// file, and takes nothing off the buffer.
func (t *jsonTable) frame() [][]byte {
	text := t.file.PeekLine(t.MaxRow())
	line, _, _ := bytes.Cut(bytes.TrimLeft(text, jsonscan.Space+source.ByteOrderMark), []byte("\n"))
	line = bytes.TrimSpace(line)
	if !source.HasPrefix(line, "{") || t.isRow(line) {
		return nil
	}
	lines := t.file.Lines(0) // only to decode with
	// JSON Lines must not be waited for, nor held in memory, on a mere suspicion.
	ahead := t.MaxRow()
	switch {
	case string(line) == "{", source.Extension(t.file.Name) == ".json" && !bytes.HasSuffix(line, []byte("}")): // written with an indent
	case t.rowsOf(lines.Decode(line)) == nil:
		return nil
	default:
		ahead = min(ahead, int64(len(text))+source.HeadSize)
	}
	text = t.file.Peek(ahead + 1)
	if int64(len(text)) > ahead || t.file.Failure() != nil {
		return nil
	}
	return t.rowsOf(lines.Decode(text))
}

// isRow says whether text is an object with a text of its own.
func (t *jsonTable) isRow(text []byte) bool {
	members, ok := jsonscan.Object(withoutNaN(text), nil)
	if !ok {
		return false
	}
	items := jsonscan.Inside(jsonscan.Find(members, t.want.vector()))
	if t.want.mayLackText() && len(items) > 0 && jsonscan.IsScalar(items[0].Value) {
		return true
	}
	members = slices.DeleteFunc(t.unnest(members), func(m jsonscan.Member) bool { return !jsonscan.IsScalar(m.Value) })
	return t.want.text.among(jsonscan.Names(members), true) != nil
}

// rowsOf knows the orients "split", "table", "index" and "columns" of pandas, a
// list for each column, and any one list of rows under a name.
func (t *jsonTable) rowsOf(text []byte) [][]byte {
	text = withoutNaN(text)
	if !json.Valid(text) {
		return nil
	}
	members := jsonscan.Inside(text)
	if names, data := jsonscan.Inside(jsonscan.Find(members, "columns")), jsonscan.Inside(jsonscan.Find(members, "data")); len(names) > 0 && len(data) > 0 {
		return namedRows(names, data)
	}
	var lists [][]jsonscan.Member
	for _, m := range members {
		if startsArray(m.Value) {
			lists = append(lists, jsonscan.Inside(m.Value))
		}
	}
	lists = slices.DeleteFunc(lists, func(items []jsonscan.Member) bool { return !t.isRow(items[0].Value) })
	switch {
	case len(lists) == 1:
		return valuesOf(lists[0])
	case len(members) == 0 || slices.ContainsFunc(members, func(m jsonscan.Member) bool { return jsonscan.IsScalar(m.Value) }):
		return nil
	case t.isRow(members[0].Value) && t.isRow(members[len(members)-1].Value):
		return valuesOf(members)
	}
	rows := transposed(members)
	if len(rows) == 0 || !t.isRow(rows[0]) && jsonscan.Find(jsonscan.Inside(members[0].Value), "0") == nil {
		return nil
	}
	return rows
}

func valuesOf(members []jsonscan.Member) [][]byte {
	values := make([][]byte, len(members))
	for i, m := range members {
		values[i] = m.Value
	}
	return values
}

// namedRows makes objects of lists of cells. What is no such list stays as it
// is, to be found a bad row.
func namedRows(names, data []jsonscan.Member) [][]byte {
	rows := valuesOf(data)
	for i, row := range rows {
		cells := jsonscan.Inside(row)
		if row[0] != '[' || len(cells) != len(names) {
			continue
		}
		for j := range cells {
			cells[j].Name = quoted(jsonLabel(names[j].Value))
		}
		rows[i] = objectOf(cells)
	}
	return rows
}

// transposed makes rows of columns, whose cells are named by their row.
func transposed(columns []jsonscan.Member) [][]byte {
	var cells [][]jsonscan.Member
	rowOf := map[string]int{}
	for _, column := range columns {
		for _, cell := range jsonscan.Inside(column.Value) {
			row, ok := rowOf[string(cell.Name)]
			if !ok {
				row, rowOf[string(cell.Name)] = len(cells), len(cells)
				cells = append(cells, nil)
			}
			cells[row] = append(cells[row], jsonscan.Member{Name: column.Name, Value: cell.Value})
		}
	}
	rows := make([][]byte, len(cells))
	for i := range rows {
		rows[i] = objectOf(cells[i])
	}
	return rows
}

// objectOf writes members as an object on one line.
func objectOf(members []jsonscan.Member) []byte {
	object := bytes.NewBufferString("{")
	for i, m := range members {
		if i > 0 {
			object.WriteByte(',')
		}
		object.Write(m.Name)
		object.WriteByte(':')
		_ = json.Compact(object, m.Value) // It is part of valid JSON.
	}
	return append(object.Bytes(), '}')
}

func quoted(text string) []byte {
	b, _ := json.Marshal(text) // A string always can be.
	return b
}
