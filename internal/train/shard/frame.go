package shard

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"slices"
)

// Between processes, a piece is its key and its length, as little-endian 64-bit
// integers, and then its bytes. These keys are special.
const (
	// keptKey marks a piece that stays with the group that made it.
	keptKey = -1
	// endKey ends a list of pieces, so that a list cut short is never taken as whole.
	endKey = -2
)

func writePiece(w io.Writer, p piece) error {
	order := binary.LittleEndian
	if _, err := w.Write(order.AppendUint64(order.AppendUint64(nil, uint64(p.key)), uint64(len(p.bytes)))); err != nil || len(p.bytes) == 0 {
		return err
	}
	_, err := w.Write(p.bytes)
	return err
}

// readPiece reads a piece into b's memory. That grows as bytes arrive, so a
// false length allocates nothing.
func readPiece(r *bufio.Reader, b []byte) (piece, error) {
	var header [16]byte
	_, err := io.ReadFull(r, header[:])
	key, size := int(int64(binary.LittleEndian.Uint64(header[:]))), binary.LittleEndian.Uint64(header[8:])
	for b = b[:0]; err == nil && uint64(len(b)) < size; {
		n := int(min(size-uint64(len(b)), uint64(max(4<<20, 8*len(b)))))
		b = slices.Grow(b, n)[:len(b)+n]
		_, err = io.ReadFull(r, b[len(b)-n:])
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the input from the Spark driver ended early")
	}
	return piece{key, b}, err
}

// readPieces yields pieces up to the end of a list.
func readPieces(r *bufio.Reader) pieces {
	return func(yield func(piece, error) bool) {
		var b []byte
		for {
			p, err := readPiece(r, b)
			if b = p.bytes; err == nil && p.key == endKey || !yield(p, err) || err != nil {
				return
			}
		}
	}
}

// A message is a value that travels as one piece.
type message interface{ task | report | Census }

func emitValue[T message](key int, value T, emit emitter) error {
	var b bytes.Buffer
	if err := gob.NewEncoder(&b).Encode(value); err != nil {
		return err
	}
	return emit(piece{key, b.Bytes()})
}

func decodeValue[T message](b []byte, value *T) error {
	if err := gob.NewDecoder(bytes.NewReader(b)).Decode(value); err != nil {
		return fmt.Errorf("not a message from this release of doccls: %w", err)
	}
	return nil
}
