// Package frame cuts the streams between doccls and its Python package into pieces.
//
// A piece is its key and its length, as little-endian 64-bit integers, and then its bytes.
package frame

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"
)

// These keys are special.
const (
	// Kept marks a piece that stays with the group of a Spark job that made it.
	Kept = -1
	// End ends a list of pieces, so that a list cut short is never taken as whole.
	End = -2
	// Progress marks a piece that is no part of the list in which it comes.
	Progress = -3
)

// ErrCut reports a stream that ends where a piece, or more of one, should come.
var ErrCut = errors.New("the input from Python ended early")

// Write writes a piece.
func Write(w io.Writer, key int, b []byte) error {
	order := binary.LittleEndian
	if _, err := w.Write(order.AppendUint64(order.AppendUint64(nil, uint64(key)), uint64(len(b)))); err != nil || len(b) == 0 {
		return err
	}
	_, err := w.Write(b)
	return err
}

// Read reads a piece into b's memory. That grows as bytes arrive, so a false
// length allocates little.
func Read(r io.Reader, b []byte) (key int, _ []byte, err error) {
	var header [16]byte
	_, err = io.ReadFull(r, header[:])
	key, size := int(int64(binary.LittleEndian.Uint64(header[:]))), binary.LittleEndian.Uint64(header[8:])
	for b = b[:0]; err == nil && uint64(len(b)) < size; {
		n := int(min(size-uint64(len(b)), uint64(max(4<<20, 8*len(b)))))
		b = slices.Grow(b, n)[:len(b)+n]
		_, err = io.ReadFull(r, b[len(b)-n:])
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = ErrCut
	}
	return key, b, err
}
