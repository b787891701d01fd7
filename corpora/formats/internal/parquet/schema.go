package parquet

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/big"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"
)

// maxNesting bounds the depth of a schema.
const maxNesting = 64

// A column is a leaf of the schema.
type column struct {
	name    string
	element *format.SchemaElement
	// maxDefined and maxRepeat count the optional or repeated nodes, and the
	// repeated nodes, on the path to it.
	maxDefined, maxRepeat uint32
}

// leaves flattens a schema, which is stored depth first. A nested column's name
// is its path with dots, less the nodes that only wrap a list's elements.
func leaves(schema []format.SchemaElement) ([]column, error) {
	if len(schema) < 2 {
		return nil, errDamaged
	}
	var columns []column
	rest := schema[1:]
	var walk func(parent column, children int32, depth int, inList bool) bool
	walk = func(parent column, children int32, depth int, inList bool) bool {
		for range children {
			if len(rest) == 0 || depth > maxNesting || len(parent.name) > 4096 {
				return false
			}
			c := parent
			c.element, rest = &rest[0], rest[1:]
			repeated := c.element.RepetitionType.V == format.Repeated
			if c.element.RepetitionType.V != format.Required {
				c.maxDefined++
			}
			if repeated {
				c.maxRepeat++
			}
			if depth == 0 {
				c.name = c.element.Name
			} else if !inList || children > 1 {
				c.name += "." + c.element.Name
			}
			_, isList := c.element.LogicalType.Value.(*format.ListType)
			if n := c.element.NumChildren.V; n <= 0 {
				columns = append(columns, c)
			} else if !walk(c, n, depth+1, isList || c.is(deprecated.List) || inList && repeated) {
				return false
			}
		}
		return true
	}
	if !walk(column{}, schema[0].NumChildren.V, 0, false) || len(columns) == 0 {
		return nil, errDamaged
	}
	return columns, nil
}

func (c column) is(t deprecated.ConvertedType) bool {
	return c.element.ConvertedType.Valid && c.element.ConvertedType.V == t
}

// width is the size of a value, or 0 if that varies.
func (c column) width() int {
	switch c.element.Type.V {
	case format.Int32, format.Float:
		return 4
	case format.Int64, format.Double:
		return 8
	case format.Int96:
		return 12
	case format.FixedLenByteArray:
		return int(c.element.TypeLength.V)
	}
	return 0
}

// text spells a value that is stored in the plain encoding. Binary data, such
// as a picture, is no text.
func (c column) text(b []byte) string {
	le := binary.LittleEndian
	switch c.element.Type.V {
	case format.Int32:
		return c.integer(int64(int32(le.Uint32(b))))
	case format.Int64:
		return c.integer(int64(le.Uint64(b)))
	case format.Float:
		return strconv.FormatFloat(float64(math.Float32frombits(le.Uint32(b))), 'g', 7, 32)
	case format.Double:
		return strconv.FormatFloat(math.Float64frombits(le.Uint64(b)), 'g', 15, 64)
	case format.Int96: // nanoseconds in the day, then the Julian day
		const unixEpoch = 2440588
		return timestamp(time.Unix((int64(le.Uint32(b[8:]))-unixEpoch)*24*60*60, int64(le.Uint64(b))))
	}
	if _, ok := c.element.LogicalType.Value.(*format.UUIDType); ok && len(b) == 16 {
		h := hex.EncodeToString(b)
		return h[:8] + "-" + h[8:12] + "-" + h[12:16] + "-" + h[16:20] + "-" + h[20:]
	}
	if c.is(deprecated.Decimal) && len(b) > 0 && len(b) <= 32 {
		n := new(big.Int).SetBytes(b)
		if b[0] >= 0x80 {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), 8*uint(len(b))))
		}
		return c.decimal(n)
	}
	if _, isString := c.element.LogicalType.Value.(*format.StringType); isString || c.is(deprecated.UTF8) || utf8.Valid(b) {
		return string(b)
	}
	return ""
}

func (c column) integer(n int64) string {
	var unit format.TimeUnitValue
	if t, ok := c.element.LogicalType.Value.(*format.TimestampType); ok {
		unit = t.Unit.Value
	}
	_, millis := unit.(*format.MilliSeconds)
	_, micros := unit.(*format.MicroSeconds)
	switch {
	case millis, c.is(deprecated.TimestampMillis):
		return timestamp(time.UnixMilli(n))
	case micros, c.is(deprecated.TimestampMicros):
		return timestamp(time.UnixMicro(n))
	case unit != nil:
		return timestamp(time.Unix(0, n))
	case c.is(deprecated.Date):
		return time.Unix(n*24*60*60, 0).UTC().Format(time.DateOnly)
	case c.is(deprecated.Decimal):
		return c.decimal(big.NewInt(n))
	case c.is(deprecated.Uint32):
		return strconv.FormatUint(uint64(uint32(n)), 10)
	case c.is(deprecated.Uint64):
		return strconv.FormatUint(uint64(n), 10)
	}
	return strconv.FormatInt(n, 10)
}

func (c column) decimal(unscaled *big.Int) string {
	scale := int64(min(max(c.element.Scale.V, 0), 76))
	return new(big.Rat).SetFrac(unscaled, new(big.Int).Exp(big.NewInt(10), big.NewInt(scale), nil)).FloatString(int(scale))
}

func timestamp(t time.Time) string { return t.UTC().Format("2006-01-02 15:04:05.999999999") }
