package parquet

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"
)

const secondsADay = 24 * 60 * 60

// Text spells a value by its logical type, or else by the converted type of
// older writers. A null is empty.
func (c Column) Text(v parquet.Value) string {
	if v.IsNull() {
		return ""
	}
	switch v.Kind() {
	case parquet.Boolean:
		return strconv.FormatBool(v.Boolean())
	case parquet.Int32:
		return c.integer(int64(v.Int32()), uint64(v.Uint32()))
	case parquet.Int64:
		return c.integer(v.Int64(), v.Uint64())
	case parquet.Float:
		return float(float64(v.Float()), 32)
	case parquet.Double:
		return float(v.Double(), 64)
	case parquet.Int96: // nanoseconds in the day, then the Julian day
		const unixEpoch = 2440588
		n := v.Int96()
		return timestamp(time.Unix((int64(int32(n[2]))-unixEpoch)*secondsADay, n.Int64()))
	case parquet.ByteArray, parquet.FixedLenByteArray:
	}
	return c.bytes(v.ByteArray())
}

// float spells a whole number in full, and any other in the fewest digits that
// read back as it.
func float(x float64, bits int) string {
	if x == math.Trunc(x) && math.Abs(x) < 1e21 {
		return strconv.FormatFloat(x, 'f', 0, bits)
	}
	return strconv.FormatFloat(x, 'g', -1, bits)
}

// logical returns a column's logical type if that is a T.
func logical[T format.LogicalTypeValue](c Column) (T, bool) {
	t, ok := c.element.LogicalType.Value.(T)
	return t, ok
}

// bytes spells a string of bytes. Binary data, such as a picture, is no text.
func (c Column) bytes(b []byte) string {
	_, isString := logical[*format.StringType](c)
	_, isUUID := logical[*format.UUIDType](c)
	_, isHalf := logical[*format.Float16Type](c)
	scale, isDecimal := c.scale()
	switch {
	case isUUID && len(b) == 16:
		return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
	case isHalf && len(b) == 2:
		return float(half(binary.LittleEndian.Uint16(b)), 32)
	case isDecimal && len(b) > 0 && len(b) <= 32:
		n := new(big.Int).SetBytes(b)
		if b[0] >= 0x80 {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), 8*uint(len(b))))
		}
		return decimal(n, scale)
	case c.is(deprecated.Interval) && len(b) == 12: // months, days and milliseconds, in ISO 8601
		le := binary.LittleEndian
		return fmt.Sprintf("P%dM%dDT%.3fS", le.Uint32(b), le.Uint32(b[4:]), float64(le.Uint32(b[8:]))/1000)
	case isString, c.is(deprecated.UTF8), utf8.Valid(b):
		return string(b)
	}
	return ""
}

// half returns the value of an IEEE 754 number of 16 bits.
func half(bits uint16) float64 {
	sign, exponent, fraction := 1-2*float64(bits>>15), int(bits>>10&31), float64(bits&1023)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 31:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return math.Inf(int(sign))
	}
	return math.NaN()
}

// integer spells a number whose bits are given in both readings.
func (c Column) integer(n int64, unsigned uint64) string {
	const timeOfDay = "15:04:05.999999999"
	switch t := c.element.LogicalType.Value.(type) {
	case *format.TimestampType:
		return timestamp(sinceEpoch(n, t.Unit))
	case *format.TimeType:
		return sinceEpoch(n, t.Unit).UTC().Format(timeOfDay)
	case *format.IntType:
		if !t.IsSigned {
			return strconv.FormatUint(unsigned, 10)
		}
	}
	_, isDate := logical[*format.DateType](c)
	scale, isDecimal := c.scale()
	switch {
	case isDate, c.is(deprecated.Date):
		return time.Unix(n*secondsADay, 0).UTC().Format(time.DateOnly)
	case isDecimal:
		return decimal(big.NewInt(n), scale)
	case c.is(deprecated.TimestampMillis):
		return timestamp(time.UnixMilli(n))
	case c.is(deprecated.TimestampMicros):
		return timestamp(time.UnixMicro(n))
	case c.is(deprecated.TimeMillis):
		return time.UnixMilli(n).UTC().Format(timeOfDay)
	case c.is(deprecated.TimeMicros):
		return time.UnixMicro(n).UTC().Format(timeOfDay)
	case c.is(deprecated.Uint32), c.is(deprecated.Uint64):
		return strconv.FormatUint(unsigned, 10)
	}
	return strconv.FormatInt(n, 10)
}

func sinceEpoch(n int64, unit format.TimeUnit) time.Time {
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		return time.UnixMilli(n)
	case *format.MicroSeconds:
		return time.UnixMicro(n)
	}
	return time.Unix(0, n)
}

func timestamp(t time.Time) string { return t.UTC().Format("2006-01-02 15:04:05.999999999") }

// scale returns the digits after the point, if the column holds decimals.
func (c Column) scale() (int32, bool) {
	if t, ok := logical[*format.DecimalType](c); ok {
		return t.Scale, true
	}
	return c.element.Scale.V, c.is(deprecated.Decimal)
}

func decimal(unscaled *big.Int, scale int32) string {
	digits := int64(min(max(scale, 0), 76))
	one := new(big.Int).Exp(big.NewInt(10), big.NewInt(digits), nil)
	return new(big.Rat).SetFrac(unscaled, one).FloatString(int(digits))
}
