package corpora

import (
	"bytes"
	"encoding/json"
	"io"
	"slices"
)

// frame returns the rows, each as an object, of a file that is one JSON object
// with a whole table in it, as pandas writes one. It returns nil for any other
// file, and takes nothing off the buffer.
func (t *jsonTable) frame(c *content) [][]byte {
	text := c.peekLine(t.s.maxRow())
	line, _, _ := bytes.Cut(bytes.TrimLeft(text, jsonSpace+byteOrderMark), []byte("\n"))
	line = bytes.TrimSpace(line)
	if !hasPrefix(line, "{") || t.isRow(line) {
		return nil
	}
	lines := t.s.newLineReader(c, 0) // only to decode with
	// JSON Lines must not be waited for, nor held in memory, on a mere suspicion.
	ahead := t.s.maxRow()
	switch {
	case string(line) == "{", extension(c.name) == ".json" && !bytes.HasSuffix(line, []byte("}")): // written with an indent
	case t.rowsOf(lines.decode(line)) == nil:
		return nil
	default:
		ahead = min(ahead, int64(len(text))+headSize)
	}
	text = c.peek(ahead + 1)
	if int64(len(text)) > ahead || c.failure() != nil {
		return nil
	}
	return t.rowsOf(lines.decode(text))
}

// isRow says whether text is an object with a text of its own.
func (t *jsonTable) isRow(text []byte) bool {
	members, ok := scanObject(withoutNaN(text), nil)
	if !ok {
		return false
	}
	items := inside(find(members, t.s.schema.Vector))
	if t.s.mayLackText() && len(items) > 0 && isScalar(items[0].value) {
		return true
	}
	members = slices.DeleteFunc(t.unnest(members), func(m member) bool { return !isScalar(m.value) })
	return t.s.textChoices.among(namesOf(members), true) != nil
}

// rowsOf knows the orients "split", "table", "index" and "columns" of pandas, a
// list for each column, and any one list of rows under a name.
func (t *jsonTable) rowsOf(text []byte) [][]byte {
	text = withoutNaN(text)
	if !json.Valid(text) {
		return nil
	}
	members := inside(text)
	if names, data := inside(find(members, "columns")), inside(find(members, "data")); len(names) > 0 && len(data) > 0 {
		return namedRows(names, data)
	}
	var lists [][]member
	for _, m := range members {
		if startsArray(m.value) {
			lists = append(lists, inside(m.value))
		}
	}
	lists = slices.DeleteFunc(lists, func(items []member) bool { return !t.isRow(items[0].value) })
	switch {
	case len(lists) == 1:
		return valuesOf(lists[0])
	case len(members) == 0 || slices.ContainsFunc(members, func(m member) bool { return isScalar(m.value) }):
		return nil
	case t.isRow(members[0].value) && t.isRow(members[len(members)-1].value):
		return valuesOf(members)
	}
	rows := transposed(members)
	if len(rows) == 0 || !t.isRow(rows[0]) && find(inside(members[0].value), "0") == nil {
		return nil
	}
	return rows
}

func valuesOf(members []member) [][]byte {
	values := make([][]byte, len(members))
	for i, m := range members {
		values[i] = m.value
	}
	return values
}

// namedRows makes objects of lists of cells. What is no such list stays as it
// is, to be found a bad row.
func namedRows(names, data []member) [][]byte {
	rows := valuesOf(data)
	for i, row := range rows {
		cells := inside(row)
		if row[0] != '[' || len(cells) != len(names) {
			continue
		}
		for j := range cells {
			cells[j].name = quoted(jsonLabel(names[j].value))
		}
		rows[i] = objectOf(cells)
	}
	return rows
}

// transposed makes rows of columns, whose cells are named by their row.
func transposed(columns []member) [][]byte {
	var cells [][]member
	rowOf := map[string]int{}
	for _, column := range columns {
		for _, cell := range inside(column.value) {
			row, ok := rowOf[string(cell.name)]
			if !ok {
				row, rowOf[string(cell.name)] = len(cells), len(cells)
				cells = append(cells, nil)
			}
			cells[row] = append(cells[row], member{column.name, cell.value})
		}
	}
	rows := make([][]byte, len(cells))
	for i := range rows {
		rows[i] = objectOf(cells[i])
	}
	return rows
}

// objectOf writes members as an object on one line.
func objectOf(members []member) []byte {
	object := bytes.NewBufferString("{")
	for i, m := range members {
		if i > 0 {
			object.WriteByte(',')
		}
		object.Write(m.name)
		object.WriteByte(':')
		_ = json.Compact(object, m.value) // It is part of valid JSON.
	}
	return append(object.Bytes(), '}')
}

func quoted(text string) []byte {
	b, _ := json.Marshal(text) // A string always can be.
	return b
}

// frameRows emits what [jsonTable.frame] returned.
func (t *jsonTable) frameRows(c *content, rows [][]byte) error {
	return t.s.rows(c, func() (Document, error) {
		if len(rows) == 0 {
			return Document{}, io.EOF
		}
		d, err := t.document(rows[0])
		rows = rows[1:]
		if err != nil {
			err = &badRow{err: err}
		}
		return d, err
	})
}
