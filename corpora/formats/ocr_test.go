package formats

import (
	"fmt"
	"image"
	"image/png"
	"os/exec"
	"strings"
	"testing"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/setting"
)

func needsTesseract(t *testing.T) {
	needsPDF(t)
	if _, err := exec.LookPath(tesseract); err != nil {
		t.Skip("Tesseract is not installed")
	}
}

// scanOf returns a picture of a line of text, as a PNG file and as a PDF page.
func scanOf(t *testing.T, line string) (pngFile, pdfPage string) {
	x := newExtraction(testSet, corpora.File{MaxUnpacked: 1 << 30})
	file, err := x.spool(strings.NewReader(pdfOf("", "", page(line))))
	must(t, err)
	strip := image.NewGray(image.Rect(0, 0, 900, 120))
	must(t, x.withPDF(file, func(p pdfium.Pdfium, doc references.FPDF_DOCUMENT) error {
		rendered, err := p.RenderPageInDPI(&requests.RenderPageInDPI{Page: pageAt(doc, 0), DPI: 216})
		if err != nil {
			return err
		}
		defer rendered.Cleanup()
		for i := range strip.Pix {
			strip.Set(i%900, i/900, rendered.Result.RenderedImage.At(100+i%900, 230+i/900))
		}
		return nil
	}))
	var encoded strings.Builder
	must(t, png.Encode(&encoded, strip))
	return encoded.String(), fmt.Sprintf("300 0 0 40 50 600 cm BI /W 900 /H 120 /BPC 8 /CS /G /F /AHx ID %x> EI", strip.Pix)
}

func TestOCRReadsImagesAndScannedPagesOnce(t *testing.T) {
	needsTesseract(t)
	picture, scanned := scanOf(t, "Invoice for the garden gate")
	mixed := pdfOf("", "", page("typed first"), scanned, page("typed last"))
	refuses(t, corpora.Reader{}, "a.png", picture, "read it with --ocr")
	refuses(t, corpora.Reader{}, "a.pdf", pdfOf("", "", scanned), "read it with --ocr")

	cache := t.TempDir()
	doc, err := readWith(corpora.Reader{Formats: withEngine(t, Options{CacheDir: cache})}, "a.pdf", mixed)
	must(t, err)
	hasWords(t, doc.Text, "typed first typed last")
	r := corpora.Reader{Formats: withEngine(t, Options{CacheDir: cache, OCR: true})}
	for range 2 {
		for content, want := range map[string]string{
			picture: "Invoice for the garden gate",
			mixed:   "typed first Invoice for the garden gate typed last",
		} {
			doc, err := readWith(r, "file", content)
			must(t, err)
			hasWords(t, doc.Text, want)
		}
		t.Setenv("PATH", "") // The second round has only the cache.
	}
}

func TestOCRReadsARealScan(t *testing.T) {
	needsTesseract(t)
	doc, err := readWith(corpora.Reader{Formats: withEngine(t, Options{OCR: true})}, "a.pdf", realFile(t, "scanned.pdf"))
	must(t, err)
	if text := strings.Join(strings.Fields(doc.Text), " "); !strings.Contains(text, "Attached is a copy of the Notice of Annual General Meeting") {
		t.Errorf("got %.600q", text)
	}
}

func TestWhatOCRLacksIsNamedWithHowToInstallIt(t *testing.T) {
	needsTesseract(t)
	lacks := func(opts Options, want string) {
		t.Helper()
		if err := New(opts).CheckOCR(); err == nil || !strings.Contains(setting.WithFlags(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	must(t, New(Options{OCR: true, OCRLanguage: "eng+eng"}).CheckOCR())
	lacks(Options{OCR: true, OCRLanguage: "eng+klingon"}, `--ocr-language: Tesseract has no language "klingon"`)
	t.Setenv("PATH", "")
	lacks(Options{OCR: true}, "apt-get install tesseract-ocr")
	must(t, New(Options{}).CheckOCR())
}
