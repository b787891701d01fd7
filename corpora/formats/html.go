package formats

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// htmlFile adds the text of a web page. A charset that came with the page beats
// the one that it declares.
func (x *extraction) htmlFile(r io.Reader, charset string) error {
	b, err := x.readAll(r)
	if err != nil {
		return err
	}
	if charset == "" {
		charset = declaredCharset(b[:min(len(b), headSize)])
	}
	page, err := x.decode(b, charset)
	if err != nil {
		return err
	}
	return x.html(strings.NewReader(page))
}

// declaredCharset finds the charset in an XML declaration or a meta element.
func declaredCharset(head []byte) string {
	for tag := range bytes.SplitSeq(bytes.ToLower(head), []byte("<")) {
		tag, _, _ = bytes.Cut(tag, []byte(">"))
		key := "charset"
		if starts(tag, "?xml") {
			key = "encoding"
		} else if !starts(tag, "meta") {
			continue
		}
		_, value, _ := strings.Cut(string(tag), key)
		if value, ok := strings.CutPrefix(strings.TrimSpace(value), "="); ok {
			value = strings.TrimLeft(value, `"' `) + " "
			// What could be read as ASCII is not UTF-16, whatever it says.
			if value = value[:strings.IndexAny(value, "\"';/ \t\r\n")]; !strings.HasPrefix(value, "utf-16") {
				return value
			}
		}
	}
	return ""
}

// html adds what a browser would show, with the title and the descriptions of
// pictures. It builds no tree, so no depth of nesting costs anything.
func (x *extraction) html(r io.Reader) error {
	tokens, hidden := x.tokenizer(r), atom.Atom(0)
	for !x.text.full {
		token := tokens.Next()
		if token == html.ErrorToken || errors.Is(tokens.Err(), html.ErrBufferExceeded) {
			break
		}
		if token == html.TextToken && hidden == 0 {
			x.text.addFlowing(bytes.ReplaceAll(tokens.Text(), []byte("\u00AD"), nil))
		}
		if token != html.StartTagToken && token != html.EndTagToken && token != html.SelfClosingTagToken {
			continue
		}
		name, hasAttrs := tokens.TagName()
		element := atom.Lookup(name)
		if token == html.SelfClosingTagToken || element != atom.Script && element != atom.Style {
			tokens.NextIsNotRawText()
		}
		if hidden != 0 {
			if token == html.EndTagToken && element == hidden {
				hidden = 0
			}
			continue
		}
		switch element {
		case atom.Script, atom.Style, atom.Template:
			if token == html.StartTagToken {
				hidden = element
			}
		case atom.Img:
			for hasAttrs {
				var key, value []byte
				if key, value, hasAttrs = tokens.TagAttr(); string(key) == "alt" {
					x.text.endWord()
					x.text.addFlowing(value)
					x.text.endWord()
				}
			}
		case atom.A, atom.Abbr, atom.B, atom.Bdi, atom.Bdo, atom.Big, atom.Cite, atom.Code, atom.Data, atom.Del,
			atom.Dfn, atom.Em, atom.Font, atom.I, atom.Ins, atom.Kbd, atom.Mark, atom.Nobr, atom.Q, atom.Ruby,
			atom.S, atom.Samp, atom.Small, atom.Span, atom.Strike, atom.Strong, atom.Sub, atom.Sup, atom.Time,
			atom.Tt, atom.U, atom.Var, atom.Wbr:
			// These can stand in the middle of a word.
		case atom.Td, atom.Th, 0:
			x.text.endWord()
		default:
			x.text.endLine()
		}
	}
	x.text.endLine()
	return x.tokenizerError(tokens)
}
