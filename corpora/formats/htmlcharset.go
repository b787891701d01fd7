package formats

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"

	"github.com/doccls/doccls/corpora/internal/charset"
)

// declaredCharset returns the first known charset that an XML declaration or a
// meta element names. A browser heeds one anywhere, while x/net/html/charset
// looks at 1,024 bytes.
func declaredCharset(page []byte) string {
	tokens := html.NewTokenizer(bytes.NewReader(page))
	for {
		var name string
		switch token := tokens.Next(); {
		case token == html.ErrorToken:
			return ""
		case token == html.CommentToken && starts(tokens.Raw(), "<?xml"):
			name = valueAfter("encoding", string(tokens.Raw()))
		case token != html.TextToken && startsFold(tokens.Raw(), "<meta"):
			name = metaCharset(tokens.Token())
		default:
			continue
		}
		// What could be read as ASCII is not UTF-16, whatever it says.
		if e := charset.Named(name); e != nil && !strings.HasPrefix(charset.Name(e), "utf-16") {
			return name
		}
	}
}

func metaCharset(meta html.Token) string {
	var content string
	isContentType := false
	for _, a := range meta.Attr {
		switch a.Key {
		case "charset":
			return a.Val
		case "content":
			content = a.Val
		case "http-equiv":
			isContentType = strings.EqualFold(a.Val, "content-type")
		}
	}
	if !isContentType {
		return ""
	}
	return valueAfter("charset", content)
}

// valueAfter returns the word that follows "key=" in text.
func valueAfter(key, text string) string {
	_, rest, _ := strings.Cut(strings.ToLower(text), key)
	rest, found := strings.CutPrefix(strings.TrimSpace(rest), "=")
	if !found {
		return ""
	}
	rest = strings.TrimLeft(rest, `"' `) + " "
	return rest[:strings.IndexAny(rest, "\"';? \t\r\n")]
}
