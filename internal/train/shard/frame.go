package shard

import (
	"bufio"
	"bytes"
	"encoding/gob"
	"fmt"
	"io"

	"github.com/doccls/doccls/internal/base/frame"
)

const keptKey, endKey = frame.Kept, frame.End

func writePiece(w io.Writer, p piece) error { return frame.Write(w, p.key, p.bytes) }

// readPiece reads a piece into b's memory.
func readPiece(r *bufio.Reader, b []byte) (piece, error) {
	key, b, err := frame.Read(r, b)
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
