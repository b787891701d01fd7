package formats

import (
	"encoding/base64"
	"io"
	"mime"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/doccls/doccls/corpora/internal/charset"
)

// The patterns are compiled when first used, so that no other command pays for them.
var (
	encodedWord = pattern(`=\?([^?*\s]*)[^?\s]*\?([bBqQ])\?([^?]*)\?=`)
	nameValue   = pattern(`([\w*.-]+)\s*=\s*("(?:[^"\\]|\\.)*"|[^;]*)`)
	utf7Run     = pattern(`\+[A-Za-z0-9+/]*-?`)
)

func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

// headerText decodes raw bytes, which are in the message's charset, and the
// encoded words of RFC 2047. Unlike mime.WordDecoder it takes base64 without
// padding, and a character that is split between two words.
func (x *extraction) headerText(raw, declared string) string {
	if !utf8.ValidString(raw) || strings.Contains(raw, "\x1b$") {
		if text, err := x.decode([]byte(raw), declared); err == nil {
			raw = text
		}
	}
	if !strings.Contains(raw, "=?") {
		return strings.ToValidUTF8(raw, "\uFFFD")
	}
	var (
		text    strings.Builder
		pending []byte // of neighbouring words in one charset
		name    string
		end     int
	)
	for _, at := range encodedWord().FindAllStringSubmatchIndex(raw, -1) {
		between, next := raw[end:at[0]], raw[at[2]:at[3]]
		if end > 0 && strings.TrimSpace(between) == "" {
			between = ""
		}
		if between != "" || !strings.EqualFold(next, name) {
			text.WriteString(x.wordText(pending, name) + between)
			pending, name = nil, next
		}
		pending, end = append(pending, wordBytes(raw[at[4]], raw[at[6]:at[7]])...), at[1]
	}
	return strings.ToValidUTF8(text.String()+x.wordText(pending, name)+raw[end:], "\uFFFD")
}

func wordBytes(encoding byte, word string) []byte {
	transfer := "base64"
	if encoding|0x20 == 'q' {
		transfer, word = "quoted-printable", strings.ReplaceAll(word, "_", " ")
	}
	b, _ := io.ReadAll(transferDecoder(transfer, strings.NewReader(word))) // Neither decoder fails.
	return b
}

func (x *extraction) wordText(b []byte, declared string) string {
	if e := charset.Named(declared); e != nil {
		return charset.Decode(e, b)
	}
	if text, err := x.decode(b, declared); err == nil {
		return text
	}
	return string(b)
}

// decodeUTF7 follows RFC 2152. x/text lacks it, and Exchange writes it.
func decodeUTF7(b []byte) []byte {
	return utf7Run().ReplaceAllFunc(b, func(run []byte) []byte {
		digits := strings.TrimSuffix(string(run[1:]), "-")
		if digits == "" {
			return []byte("+")
		}
		pairs, _ := base64.RawStdEncoding.DecodeString(digits) // What came before a fault is kept.
		units := make([]uint16, len(pairs)/2)
		for i := range units {
			units[i] = uint16(pairs[2*i])<<8 | uint16(pairs[2*i+1])
		}
		return []byte(string(utf16.Decode(units)))
	})
}

// firstToken returns a header's value in lower case, without quotes, comments or parameters.
func firstToken(value string) string {
	value = strings.TrimLeft(value, "\"' \t") + " "
	return strings.ToLower(value[:strings.IndexAny(value, "\"';,( \t")])
}

// parameter returns one parameter of a header, even of one that breaks the
// grammar, as with a file name that has spaces and no quotes.
func parameter(header, name string) string {
	// Package mime knows RFC 2231's name* in UTF-8 alone.
	if _, params, err := mime.ParseMediaType(header); err == nil && !strings.Contains(header, "*") {
		return params[name]
	}
	if header == "" {
		return ""
	}
	params := make(map[string]string)
	for _, m := range nameValue().FindAllStringSubmatch(header, -1) {
		params[strings.ToLower(m[1])] = strings.Trim(m[2], "\" \t")
	}
	if value, ok := params[name+"*"]; ok {
		params[name+"*0*"] = value
	}
	var joined []byte
	var declared string
	for i := 0; ; i++ {
		key := name + "*" + strconv.Itoa(i)
		value, isEscaped := params[key+"*"]
		if !isEscaped && params[key] == "" {
			break
		}
		if parts := strings.SplitN(value, "'", 3); i == 0 && len(parts) == 3 {
			declared, value = parts[0], parts[2]
		}
		if unescaped, err := url.PathUnescape(value); err == nil {
			value = unescaped
		}
		joined = append(joined, value+params[key]...)
	}
	if joined == nil {
		return params[name]
	}
	if e := charset.Named(declared); e != nil {
		return charset.Decode(e, joined)
	}
	return string(joined)
}
