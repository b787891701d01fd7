package formats

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"golang.org/x/net/html"
)

// htmlFile adds the text of a web page. A charset that came with the page beats
// the one that it declares.
func (x *extraction) htmlFile(r io.Reader, charset string) error {
	b, err := x.readAll(r)
	if err != nil {
		return err
	}
	if charset == "" {
		charset = declaredCharset(b)
	}
	page, err := x.decode(b, charset)
	if err != nil {
		return err
	}
	return x.html(strings.NewReader(page))
}

// html adds what a browser would show, with the title and the descriptions of
// pictures. It builds no tree, since html.Parse refuses deep nesting and
// misreads XHTML's <script/>.
func (x *extraction) html(r io.Reader) error {
	tokens := x.tokenizer(r)
	var open openElements
	for !x.text.full {
		token := tokens.Next()
		if token == html.ErrorToken || errors.Is(tokens.Err(), html.ErrBufferExceeded) {
			break
		}
		if token == html.TextToken && !open.hidden() {
			x.text.addFlowing(bytes.ReplaceAll(tokens.Text(), []byte("\u00AD"), nil))
		}
		if token != html.StartTagToken && token != html.EndTagToken && token != html.SelfClosingTagToken {
			continue
		}
		t := readTag(tokens)
		if token == html.SelfClosingTagToken || t.name != "script" && t.name != "style" {
			tokens.NextIsNotRawText()
		}
		if token == html.EndTagToken {
			open.close(t.name)
		} else {
			open.closeImplied(t.name)
		}
		if !open.hidden() {
			x.addTag(t)
		}
		if token == html.StartTagToken {
			open.push(t)
		}
	}
	x.text.endLine()
	return x.tokenizerError(tokens)
}

// A tag is what matters of one to the text.
type tag struct {
	name  string
	alt   []byte
	hides bool
}

func readTag(tokens *html.Tokenizer) tag {
	name, more := tokens.TagName()
	t := tag{name: string(name)}
	t.hides = isNeverShown(t.name) || t.name == "dialog"
	hidden := false
	for more {
		var key, value []byte
		key, value, more = tokens.TagAttr()
		switch string(key) {
		case "alt":
			t.alt = value
		case "open":
			t.hides = t.hides && t.name != "dialog"
		case "hidden":
			hidden = hidden || !bytes.EqualFold(value, []byte("until-found"))
		case "style":
			hidden = hidden || bytes.Contains(bytes.ToLower(bytes.ReplaceAll(value, []byte(" "), nil)), []byte("display:none"))
		}
	}
	// A page that is hidden as a whole waits for a script to show it.
	t.hides = t.hides || hidden && t.name != "html" && t.name != "body"
	return t
}

// addTag parts the words on either side of a tag, as its element does.
func (x *extraction) addTag(t tag) {
	switch {
	case isInline(t.name):
	case t.name == "img" && !t.hides:
		x.text.endWord()
		x.text.addFlowing(t.alt)
		x.text.endWord()
	case t.name == "td", t.name == "th", t.name == "img", strings.ContainsAny(t.name, ":-"):
		x.text.endWord()
	default:
		x.text.endLine()
	}
}
