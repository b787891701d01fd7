package formats

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"

	"github.com/doccls/doccls/internal/base/setting"
)

// pdf adds the text of a PDF.
func (x *extraction) pdf(file spooledFile) error {
	start := len(x.text.bytes)
	err := x.cached("pdf", file, func() error {
		return x.set.pdf.run(x.maxUnpacked, func(p pdfium.Pdfium) error { return x.pdfPages(p, file) })
	})
	if err == nil && len(bytes.TrimSpace(x.text.bytes[start:])) == 0 {
		return setting.Errorf("the PDF has no text: it is probably a scan, and doccls has no OCR; name an OCR program with %v",
			converterFor("pdf"))
	}
	return err
}

func (x *extraction) pdfPages(p pdfium.Pdfium, file spooledFile) error {
	open := requests.OpenDocument{File: &file.bytes}
	if file.disk != nil {
		open = requests.OpenDocument{FileReader: file.fromStart(), FileReaderSize: file.Size()}
	}
	doc, err := p.OpenDocument(&open)
	switch {
	case errors.Is(err, pdferrors.ErrPassword), errors.Is(err, pdferrors.ErrSecurity):
		return fmt.Errorf("the PDF is %w", errPassword)
	case err != nil:
		return damagedPDF(err)
	}
	pages, err := p.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: doc.Document})
	if err != nil {
		return damagedPDF(err)
	}
	for i := 0; i < pages.PageCount && !x.text.full; i++ {
		text, err := pageText(p, requests.Page{ByIndex: &requests.PageByIndex{Document: doc.Document, Index: i}})
		if err != nil {
			return damagedPDF(fmt.Errorf("page %d: %w", i+1, err))
		}
		x.text.addString(cleanPageText(text))
		x.text.endLine()
	}
	return nil
}

// damagedPDF leaves out the WebAssembly stack trace that can follow a cause.
func damagedPDF(err error) error {
	cause, _, _ := strings.Cut(err.Error(), "\n")
	return fmt.Errorf("the PDF is damaged (%s)", cause)
}

// pageText takes a page's text in one call, where GetPageText would make one
// for each character.
func pageText(p pdfium.Pdfium, page requests.Page) (string, error) {
	loaded, err := p.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return "", err
	}
	defer func() { _, _ = p.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: loaded.TextPage}) }()
	chars, err := p.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: loaded.TextPage})
	if err != nil || chars.Count <= 0 {
		return "", err
	}
	text, err := p.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: loaded.TextPage, Count: chars.Count})
	if err != nil {
		return "", err
	}
	return text.Text, nil
}

// cleanPageText joins the halves of words that were hyphenated at the end of a
// line, where pdfium leaves \x02 or U+FFFE, and drops other control codes.
func cleanPageText(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\x02', r == '\uFFFE', r == '\u00AD', r == 0:
			return -1
		case r < ' ' && r != '\n':
			return ' '
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}
