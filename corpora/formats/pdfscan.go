package formats

import (
	"image"
	"math"
	"slices"
	"strconv"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

const (
	// A page is rendered at ocrDPI, or lower if it is larger than about A3.
	ocrDPI       = 300
	maxOCRPixels = 18e6
	// maxStamp is the most characters that are taken for a stamp on a scan, such as
	// a date of receipt or a case number, unless all lie in the margins.
	maxStamp = 500
	// maxScanObjects is more than a scan has, even one that is stored in strips.
	maxScanObjects = 2000
)

// A survey says what a page is made of.
type survey struct {
	engine  pdfium.Pdfium
	objects int
	texts   []references.FPDF_PAGEOBJECT
	// pictured is the share of the page that images cover.
	pictured float32
	// textInBody says that not all text is in the margins, and recognized that some
	// is invisible, as an earlier OCR leaves it.
	textInBody, recognized bool
}

// worthOCR reports whether the page's pictures may say more than its text.
func (s survey) worthOCR() bool { return s.pictured >= 0.1 && (!s.recognized || !s.textInBody) }

// onlyStamped reports whether the page is a scan, of which its text says nothing.
func (s survey) onlyStamped() bool { return s.pictured >= 0.5 && !s.textInBody }

// surveyPage finds nothing on a page that pdfium cannot take apart, or on a wordy
// one that has text in its body.
func surveyPage(p pdfium.Pdfium, page requests.Page, wordy bool) survey {
	const margin = 0.1
	s := survey{engine: p}
	box, errBox := p.FPDF_GetPageBoundingBox(&requests.FPDF_GetPageBoundingBox{Page: page})
	count, errCount := p.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: page})
	if errBox != nil || errCount != nil {
		return s
	}
	width, height := box.Rect.Right-box.Rect.Left, box.Rect.Top-box.Rect.Bottom
	for i := range min(count.Count, maxScanObjects) {
		object, err := p.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: page, Index: i})
		if err != nil {
			return survey{}
		}
		at, err := p.FPDFPageObj_GetBounds(&requests.FPDFPageObj_GetBounds{PageObject: object.PageObject})
		if err != nil {
			return survey{}
		}
		texts := len(s.texts)
		if s.visit(object.PageObject) {
			s.pictured += (at.Right - at.Left) * (at.Top - at.Bottom) / (width * height)
		}
		inMargin := min(at.Top-box.Rect.Bottom, box.Rect.Top-at.Bottom) < margin*height ||
			min(at.Right-box.Rect.Left, box.Rect.Right-at.Left) < margin*width
		if s.textInBody = s.textInBody || len(s.texts) > texts && !inMargin; s.textInBody && wordy {
			return survey{}
		}
	}
	if s.objects >= maxScanObjects {
		return survey{}
	}
	return s
}

// visit notes the text in an object, and reports whether there is an image in it.
func (s *survey) visit(object references.FPDF_PAGEOBJECT) (hasImage bool) {
	s.objects++
	kind, err := s.engine.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object})
	if err != nil {
		return false
	}
	if kind.Type == enums.FPDF_PAGEOBJ_TEXT {
		mode, err := s.engine.FPDFTextObj_GetTextRenderMode(&requests.FPDFTextObj_GetTextRenderMode{PageObject: object})
		s.recognized = s.recognized || err == nil && mode.TextRenderMode == enums.FPDF_TEXTRENDERMODE_INVISIBLE
		s.texts = append(s.texts, object)
	}
	for i := uint64(0); kind.Type == enums.FPDF_PAGEOBJ_FORM && s.objects < maxScanObjects; i++ {
		inner, err := s.engine.FPDFFormObj_GetObject(&requests.FPDFFormObj_GetObject{PageObject: object, Index: i})
		if err != nil { // That was the last.
			break
		}
		hasImage = s.visit(inner.PageObject) || hasImage
	}
	return hasImage || kind.Type == enums.FPDF_PAGEOBJ_IMAGE
}

// scannedPage adds the text that Tesseract reads on a page, apart from the page's
// own if it has any. The engine is let go first, so that each page has the whole timeout.
func (x *extraction) scannedPage(file spooledFile, index int, hasText bool) error {
	var picture *image.Gray
	var dpi int
	err := x.withPDF(file, func(p pdfium.Pdfium, doc references.FPDF_DOCUMENT) (err error) {
		if hasText {
			for _, text := range surveyPage(p, pageAt(doc, index), false).texts {
				hide := requests.FPDFTextObj_SetTextRenderMode{PageObject: text, TextRenderMode: enums.FPDF_TEXTRENDERMODE_INVISIBLE}
				_, _ = p.FPDFTextObj_SetTextRenderMode(&hide) // It would only be read twice.
			}
		}
		picture, dpi, err = renderPage(p, pageAt(doc, index))
		return err
	})
	if err != nil {
		return err
	}
	return x.picture(picture, "--dpi", strconv.Itoa(dpi))
}

func renderPage(p pdfium.Pdfium, page requests.Page) (picture *image.Gray, dpi int, err error) {
	const pointsAnInch = 72
	size, err := p.GetPageSize(&requests.GetPageSize{Page: page})
	if err != nil {
		return nil, 0, damagedPDF(err)
	}
	dpi = int(max(1, min(ocrDPI, pointsAnInch*math.Sqrt(maxOCRPixels/(size.Width*size.Height)))))
	rendered, err := p.RenderPageInDPI(&requests.RenderPageInDPI{Page: page, DPI: dpi, ImageFormat: requests.RenderImageFormatGrayscale})
	if err != nil {
		return nil, 0, damagedPDF(err)
	}
	defer rendered.Cleanup()
	if dpi < 70 { // The page was sized in pixels, and Tesseract believes no such resolution.
		dpi = ocrDPI
	}
	grey := *rendered.Result.RenderedImage.(*image.Gray)
	grey.Pix = slices.Clone(grey.Pix) // They lie in the engine's memory.
	return &grey, dpi, nil
}
