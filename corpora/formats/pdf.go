package formats

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/setting"
)

// pdf adds the text of a PDF.
func (x *extraction) pdf(file spooledFile) error {
	start := len(x.text.bytes)
	err := x.cached("pdf "+cmp.Or(x.ocr, "without OCR"), file, func() error { return x.pdfPages(file) })
	switch {
	case err != nil || !x.text.isBlankFrom(start):
		return err
	case x.ocr != "":
		return fmt.Errorf("the PDF has no text, and %w", errOCRFoundNothing)
	}
	return noText(setting.Errorf("the PDF has no text, or only a stamp: it is probably a scan; read it with %v", setting.OCR))
}

// A pdfPage is a page's own text and, if that may be a stamp, what else is there.
type pdfPage struct {
	text string
	survey
}

func (p pdfPage) hasText() bool { return strings.TrimSpace(p.text) != "" }

func (p pdfPage) hasOwnWords() bool { return p.hasText() && !p.onlyStamped() }

func (x *extraction) pdfPages(file spooledFile) error {
	var pages []pdfPage
	var embedded []embeddedPDF
	err := x.withPDF(file, func(p pdfium.Pdfium, doc references.FPDF_DOCUMENT) (err error) {
		if pages, err = x.listPages(p, doc); err == nil {
			embedded, err = x.listEmbedded(p, doc)
		}
		return err
	})
	if x.ocr == "" && embedded == nil && !slices.ContainsFunc(pages, pdfPage.hasOwnWords) {
		return err
	}
	x.noteUnread(pages)
	for i := 0; err == nil && i < len(pages) && !x.text.full; i++ {
		if page := pages[i]; x.ocr != "" && (!page.hasText() || page.worthOCR()) {
			if err = x.scannedPage(file, i, page.hasText()); err != nil {
				err = fmt.Errorf("page %d: %w", i+1, err)
			}
			x.text.endLine()
		}
		x.text.addString(pages[i].text)
		x.text.endLine()
	}
	for i := 0; err == nil && i < len(embedded); i++ {
		err = x.inside(func() error { return x.attached(embedded[i].name, bytes.NewReader(embedded[i].content), "") })
	}
	return err
}

type embeddedPDF struct {
	name    string
	content []byte
}

// listEmbedded returns the PDFs inside one, such as a portfolio, whose own page is
// only a cover. Other files there are data for programs, as a rule.
func (x *extraction) listEmbedded(p pdfium.Pdfium, doc references.FPDF_DOCUMENT) (files []embeddedPDF, err error) {
	count, err := p.FPDFDoc_GetAttachmentCount(&requests.FPDFDoc_GetAttachmentCount{Document: doc})
	for i := 0; err == nil && i < count.AttachmentCount; i++ {
		entry, failure := p.FPDFDoc_GetAttachment(&requests.FPDFDoc_GetAttachment{Document: doc, Index: i})
		if failure != nil { // A name may outlive its file.
			continue
		}
		name, failure := p.FPDFAttachment_GetName(&requests.FPDFAttachment_GetName{Attachment: entry.Attachment})
		if failure != nil || extension(name.Name) != "pdf" {
			continue
		}
		file, failure := p.FPDFAttachment_GetFile(&requests.FPDFAttachment_GetFile{Attachment: entry.Attachment})
		if failure != nil {
			return nil, damagedPDF(failure)
		}
		files, err = append(files, embeddedPDF{name.Name, file.Contents}), x.unpack(int64(len(file.Contents)))
	}
	return files, err
}

// noteUnread tells of the scanned pages among typed ones, if they are not to be read.
func (x *extraction) noteUnread(pages []pdfPage) {
	var numbers []string
	for i, page := range pages {
		if x.ocr == "" && !page.hasOwnWords() && page.worthOCR() {
			numbers = append(numbers, strconv.Itoa(i+1))
		}
	}
	if numbers == nil {
		return
	}
	x.fields = append(x.fields, corpora.Field{Name: "Unread-Pages", Text: strings.Join(numbers, ", ")})
	if x.warn != nil {
		x.warn(setting.Errorf("some of the PDF's pages are scans; such pages are left out without %v", setting.OCR))
	}
}

// withPDF opens a PDF for the time of one call.
func (x *extraction) withPDF(file spooledFile, read func(pdfium.Pdfium, references.FPDF_DOCUMENT) error) error {
	open := requests.OpenDocument{File: &file.bytes}
	if file.disk != nil {
		open = requests.OpenDocument{FileReader: file.fromStart(), FileReaderSize: file.Size()}
	}
	return x.set.pdf.run(x.set.life, x.maxUnpacked, func(p pdfium.Pdfium) error {
		doc, err := p.OpenDocument(&open)
		switch {
		case errors.Is(err, pdferrors.ErrPassword), errors.Is(err, pdferrors.ErrSecurity):
			return fmt.Errorf("the PDF is %w", errPassword)
		case err != nil:
			return damagedPDF(err)
		}
		return read(p, doc.Document)
	})
}

// listPages stops once the pages have too much text.
func (x *extraction) listPages(p pdfium.Pdfium, doc references.FPDF_DOCUMENT) (pages []pdfPage, err error) {
	count, err := p.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: doc})
	if err != nil {
		return nil, damagedPDF(err)
	}
	form, err := openForm(p, doc)
	if err != nil {
		return nil, damagedPDF(err)
	}
	defer form.close()
	room := x.maxText
	for i := 0; i < count.PageCount && room >= 0; i++ {
		text, err := pageText(p, pageAt(doc, i))
		if err != nil {
			return nil, damagedPDF(fmt.Errorf("page %d: %w", i+1, err))
		}
		page := pdfPage{
			text:   cleanPageText(text + form.entries(pageAt(doc, i), room)),
			survey: surveyPage(p, pageAt(doc, i), utf8.RuneCountInString(text) > maxStamp),
		}
		pages = append(pages, page)
		room -= int64(len(strings.TrimSpace(page.text)))
	}
	return pages, nil
}

func pageAt(doc references.FPDF_DOCUMENT, index int) requests.Page {
	return requests.Page{ByIndex: &requests.PageByIndex{Document: doc, Index: index}}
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
