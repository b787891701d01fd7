package formats

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"
)

// A bundle is a zip file whose entries are the parts of one document.
type bundle struct {
	x     *extraction
	files []*zip.File
	// parts has the entries by their names in lower case.
	parts map[string]*zip.File
	// opened lets each part be read once, however often it is referred to.
	opened map[*zip.File]bool
}

// openBundle counts all the entries as unpacked before it reads any. Their
// stated sizes can be trusted: archive/zip fails on one that runs longer.
func (x *extraction) openBundle(file spooledFile) (*bundle, error) {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, fmt.Errorf("the file is damaged or cut short (%w)", err)
	}
	b := &bundle{x, archive.File, make(map[string]*zip.File), make(map[*zip.File]bool)}
	for _, f := range archive.File {
		if err := x.unpack(int64(f.UncompressedSize64)); err != nil {
			return nil, err
		}
		b.parts[strings.ToLower(strings.ReplaceAll(f.Name, `\`, "/"))] = f
	}
	return b, nil
}

// zip adds the text of an office file, or of the files in an attached archive.
func (x *extraction) zip(file spooledFile) error {
	b, err := x.openBundle(file)
	switch {
	case err != nil:
		return err
	case b.has("_rels/.rels"):
		return b.openXML()
	case b.has("META-INF/container.xml"):
		return b.epub()
	case b.has("content.xml"):
		return b.openDocument()
	case x.nested == 0:
		return errors.New("a zip archive, but not a Word, PowerPoint, Excel, OpenDocument or EPUB file")
	}
	x.nested++
	for _, f := range b.files {
		if base := path.Base(f.Name); f.Mode().IsRegular() && !strings.HasPrefix(base, ".") {
			if err := b.read(f.Name, func(r io.Reader) error { return x.attached(f.Name, r, "") }); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *bundle) has(name string) bool { return b.parts[strings.ToLower(name)] != nil }

// read calls use with a part's content, unless the part has been read before.
func (b *bundle) read(name string, use func(io.Reader) error) error {
	f := b.parts[strings.ToLower(strings.ReplaceAll(name, `\`, "/"))]
	const encrypted = 1
	switch {
	case f == nil:
		return fmt.Errorf("the file is damaged: its part %q is missing", name)
	case f.Flags&encrypted != 0:
		return errPassword
	case b.opened[f]:
		return nil
	}
	b.opened[f] = true
	r, err := f.Open()
	if err == nil {
		err = use(r)
		_ = r.Close()
	}
	if _, isLimit := errors.AsType[limitError](err); err != nil && !isLimit {
		return fmt.Errorf("in its part %q: %w", name, err)
	}
	return err
}

// scan calls visit for each event in a part's XML.
func (b *bundle) scan(name string, visit func(*xmlScanner) error) error {
	return b.read(name, func(r io.Reader) error {
		s := &xmlScanner{x: b.x, tokens: b.x.tokenizer(r)}
		s.tokens.AllowCDATA(true)
		for s.next() {
			if err := visit(s); err != nil {
				return err
			}
		}
		return s.err
	})
}

// resolve returns the name of the part that a link in the part from leads to.
func (b *bundle) resolve(from, link string) string {
	name := strings.TrimPrefix(link, "/")
	if name == link {
		name = path.Join(path.Dir(from), link)
	}
	if unescaped, err := url.PathUnescape(name); err == nil && !b.has(name) {
		return unescaped
	}
	return name
}
