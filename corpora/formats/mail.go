package formats

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"strings"

	"github.com/doccls/doccls/corpora"
)

// multipartsPerLevel is how many nested multiparts count as one container.
// Ordinary mail nests three or four.
const multipartsPerLevel = 8

// mail adds a message: the headers that people wrote, the body, and the names
// and text of its attachments. All the outermost headers become fields.
func (x *extraction) mail(r *bufio.Reader) error {
	return x.inside(func() error {
		r, err := x.asciiCompatible(r)
		if err != nil {
			return err
		}
		header, body, err := x.readHeader(r)
		if err != nil {
			return err
		}
		for _, f := range header.Fields {
			f.Text = x.headerText(f.Text)
			if x.depth == 1 {
				x.fields = append(x.fields, f)
			}
			switch strings.ToLower(f.Name) {
			case "subject", "from", "to", "cc", "list-id", "newsgroups", "organization", "keywords", "summary":
				x.text.addString(f.Name + ": " + f.Text)
				x.text.endLine()
			}
		}
		field := func(name string) string {
			text, _ := header.Field(name)
			return text
		}
		return x.mimePart(newMIMEPart(field, body, "text/plain"), 0)
	})
}

// A mimePart is a message's body, or one part of it.
type mimePart struct {
	mediaType, charset, boundary, fileName string
	body                                   io.Reader // without its transfer encoding
}

func newMIMEPart(field func(string) string, body io.Reader, defaultType string) mimePart {
	contentType := field("Content-Type")
	mediaType, _, _ := strings.Cut(contentType, ";")
	return mimePart{
		mediaType: cmp.Or(strings.ToLower(strings.TrimSpace(mediaType)), defaultType),
		charset:   parameter(contentType, "charset"),
		boundary:  parameter(contentType, "boundary"),
		fileName:  cmp.Or(parameter(field("Content-Disposition"), "filename"), parameter(contentType, "name")),
		body:      transferDecoder(field("Content-Transfer-Encoding"), body),
	}
}

// parameter returns one parameter of a header, even of one that breaks the
// grammar elsewhere, as with a file name that has spaces and no quotes.
func parameter(header, name string) string {
	if _, params, err := mime.ParseMediaType(header); err == nil && params[name] != "" {
		return params[name]
	}
	for param := range strings.SplitSeq(header, ";") {
		key, value, _ := strings.Cut(param, "=")
		switch strings.ToLower(strings.TrimSpace(key)) {
		case name:
			return strings.Trim(value, "\" \t")
		case name + "*":
			return percentDecoded(value)
		}
	}
	return ""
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
	body := io.Reader(countedReader{p.body, &x.limits})
	name := x.headerText(p.fileName)
	if name != "" {
		x.fields = append(x.fields, corpora.Field{Name: "Attachment", Text: name})
		x.text.addString(name)
		x.text.endLine()
	}
	ext := extension(name)
	switch {
	case p.mediaType == "message/rfc822", p.mediaType == "message/global":
		return x.mail(bufio.NewReader(p.body))
	case p.mediaType == "text/html" && name == "":
		return x.htmlFile(body, p.charset)
	case p.mediaType == "text/plain" && (name == "" || ext == "txt" && p.charset != ""),
		strings.HasPrefix(p.mediaType, "multipart/"):
		return x.plain(body, p.charset)
	case strings.HasSuffix(p.mediaType, "-signature"), name == "" && (p.mediaType == "text/css" || strings.HasSuffix(p.mediaType, "/javascript")):
		return nil
	}
	return x.attached(cmp.Or(name, p.mediaType), body)
}

// multipart adds each part. Of alternatives, which say the same, it adds the
// one that has the most words: often the plain one only points to the HTML.
func (x *extraction) multipart(p mimePart, nesting int) error {
	defaultType := "text/plain"
	if p.mediaType == "multipart/digest" {
		defaultType = "message/rfc822"
	}
	start, bestWords := len(x.text.bytes), 0
	parts := multipart.NewReader(p.body, p.boundary)
	for n := 0; !x.text.full; n++ {
		part, err := parts.NextRawPart()
		// Mail that was cut short, or lacks its last boundary, is common.
		if cut := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF); cut && n == 0 {
			return errors.New("the mail is damaged: it has none of the parts that its header announces")
		} else if cut {
			break
		} else if err != nil {
			return err
		}
		end := len(x.text.bytes)
		inner := newMIMEPart(part.Header.Get, endsAnywhere{part}, defaultType)
		if err := x.mimePart(inner, nesting); err != nil {
			return err
		}
		if p.mediaType != "multipart/alternative" {
			continue
		}
		if words := countWords(x.text.bytes[end:]); words > bestWords && (bestWords == 0 || inner.mediaType != "text/calendar") {
			bestWords, x.text.bytes = words, append(x.text.bytes[:start], x.text.bytes[end:]...)
		} else {
			x.text.bytes = x.text.bytes[:end]
		}
	}
	return nil
}

func countWords(text []byte) (n int) {
	for i, c := range text {
		if c > ' ' && (i == 0 || text[i-1] <= ' ') {
			n++
		}
	}
	return n
}

// endsAnywhere takes a part that is cut short for one that has ended.
type endsAnywhere struct{ r io.Reader }

func (e endsAnywhere) Read(p []byte) (int, error) {
	n, err := e.r.Read(p)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = io.EOF
	}
	return n, err
}
