package grams

import (
	"encoding/binary"
	"math/bits"
)

const (
	wordSeed = 0x243f6a8885a308d3 // the digits of π
	charSeed = 0x13198a2e03707344
	golden   = 0x9e3779b97f4a7c15 // 2⁶⁴/φ
)

// Break is the symbol that no n-gram may contain. It stands between words when
// character n-grams are kept inside them.
const Break = 0

// Roll returns the hash of an n-gram followed by one more symbol. The hash of a
// single symbol is the symbol.
func Roll(hash, symbol uint64) uint64 { return (bits.RotateLeft64(hash, 23) ^ symbol) * golden }

// Mix is SplitMix64's finaliser: a bijection in which each bit of the result
// depends on every bit of x.
func Mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Char returns the symbol of a code point.
func Char(r rune) uint64 { return Mix(charSeed ^ uint64(r)) }

// Word returns the symbol of a folded word. It reads the word in chunks of 16
// bytes, the last filled up with zeros.
func Word(word []byte) uint64 {
	h := uint64(wordSeed)
	for ; len(word) > 0; word = word[min(16, len(word)):] {
		var chunk [16]byte
		copy(chunk[:], word)
		h = absorb(h, binary.LittleEndian.Uint64(chunk[:]), binary.LittleEndian.Uint64(chunk[8:]))
	}
	return h
}

func absorb(h, low, high uint64) uint64 { return Mix(Mix(h^high) ^ low) }

// prefixMasks[n] keeps the first n of 16 bytes.
var prefixMasks = func() (masks [17][2]uint64) {
	for n := range masks {
		masks[n] = [2]uint64{1<<(8*min(n, 8)) - 1, 1<<(8*max(n-8, 0)) - 1}
	}
	return masks
}()
