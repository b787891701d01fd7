package formats

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"github.com/doccls/doccls/internal/base/setting"
)

const (
	tesseract       = "tesseract"
	defaultLanguage = "eng"
	// A page is rendered at ocrDPI, or lower if it is larger than about A3.
	ocrDPI       = 300
	maxOCRPixels = 18e6
)

var errOCRFoundNothing = noText(errors.New("OCR found no text"))

// CheckOCR reports, if the Set is to do OCR, that Tesseract or one of its
// languages is not installed. Without this check, each scan reports it.
func (s *Set) CheckOCR() error {
	if s.ocrLanguage == "" {
		return nil
	}
	if _, err := exec.LookPath(tesseract); err != nil {
		return setting.Errorf("%v needs Tesseract, which is not on the PATH; install it with "+
			"'apt-get install tesseract-ocr', 'brew install tesseract' or the like", setting.OCR)
	}
	if s.ocrLanguage == defaultLanguage {
		return nil // It comes with the program.
	}
	// Of several languages, Tesseract would pass over one that it lacks.
	list, err := exec.CommandContext(s.life, tesseract, "--list-langs").Output()
	if err != nil {
		return fmt.Errorf("cannot list Tesseract's languages: %w", err)
	}
	_, names, _ := strings.Cut(string(list), "\n")
	installed := strings.Fields(names)
	for language := range strings.SplitSeq(s.ocrLanguage, "+") {
		if !slices.Contains(installed, language) {
			return setting.Errorf("%v: Tesseract has no language %q, only %s; install one as in 'apt-get install tesseract-ocr-deu'",
				setting.OCRLanguage, language, strings.Join(installed, ", "))
		}
	}
	return nil
}

// recognize adds the text that Tesseract reads in an image.
func (x *extraction) recognize(picture io.Reader, options ...string) error {
	return x.run(program{
		what:    "Tesseract",
		command: append([]string{tesseract, "{}", "stdout", "-l", x.set.ocrLanguage, "-c", "page_separator="}, options...),
		env:     []string{"OMP_THREAD_LIMIT=1"}, // Files are read side by side, and its own threads only spin.
	}, "image", picture)
}

// image adds the text of a picture, which must have Tesseract's formats'
// signature: it would take any other file for a list of paths.
func (x *extraction) image(file spooledFile) error {
	start := len(x.text.bytes)
	err := x.cached("image "+x.set.ocrLanguage, file, func() error { return x.recognize(file.fromStart()) })
	if err == nil && x.text.isBlankFrom(start) {
		return fmt.Errorf("an image in which %w", errOCRFoundNothing)
	}
	return err
}

// scannedPage adds the text that Tesseract reads on a page. The engine is let go
// first, so that each page has the whole timeout.
func (x *extraction) scannedPage(file spooledFile, index int) error {
	var picture []byte
	var dpi int
	err := x.withPDF(file, func(p pdfium.Pdfium, doc references.FPDF_DOCUMENT) (err error) {
		picture, dpi, err = renderPage(p, pageAt(doc, index))
		return err
	})
	if err == nil {
		err = x.recognize(bytes.NewReader(picture), "--dpi", strconv.Itoa(dpi))
	}
	if err != nil {
		return fmt.Errorf("page %d: %w", index+1, err)
	}
	return nil
}

// renderPage returns a page as a greyscale PGM file.
func renderPage(p pdfium.Pdfium, page requests.Page) (picture []byte, dpi int, err error) {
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
	grey := rendered.Result.RenderedImage.(*image.Gray)
	width, height := grey.Rect.Dx(), grey.Rect.Dy()
	picture = fmt.Appendf(make([]byte, 0, 32+width*height), "P5\n%d %d\n255\n", width, height)
	for y := range height {
		picture = append(picture, grey.Pix[y*grey.Stride:][:width]...)
	}
	if dpi < 70 { // The page was sized in pixels, and Tesseract believes no such resolution.
		dpi = ocrDPI
	}
	return picture, dpi, nil
}
