package formats

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"
)

// epub adds a book's chapters in reading order.
func (b *bundle) epub() error {
	chapters, err := b.spine()
	if err != nil {
		return err
	}
	// Fonts are often scrambled in a book that anyone may read.
	encrypted := make(map[string]bool)
	if list := "META-INF/encryption.xml"; b.has(list) {
		err = b.scan(list, func(s *xmlScanner) error {
			if s.opens("cipherreference") {
				encrypted[b.resolve("", s.attrs("uri")[0])] = true
			}
			return nil
		})
	}
	for _, chapter := range chapters {
		if err != nil {
			break
		}
		if encrypted[chapter] {
			return errors.New("the book is locked by DRM")
		}
		err = b.read(chapter, b.x.chapter)
	}
	return err
}

// chapter adds XHTML, which is in UTF-8 unless its bytes show otherwise.
func (x *extraction) chapter(r io.Reader) error {
	b, err := x.readAll(r)
	switch {
	case err != nil:
		return err
	case utf8.Valid(b):
		return x.html(bytes.NewReader(b))
	}
	return x.htmlFile(bytes.NewReader(b), "")
}

// spine returns the parts that a reader pages through.
func (b *bundle) spine() (chapters []string, err error) {
	var contents string
	err = b.scan("META-INF/container.xml", func(s *xmlScanner) error {
		if s.opens("rootfile") && contents == "" {
			contents = b.resolve("", s.attrs("full-path")[0])
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	items := make(map[string]string)
	err = b.scan(contents, func(s *xmlScanner) error {
		if s.opens("item") {
			if a := s.attrs("id", "href", "media-type"); strings.Contains(a[2], "ml") {
				items[a[0]] = b.resolve(contents, a[1])
			}
		} else if s.opens("itemref") {
			id := s.attrs("idref")[0]
			if part, ok := items[id]; ok {
				chapters = append(chapters, part)
				delete(items, id)
			}
		}
		return nil
	})
	return chapters, err
}
