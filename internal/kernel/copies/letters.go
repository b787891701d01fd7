package copies

import (
	"context"
	"encoding/binary"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/unicode/norm"

	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/base/simd"
	"github.com/doccls/doccls/internal/document"
)

// essential maps a byte to itself in lower case, or to 0 if it is ASCII and no
// letter or digit. Spacing, line ends and the marks of a quotation then cannot show.
var essential = func() (table [256]byte) {
	for c := range table {
		if c >= utf8.RuneSelf {
			table[c] = byte(c)
		} else if r := rune(c); unicode.IsLetter(r) || unicode.IsDigit(r) {
			table[c] = byte(unicode.ToLower(r))
		}
	}
	return table
}()

// letters writes the essential bytes of a text to room, which is as long, and returns them.
func letters(room []byte, text string) []byte {
	n := 0
	for i := range len(text) {
		c := essential[text[i]]
		room[n] = c
		n += simd.One[int](c != 0)
	}
	return room[:n]
}

// composed makes the two ways to write an accent one.
func composed(text string) string {
	// Nothing below U+0300, whose first byte is 0xCC, changes or joins another.
	const ones = 0x0101010101010101
	var found uint64
	rest := text
	for ; len(rest) >= 8; rest = rest[8:] {
		x := binary.LittleEndian.Uint64([]byte(rest[:8]))
		found |= x & (x&(0x7f*ones) + (0x100-0xcc)*ones)
	}
	for i := range len(rest) {
		found |= simd.One[uint64](rest[i] >= 0xcc) << 7
	}
	if found&(0x80*ones) == 0 {
		return text
	}
	return norm.NFC.String(text)
}

// Fingerprint returns a hash of what a document says. It is the same whatever
// the document's spacing, punctuation and ASCII letter case.
func Fingerprint(doc *document.Document) uint64 {
	var hash xxhash.Digest
	var room [1024]byte
	hash.Reset()
	said := 0
	add := func(text string) {
		for text = composed(text); text != ""; text = text[min(len(text), len(room)):] {
			n, _ := hash.Write(letters(room[:], text[:min(len(text), len(room))])) // It cannot fail.
			said += n
		}
	}
	add(doc.Text)
	for i := 0; doc.Text == "" && i < len(doc.Fields); i++ {
		add(doc.Fields[i].Text)
	}
	if said == 0 { // such as a smiley
		_, _ = hash.WriteString(strings.TrimSpace(doc.Text))
	}
	for _, c := range doc.Vector {
		_, _ = hash.Write(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(room[:0], uint64(c.Index)), math.Float64bits(c.Value)))
	}
	return hash.Sum64()
}

// Fingerprints returns that of each document.
func Fingerprints(docs []document.Document, threads int) []uint64 {
	prints := make([]uint64, len(docs))
	inBatches(len(docs), threads, func(_, from, to int) {
		for i := from; i < to; i++ {
			prints[i] = Fingerprint(&docs[i])
		}
	})
	return prints
}

// inBatches does something short, which cannot fail, for each run of n documents.
func inBatches(n, threads int, do func(worker, from, to int)) {
	const batch = 256
	_ = parallel.For(context.Background(), threads, (n+batch-1)/batch, func(worker, task int) error {
		do(worker, task*batch, min(n, (task+1)*batch))
		return nil
	})
}
