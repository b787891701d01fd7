package parquet

import (
	"slices"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"
)

// maxNesting bounds the depth of a schema.
const maxNesting = 64

// A Column is a leaf of the schema.
type Column struct {
	Name string
	// List says that a row may hold any number of its values.
	List bool
	// Omit, if it is set before the rows are read, leaves the column unread.
	// One column at least must be read.
	Omit        bool
	element     *format.SchemaElement
	categorical bool
	// A value's definition level counts the optional and repeated nodes above it
	// that are there. lists has that of each repeated node, the outermost first.
	level int
	lists []int
}

// leaves flattens a schema, which is stored depth first. A nested column's name
// is its path with dots, less the nodes that only wrap a list's elements.
func leaves(schema []format.SchemaElement) ([]Column, error) {
	if len(schema) < 2 {
		return nil, errDamaged
	}
	var columns []Column
	rest := schema[1:]
	var walk func(parent Column, children int32, depth int, inList bool) bool
	walk = func(parent Column, children int32, depth int, inList bool) bool {
		for range children {
			if len(rest) == 0 || depth > maxNesting || len(parent.Name) > 4096 {
				return false
			}
			c := parent
			c.element, rest = &rest[0], rest[1:]
			repeated := c.element.RepetitionType.V == format.Repeated
			if c.element.RepetitionType.V != format.Required {
				c.level++
			}
			if repeated {
				c.List, c.lists = true, append(slices.Clip(c.lists), c.level)
			}
			if depth == 0 {
				c.Name = c.element.Name
			} else if !inList || children > 1 {
				c.Name += "." + c.element.Name
			}
			_, isList := c.element.LogicalType.Value.(*format.ListType)
			if n := c.element.NumChildren.V; n <= 0 && c.element.Type.Valid {
				columns = append(columns, c)
			} else if !walk(c, n, depth+1, isList || c.is(deprecated.List) || inList && repeated) {
				return false
			}
		}
		return true
	}
	if !walk(Column{}, schema[0].NumChildren.V, 0, false) || len(columns) == 0 {
		return nil, errDamaged
	}
	return columns, nil
}

// Numeric reports whether the values are stored as numbers or truth values.
func (c Column) Numeric() bool {
	return c.element.Type.V != format.ByteArray && c.element.Type.V != format.FixedLenByteArray
}

func (c Column) is(t deprecated.ConvertedType) bool {
	return c.element.ConvertedType.Valid && c.element.ConvertedType.V == t
}
