// Package wire writes and reads the little-endian values that model files are
// made of. Arrays are aligned, so that a reader can use them in place.
package wire

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"unsafe"
)

// ErrCorrupt reports bytes that no Writer wrote.
var ErrCorrupt = errors.New("a length or value is out of range")

// A Number is an element of an array.
type Number interface {
	uint8 | int8 | uint16 | uint32 | int32 | uint64 | int64 | float32 | float64
}

var littleEndian = binary.NativeEndian.Uint16([]byte{1, 0}) == 1

// A Writer builds a byte string. Every value takes a multiple of 8 bytes.
type Writer struct {
	Bytes []byte
}

// Uint appends v.
func (w *Writer) Uint(v uint64) { w.Bytes = binary.LittleEndian.AppendUint64(w.Bytes, v) }

// Int appends v, which must not be negative.
func (w *Writer) Int(v int) { w.Uint(uint64(v)) }

// Float appends v.
func (w *Writer) Float(v float64) { w.Uint(math.Float64bits(v)) }

// Bool appends v.
func (w *Writer) Bool(v bool) {
	if v {
		w.Uint(1)
	} else {
		w.Uint(0)
	}
}

// Text appends s.
func (w *Writer) Text(s string) { Put(w, []byte(s)) }

// Put appends the number of values, the values, and zeros up to a multiple of 8.
func Put[T Number](w *Writer, values []T) {
	w.Int(len(values))
	start := len(w.Bytes)
	w.Bytes = append(w.Bytes, raw(values)...)
	fromNative[T](w.Bytes[start:])
	w.Bytes = append(w.Bytes, make([]byte, -len(w.Bytes)&7)...)
}

// A Reader takes apart what a Writer built. After the first failure every
// read gives zero, and Err says so.
type Reader struct {
	rest []byte
	err  error
}

// NewReader returns a reader of b.
func NewReader(b []byte) *Reader { return &Reader{rest: b} }

// Err returns ErrCorrupt if any read or check failed.
func (r *Reader) Err() error { return r.err }

// Len returns the number of bytes not yet read.
func (r *Reader) Len() int { return len(r.rest) }

// Check fails the reader unless ok.
func (r *Reader) Check(ok bool) {
	if !ok {
		r.rest, r.err = nil, ErrCorrupt
	}
}

// Uint reads one number.
func (r *Reader) Uint() uint64 {
	if r.Check(len(r.rest) >= 8); r.err != nil {
		return 0
	}
	v := binary.LittleEndian.Uint64(r.rest)
	r.rest = r.rest[8:]
	return v
}

// Int reads a number that must lie in [0, most].
func (r *Reader) Int(most int) int {
	v := r.Uint()
	if r.Check(most >= 0 && v <= uint64(most)); r.err != nil {
		return 0
	}
	return int(v)
}

// Count reads the length of a list whose items follow, so that a false length
// cannot ask for more items than there are bytes to hold them.
func (r *Reader) Count() int { return r.Int(len(r.rest) / 8) }

// Float reads a number that must be finite.
func (r *Reader) Float() float64 {
	v := math.Float64frombits(r.Uint())
	if r.Check(v-v == 0); r.err != nil {
		return 0
	}
	return v
}

// Bool reads one truth value.
func (r *Reader) Bool() bool { return r.Int(1) == 1 }

// Text reads one string.
func (r *Reader) Text() string { return string(Get[uint8](r)) }

// Get reads one array. Where the machine allows it, the result shares the
// reader's bytes, so it must not be changed.
func Get[T Number](r *Reader) []T {
	size := int(unsafe.Sizeof(T(0)))
	n := r.Int(len(r.rest) / size)
	padded := (n*size + 7) &^ 7
	if r.Check(padded <= len(r.rest)); r.err != nil || n == 0 {
		return nil
	}
	b := r.rest[:n*size]
	r.rest = r.rest[padded:]
	if p := unsafe.Pointer(&b[0]); littleEndian && uintptr(p)%uintptr(size) == 0 {
		return unsafe.Slice((*T)(p), n)
	}
	values := make([]T, n)
	copy(raw(values), b)
	fromNative[T](raw(values))
	return values
}

// raw returns the memory of values.
func raw[T Number](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(T(0))))
}

// fromNative swaps b, an array of T, between this machine's byte order and the file's.
func fromNative[T Number](b []byte) {
	if !littleEndian {
		for value := range slices.Chunk(b, int(unsafe.Sizeof(T(0)))) {
			slices.Reverse(value)
		}
	}
}
