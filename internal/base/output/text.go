package output

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// Line returns s as one line that is safe to print. Line breaks, control
// codes, changes of writing direction and invalid bytes become visible escapes
// such as \n and \x1b.
func Line(s string) string { return escape(s, "") }

// Lines is like [Line], but keeps line feeds and tabs.
func Lines(s string) string { return escape(s, "\n\t") }

// escape makes every control character visible but those in keep.
func escape(s, keep string) string {
	if isPlain(s) {
		return s
	}
	out := make([]byte, 0, len(s)+8)
	for len(s) > 0 {
		r, n := utf8.DecodeRuneInString(s)
		switch {
		case r == utf8.RuneError && n == 1:
			out = fmt.Appendf(out, `\x%02x`, s[0])
		case isControl(r) && !strings.ContainsRune(keep, r):
			quoted := strconv.QuoteRuneToASCII(r)
			out = append(out, quoted[1:len(quoted)-1]...)
		default:
			out = append(out, s[:n]...)
		}
		s = s[n:]
	}
	return string(out)
}

// isPlain reports whether s is all printable ASCII.
func isPlain(s string) bool {
	for i := range len(s) {
		if s[i] < ' ' || s[i] > '~' {
			return false
		}
	}
	return true
}

// isControl reports whether r acts on a terminal instead of being shown: the C0
// and C1 codes, the line and paragraph separators, and the overrides and
// isolates of writing direction.
func isControl(r rune) bool {
	return r < ' ' || 0x7f <= r && r <= 0x9f || 0x2028 <= r && r <= 0x202e || 0x2066 <= r && r <= 0x2069
}

// Width returns the number of terminal columns that s fills.
func Width(s string) int {
	if isPlain(s) {
		return len(s)
	}
	return uniseg.StringWidth(s)
}

// Excerpt returns the start of s on one line of at most width columns, with
// each run of white space as one space, and an ellipsis if it was cut.
func Excerpt(s string, width int) string {
	var words []string
	filled := 0
	for word := range strings.FieldsSeq(s) {
		word = Line(word)
		words = append(words, word)
		if filled += Width(word) + 1; filled > width+1 {
			break
		}
	}
	s = strings.Join(words, " ")
	if Width(s) <= width {
		return s
	}
	end := 0
	for g := uniseg.NewGraphemes(s); g.Next(); {
		if width -= g.Width(); width < 1 {
			break
		}
		_, end = g.Positions()
	}
	return s[:end] + "…"
}

// ShellWord returns s as one word of a POSIX shell command.
func ShellWord(s string) string {
	const bare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:@"
	if s != "" && strings.Trim(s, bare) == "" {
		return s
	}
	return "'" + strings.ReplaceAll(Line(s), "'", `'\''`) + "'"
}

// Head returns the whole characters in the first n bytes of s.
func Head(s string, n int) string {
	n = min(n, len(s))
	for 0 < n && n < len(s) && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:n]
}
