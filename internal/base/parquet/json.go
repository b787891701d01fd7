package parquet

import (
	"encoding/base64"
	"encoding/json"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/doccls/doccls/internal/base/output"
)

// JSON returns a row's values in this column with their types, nulls and nesting.
// Binary data that is not text is a string in base64.
func (c Column) JSON(values []parquet.Value) string {
	if len(values) == 0 {
		return "null"
	}
	return string(c.appendJSON(nil, values, 0))
}

// appendJSON adds what lies inside so many lists. A value's repetition level is
// the depth of the list in which it starts a new item.
func (c Column) appendJSON(b []byte, values []parquet.Value, depth int) []byte {
	switch level := values[0].DefinitionLevel(); {
	case depth == len(c.lists):
		return c.appendScalar(b, values[0])
	case level < c.lists[depth]-1:
		return append(b, "null"...)
	case level < c.lists[depth]:
		return append(b, "[]"...)
	}
	startsItem := func(v parquet.Value) bool { return v.RepetitionLevel() <= depth+1 }
	for before := byte('['); len(values) > 0; before = ',' {
		end := 1 + slices.IndexFunc(values[1:], startsItem)
		if end == 0 {
			end = len(values)
		}
		b, values = c.appendJSON(append(b, before), values[:end], depth+1), values[end:]
	}
	return append(b, ']')
}

func (c Column) appendScalar(b []byte, v parquet.Value) []byte {
	text := c.Text(v)
	_, isDecimal := c.scale()
	_, isHalf := logical[*format.Float16Type](c)
	switch {
	case v.IsNull():
		return append(b, "null"...)
	case (c.Numeric() || isDecimal || isHalf) && json.Valid([]byte(text)): // which a date and NaN are not
		return append(b, text...)
	case text == "":
		text = base64.StdEncoding.EncodeToString(v.ByteArray())
	}
	return output.AppendJSONString(b, text)
}
