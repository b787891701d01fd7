package expr

import (
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	end tokenKind = iota
	name
	numeral
	quoted
	symbol
)

type token struct {
	kind     tokenKind
	at, stop int     // byte offsets
	text     string  // as written; a string's contents
	value    float64 // of a numeral
}

func (t token) is(s string) bool { return t.kind == symbol && t.text == s }

func (t token) String() string {
	if t.kind == end {
		return "the end"
	}
	return strconv.Quote(t.text)
}

// advance returns the current token and scans the next.
func (p *parser) advance() token {
	current := p.token
	if p.err != nil {
		return current
	}
	rest := strings.TrimLeftFunc(p.source[current.stop:], unicode.IsSpace)
	t := token{kind: symbol, at: len(p.source) - len(rest)}
	r, size := utf8.DecodeRuneInString(rest)
	switch {
	case rest == "":
		t.kind = end
	case strings.HasPrefix(rest, ".."):
		size = 2
	case digit(rest, 0) || r == '.' && digit(rest, 1):
		t.kind, size = numeral, numeralLength(rest)
	case r == '"' || r == '\'':
		t.kind, size = quoted, quotedLength(rest)
	case unicode.IsLetter(r) || r == '_':
		t.kind = name
		size = len(rest) - len(strings.TrimLeftFunc(rest, func(r rune) bool {
			return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_'
		}))
	}
	t.text, t.stop = rest[:size], t.at+size
	p.token = t
	switch t.kind {
	case numeral:
		// The syntax is right by construction, which leaves only overflow.
		p.token.value, _ = strconv.ParseFloat(t.text, 64)
		if math.IsInf(p.token.value, 0) {
			p.failf(t.at, "the number is too large")
		}
	case quoted:
		p.unquote()
	case end, name, symbol:
	}
	return current
}

// unquote replaces the current token's text by its contents. Double quotes
// take Go's escapes; single quotes take none.
func (p *parser) unquote() {
	t := &p.token
	if t.text == "" {
		p.failf(t.at, "this quotation mark is never closed")
		return
	}
	if t.text[0] == '\'' {
		t.text = t.text[1 : len(t.text)-1]
		return
	}
	var err error
	t.text, err = strconv.Unquote(t.text)
	if err != nil {
		p.failf(t.at, `the string holds a line break or an unknown escape; write a backslash as \\`)
	}
}

func digit(s string, i int) bool { return i < len(s) && '0' <= s[i] && s[i] <= '9' }

func numeralLength(s string) int {
	digits := func(i int) int {
		for digit(s, i) {
			i++
		}
		return i
	}
	i := digits(0)
	if strings.HasPrefix(s[i:], ".") && !strings.HasPrefix(s[i:], "..") {
		i = digits(i + 1)
	}
	if i+1 < len(s) && (s[i] == 'e' || s[i] == 'E') {
		j := i + 1
		if s[j] == '+' || s[j] == '-' {
			j++
		}
		if digit(s, j) {
			i = digits(j)
		}
	}
	return i
}

// quotedLength returns the length of the string literal that opens s, or 0 if
// it is never closed.
func quotedLength(s string) int {
	for i := 1; i < len(s); i++ {
		switch {
		case s[i] == s[0]:
			return i + 1
		case s[i] == '\\' && s[0] == '"':
			i++
		}
	}
	return 0
}
