package formats

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"strings"

	"github.com/doccls/doccls/corpora"
)

// multipartsPerLevel is how many nested multiparts count as one container.
// Ordinary mail nests three or four.
const multipartsPerLevel = 8

// mail adds a message: the headers that people wrote, the body, and the names
// and text of its attachments. All the outermost headers become fields.
// If it comes from an mbox, and is only left over there, the error is errDeleted.
func (x *extraction) mail(r *bufio.Reader, fromMbox bool) error {
	return x.inside(func() error {
		r, err := x.asciiCompatible(r)
		if err != nil {
			return err
		}
		skipEnvelope(r)
		h, body, err := readHeader(r)
		if err != nil {
			return err
		}
		if fromMbox && h.isDeleted() {
			return errDeleted
		}
		// Raw bytes in a header are in the charset of the body, or of its first part.
		ahead, _ := r.Peek(r.Size())
		charset := parameter(h.get("Content-Type"), "charset")
		if charset == "" {
			charset = valueAfter("charset", string(ahead))
		}
		for _, f := range h {
			f.Text = x.headerText(f.Text, charset)
			if x.depth == 1 {
				x.fields = append(x.fields, f)
			}
			switch strings.ToLower(f.Name) {
			case "subject", "from", "to", "cc", "list-id", "newsgroups", "organization", "keywords", "summary":
				x.text.addString(f.Name + ": " + f.Text)
				x.text.endLine()
			}
		}
		return x.mimePart(x.newMIMEPart(h, body, "text/plain", charset), 0)
	})
}

// emlx adds a message as Apple Mail stores it: after a line with its length, and
// before a property list. The length is wrong once the line ends have been changed.
func (x *extraction) emlx(r *bufio.Reader) error {
	r, err := x.asciiCompatible(r)
	if err != nil {
		return err
	}
	b, err := x.readAll(r)
	if err != nil {
		return err
	}
	if length, rest, _ := bytes.Cut(b, []byte("\n")); len(bytes.Trim(length, "0123456789 \r")) == 0 {
		b = rest
	}
	if list := bytes.LastIndex(b, []byte("<?xml")); list >= 0 && bytes.Contains(b[list:], []byte("<plist")) {
		b = b[:list]
	}
	return x.mail(bufio.NewReader(bytes.NewReader(b)), false)
}

// A mimePart is a message's body, or one part of it.
type mimePart struct {
	mediaType, charset, boundary, fileName string
	headerCharset                          string    // of raw bytes in its message's headers
	wrapsInWords                           bool      // a space before a line's end joins the lines (RFC 3676)
	body                                   io.Reader // without its transfer encoding
}

func (x *extraction) newMIMEPart(h header, body io.Reader, defaultType, headerCharset string) mimePart {
	contentType := h.get("Content-Type")
	mediaType := firstToken(contentType)
	if !strings.Contains(mediaType, "/") {
		mediaType = defaultType
	}
	fileName := cmp.Or(parameter(h.get("Content-Disposition"), "filename"), parameter(contentType, "name"))
	return mimePart{
		mediaType:     mediaType,
		charset:       firstToken(parameter(contentType, "charset")),
		boundary:      parameter(contentType, "boundary"),
		fileName:      x.headerText(fileName, headerCharset),
		headerCharset: headerCharset,
		wrapsInWords:  strings.EqualFold(parameter(contentType, "delsp"), "yes"),
		body:          transferDecoder(h.get("Content-Transfer-Encoding"), body),
	}
}

// mimePart adds the text of a part that lies inside so many multiparts.
func (x *extraction) mimePart(p mimePart, nesting int) error {
	defer x.text.endLine()
	if strings.HasPrefix(p.mediaType, "multipart/") && p.boundary != "" {
		if nesting == multipartsPerLevel {
			return x.inside(func() error { return x.multipart(p, 1) })
		}
		return x.multipart(p, nesting+1)
	}
	body, name := countedReader{p.body, &x.limits}, p.fileName
	if name != "" {
		x.fields = append(x.fields, corpora.Field{Name: "Attachment", Text: name})
		x.text.addString(name)
		x.text.endLine()
	}
	switch {
	case p.mediaType == "message/rfc822", p.mediaType == "message/global", p.mediaType == "message/news":
		return x.optional(cmp.Or(name, p.mediaType), func() error { return x.mail(bufio.NewReader(p.body), false) })
	case name != "":
	case p.mediaType == "text/html":
		return x.htmlFile(body, p.charset)
	case p.mediaType == "text/plain" && p.wrapsInWords:
		text, err := x.decodeAll(body, p.charset)
		x.text.addString(strings.NewReplacer(" \r\n", "", " \n", "", "\r\n", "\n").Replace(text))
		return err
	case p.mediaType == "text/plain", strings.HasPrefix(p.mediaType, "multipart/"):
		return x.plain(body, p.charset)
	case p.mediaType == "text/css", strings.HasSuffix(p.mediaType, "/javascript"):
		return nil
	}
	if strings.HasSuffix(p.mediaType, "-signature") {
		return nil
	}
	return x.attached(cmp.Or(name, p.mediaType), body, p.charset)
}
