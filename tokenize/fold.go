package tokenize

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// caseFolder has no state, so all goroutines share it.
var caseFolder = cases.Fold()

// Fold returns text after NFKC and case folding, with each invalid byte as a
// space.
func Fold(text string) string { return Rules1.Fold(text) }

// Fold returns text as the rules fold it, with each invalid byte as a space.
func (rules Rules) Fold(text string) string {
	if asciiPrefix(text) == len(text) {
		if rules&keepCase != 0 {
			return text
		}
		return strings.ToLower(text)
	}
	var f folder
	return string(f.append(nil, text, rules))
}

// A folder keeps the buffer between the two steps of folding.
type folder struct{ composed []byte }

func (f *folder) append(dst []byte, text string, rules Rules) []byte {
	if rules&^keepCase >= Rules2 {
		// Some keyboards type this for an apostrophe, and NFKC makes a space of it.
		text = strings.ReplaceAll(text, "´", "'")
	}
	start := len(dst)
	f.composed = norm.NFKC.AppendString(f.composed[:0], valid(text))
	if rules&keepCase != 0 {
		dst = append(dst, f.composed...)
	} else {
		// Case folding fails on no input, and Append grows dst as needed.
		dst, _, _ = transform.Append(caseFolder, dst, f.composed)
	}
	if rules&^keepCase >= Rules2 {
		dst = dst[:start+len(simplify(dst[start:], rules&^keepCase))]
	}
	return dst
}

// valid replaces each invalid byte with a space, which keeps every offset.
func valid(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	b := []byte(text)
	for i := 0; i < len(b); {
		r, size := utf8.DecodeRune(b[i:])
		if r == utf8.RuneError && size == 1 {
			b[i] = ' '
		}
		i += size
	}
	return string(b)
}

// An origin maps offsets in folded text back to the text as it was written.
type origin struct {
	// pieces fold independently of their neighbours. A last one marks the end.
	pieces []piece
	at     int
}

// A piece is a character with its marks, or a run of ASCII, in which each byte
// keeps its place.
type piece struct {
	written, folded int // where it starts
	ascii           bool
}

func newOrigin(text string, rules Rules) *origin {
	var (
		o   origin
		f   folder
		out []byte
	)
	text = valid(text)
	for at, size := 0, 0; ; {
		n := asciiPrefix(text[at:])
		if at+n < len(text) {
			n-- // The last may combine with what follows.
		}
		o.pieces = append(o.pieces, piece{at, size, n > 0})
		switch {
		case at == len(text):
			return &o
		case n > 0:
			size += n
		default:
			n = max(1, norm.NFKC.NextBoundaryInString(text[at:], true))
			out = f.append(out[:0], text[at:at+n], rules)
			size += len(out)
		}
		at += n
	}
}

// span returns the written range that covers a folded one. Calls must come in
// ascending order.
func (o *origin) span(start, end int) (from, to int) {
	last := len(o.pieces) - 1
	for o.at+1 < last && o.pieces[o.at+1].folded <= start {
		o.at++
	}
	after := o.at + 1
	for after < last && o.pieces[after].folded < end {
		after++
	}
	from, to = o.pieces[o.at].written, o.pieces[after].written
	if p := &o.pieces[after-1]; p.ascii {
		to = min(to, p.written+end-p.folded)
	}
	if p := &o.pieces[o.at]; p.ascii {
		from = min(to, from+start-p.folded)
	}
	return from, to
}
