package tokenizer

import (
	"encoding/binary"
	"errors"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// A charsmap is SentencePiece's precompiled normaliser: a double-array trie,
// whose values are where replacements begin.
type charsmap struct {
	trie         []byte // of little-endian 32-bit units
	replacements string // each ends with a zero byte
}

// newCharsmap reads the size of the trie, the trie and the replacements.
func newCharsmap(data []byte) (normalizer, error) {
	if len(data) < 4 || uint64(binary.LittleEndian.Uint32(data)) > uint64(len(data)-4) {
		return nil, errors.New("it is damaged: its precompiled_charsmap is cut short")
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	return charsmap{data[4:end], string(data[end:])}.normalize, nil
}

// normalize replaces a short grapheme cluster as a whole, if it can, and else each of its characters.
func (c charsmap) normalize(text string) iter.Seq[rune] {
	const mostClusterBytes = 5
	return func(yield func(rune) bool) {
		for cluster := range clusters(text) {
			if whole, ok := c.replace(cluster); ok && len(cluster) <= mostClusterBytes {
				if !each(whole, yield) {
					return
				}
				continue
			}
			for i, r := range cluster {
				if part, _ := c.replace(cluster[i : i+utf8.RuneLen(r)]); !each(part, yield) {
					return
				}
			}
		}
	}
}

func clusters(text string) iter.Seq[string] {
	// To uniseg's Unicode 15, U+0897 is not yet a mark like its neighbour.
	// No other newer mark can be in a cluster that is replaced as a whole.
	known := strings.ReplaceAll(text, "\u0897", "\u0898")
	return func(yield func(string) bool) {
		for i, state := 0, -1; i < len(text); {
			cluster := text[i : i+1]
			if i+1 < len(text) && text[i]|text[i+1] < utf8.RuneSelf && text[i] != '\r' {
				state = -1
			} else {
				cluster, _, _, state = uniseg.FirstGraphemeClusterInString(known[i:], state)
			}
			if !yield(text[i : i+len(cluster)]) {
				return
			}
			i += len(cluster)
		}
	}
}

// replace returns the replacement of the shortest start of s that has one, or s.
// Like the library, it drops the rest of s.
func (c charsmap) replace(s string) (string, bool) {
	const isValue, isLeaf, isFar = 1 << 31, 1 << 8, 1 << 9
	unit := func(node uint32) uint32 {
		if node >= uint32(len(c.trie)/4) {
			return isValue // It matches no byte.
		}
		return binary.LittleEndian.Uint32(c.trie[4*node:])
	}
	offset := func(u uint32) uint32 { return u >> 10 << (u & isFar >> 6) }
	node := offset(unit(0))
	for i := 0; i < len(s) && s[i] != 0; i++ {
		node ^= uint32(s[i])
		u := unit(node)
		if u&(isValue|0xff) != uint32(s[i]) {
			break
		}
		if node ^= offset(u); u&isLeaf != 0 {
			start := min(int(unit(node)&^isValue), len(c.replacements))
			replacement, _, _ := strings.Cut(c.replacements[start:], "\x00")
			return replacement, true
		}
	}
	return s, false
}
