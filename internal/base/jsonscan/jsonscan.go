// Package jsonscan finds the members of a JSON object without reflection, and
// without looking at a long string byte by byte. It accepts what encoding/json
// accepts, and also control characters that were left unescaped in a string.
package jsonscan

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// MaxMembers is about the most members that [Object] reads.
const MaxMembers = 100_000

// Space holds the characters that JSON takes for white space.
const Space = " \t\r\n"

// A Member is a name and a value as they are written, with any quotes.
type Member struct{ Name, Value []byte }

// Key returns the member's name.
func (m Member) Key() string { return unescape(m.Name[1 : len(m.Name)-1]) }

// Names returns the members' keys.
func Names(members []Member) []string {
	names := make([]string, len(members))
	for i, m := range members {
		names[i] = m.Key()
	}
	return names
}

// Find returns the value of the first member with a name, in any case, or nil.
func Find(members []Member, name string) []byte {
	for _, m := range members {
		if len(m.Name) == len(name)+2 && strings.EqualFold(string(m.Name[1:len(m.Name)-1]), name) {
			return m.Value
		}
	}
	return nil
}

// TextOf returns the trimmed text of the first member with a name, or "".
func TextOf(members []Member, name string) string {
	value := Find(members, name)
	if value == nil {
		return ""
	}
	text, _ := Text(value)
	return strings.TrimSpace(text)
}

// IsScalar reports whether a value is neither a list nor an object.
func IsScalar(value []byte) bool { return value[0] != '{' && value[0] != '[' }

// Inside returns the members of a valid object, or the items of a valid list
// with their numbers for names. Any other value, and nil, has none.
func Inside(value []byte) (members []Member) {
	closer := byte(']')
	rest, ok := expect(value, '[')
	if !ok {
		closer = '}'
		rest, ok = expect(value, '{')
	}
	for ok && len(rest) > 0 && rest[0] != closer {
		var m Member
		if closer == ']' {
			m.Name = strconv.AppendQuote(nil, strconv.Itoa(len(members)))
		} else {
			m.Name = rest[:stringLength(rest)]
			rest, _ = expect(rest[len(m.Name):], ':')
		}
		m.Value = rest[:valueLength(rest)]
		if len(m.Name) == 0 || len(m.Value) == 0 {
			break
		}
		members = append(members, m)
		rest, ok = expect(rest[len(m.Value):], ',')
	}
	return members
}

// Object appends the members of the one object that b holds.
func Object(b []byte, members []Member) ([]Member, bool) {
	b, ok := expect(b, '{')
	if !ok {
		return members, false
	}
	if rest, ok := expect(b, '}'); ok {
		return members, len(rest) == 0
	}
	for {
		n := stringLength(b)
		if n == 0 || len(members) > MaxMembers {
			return members, false
		}
		name := b[:n]
		if b, ok = expect(b[n:], ':'); !ok {
			return members, false
		}
		if n = valueLength(b); n == 0 {
			return members, false
		}
		members = append(members, Member{Name: name, Value: b[:n]})
		if rest, ok := expect(b[n:], '}'); ok {
			return members, len(rest) == 0
		}
		if b, ok = expect(b[n:], ','); !ok {
			return members, false
		}
	}
}

// expect returns what follows c and the white space around it.
func expect(b []byte, c byte) ([]byte, bool) {
	if b = skipSpace(b); len(b) == 0 || b[0] != c {
		return nil, false
	}
	return skipSpace(b[1:]), true
}

func skipSpace(b []byte) []byte {
	for len(b) > 0 && (b[0] == ' ' || b[0] == '\t' || b[0] == '\r' || b[0] == '\n') {
		b = b[1:]
	}
	return b
}

// stringLength returns the length of the string that b starts with, or 0.
func stringLength(b []byte) int {
	if len(b) == 0 || b[0] != '"' {
		return 0
	}
	for i, quote := 1, 0; ; {
		if quote < i {
			n := bytes.IndexByte(b[i:], '"')
			if n < 0 {
				return 0
			}
			quote = i + n
		}
		n := bytes.IndexByte(b[i:quote], '\\')
		if n < 0 {
			return quote + 1
		}
		_, size := escape(b[i+n:])
		if size == 0 {
			return 0
		}
		i += n + size
	}
}

// escape reads the escape that b starts with. Its size is 0 if it is not valid.
func escape(b []byte) (r rune, size int) {
	if len(b) < 2 || b[0] != '\\' {
		return 0, 0
	}
	if i := strings.IndexByte(`"n\/rtbf`, b[1]); i >= 0 {
		return rune("\"\n\\/\r\t\b\f"[i]), 2
	}
	if b[1] != 'u' || len(b) < 6 {
		return 0, 0
	}
	code, err := strconv.ParseUint(string(b[2:6]), 16, 16)
	if err != nil {
		return 0, 0
	}
	return rune(code), 6
}

// valueLength returns the length of the value that b starts with, or 0.
func valueLength(b []byte) int {
	if len(b) > 0 && b[0] == '"' {
		return stringLength(b)
	}
	i := 0
scan:
	for depth := 0; i < len(b); i++ {
		switch b[i] {
		case '"':
			n := stringLength(b[i:])
			if n == 0 {
				return 0
			}
			i += n - 1
		case '[', '{':
			depth++
		case ']', '}':
			if depth--; depth < 0 {
				break scan
			}
		case ',', ' ', '\t', '\r', '\n':
			if depth == 0 {
				break scan
			}
		}
	}
	if !json.Valid(b[:i]) {
		return 0
	}
	return i
}

// Text returns a string's text, "" for null, and a number or a truth value
// as it is written. It returns false for a list or an object.
func Text(value []byte) (string, bool) {
	switch value[0] {
	case '"':
		return unescape(value[1 : len(value)-1]), true
	case '[', '{':
		return "", false
	case 'n':
		return "", true
	}
	return string(value), true
}

// unescape returns the text of a valid string's inside, with one allocation.
func unescape(b []byte) string {
	i := bytes.IndexByte(b, '\\')
	if i < 0 {
		return string(b)
	}
	var text strings.Builder
	text.Grow(len(b))
	for ; i >= 0; i = bytes.IndexByte(b, '\\') {
		text.Write(b[:i])
		r, size := escape(b[i:])
		b = b[i+size:]
		if utf16.IsSurrogate(r) {
			low, size := escape(b)
			if r = utf16.DecodeRune(r, low); r != utf8.RuneError {
				b = b[size:]
			}
		}
		text.WriteRune(r)
	}
	text.Write(b)
	return text.String()
}
