package formats

import (
	"encoding/binary"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"os/exec"
	"strings"
	"testing"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"golang.org/x/image/tiff"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/flags"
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
		if err := New(opts).CheckOCR(); err == nil || !strings.Contains(flags.Message(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	must(t, New(Options{OCR: true, OCRLanguage: "eng+eng"}).CheckOCR())
	lacks(Options{OCR: true, OCRLanguage: "eng+klingon"}, `--ocr-language: Tesseract has no language "klingon"`)
	t.Setenv("PATH", "")
	lacks(Options{OCR: true}, "apt-get install tesseract-ocr")
	must(t, New(Options{}).CheckOCR())
}

// upright returns a picture of a line of text.
func upright(t *testing.T, line string) *image.Gray {
	file, _ := scanOf(t, line)
	picture, err := png.Decode(strings.NewReader(file))
	must(t, err)
	return picture.(*image.Gray)
}

// redrawn returns a picture whose pixel at x, y is that of p at from(x, y).
func redrawn(p *image.Gray, width, height int, from func(x, y int) (int, int)) *image.Gray {
	q := image.NewGray(image.Rect(0, 0, width, height))
	for i := range q.Pix {
		q.Pix[i] = p.GrayAt(from(i%width, i/width)).Y
	}
	return q
}

// directory returns a little-endian TIFF directory of tags and values in turn.
func directory(next int, fields ...int) []byte {
	b := binary.LittleEndian.AppendUint16(nil, uint16(len(fields)/2))
	for i := 0; i < len(fields); i += 2 {
		b, _ = binary.Append(b, binary.LittleEndian, []uint32{uint32(fields[i]) | 4<<16, 1, uint32(fields[i+1])})
	}
	return binary.LittleEndian.AppendUint32(b, uint32(next))
}

// tiffOf puts each page's directory before its pixels.
func tiffOf(pages ...*image.Gray) string {
	const directorySize = 2 + 7*12 + 4
	b := []byte("II*\x00\x08\x00\x00\x00")
	for i, p := range pages {
		pixels := len(b) + directorySize
		next := pixels + len(p.Pix)
		if i == len(pages)-1 {
			next = 0
		}
		b = append(b, directory(next, 256, p.Rect.Dx(), 257, p.Rect.Dy(), 258, 8, 259, 1, 262, 1, 273, pixels, 279, len(p.Pix))...)
		b = append(b, p.Pix...)
	}
	return string(b)
}

func readsByOCR(t *testing.T, content, want string) {
	t.Helper()
	doc, err := readWith(corpora.Reader{Formats: withEngine(t, Options{OCR: true})}, "file", content)
	must(t, err)
	hasWords(t, doc.Text, want)
}

const gate = "Invoice for the garden gate"

// The wanted orders follow from Exif's table of where row 0 and column 0 are seen.
func TestEachExifOrientationIsUndone(t *testing.T) {
	stored := &image.Gray{Pix: []byte("abcdef"), Stride: 3, Rect: image.Rect(0, 0, 3, 2)}
	for o, want := range []string{"abcdef", "abcdef", "cbafed", "fedcba", "defabc", "adbecf", "daebfc", "fcebda", "cfbead"} {
		if got := turned(stored, orientation(o)); string(got.Pix) != want || (got.Stride == 2) != (o >= 5) {
			t.Errorf("orientation %d gives %s in rows of %d, want %s", o, got.Pix, got.Stride, want)
		}
	}
}

func TestOCRReadsAPageThatLiesAnyWayUp(t *testing.T) {
	needsTesseract(t)
	p := upright(t, gate)
	over := redrawn(p, 900, 120, func(x, y int) (int, int) { return 899 - x, 119 - y })
	readsByOCR(t, tiffOf(over,
		redrawn(p, 120, 900, func(x, y int) (int, int) { return 899 - y, x }),
		redrawn(p, 120, 900, func(x, y int) (int, int) { return y, 119 - x }),
	), gate+" "+gate+" "+gate)
	_, scanned := scanOf(t, gate)
	readsByOCR(t, pdfOf("", "", "-1 0 0 -1 600 800 cm "+scanned), gate)

	// No turn could make up for a mirror.
	var photo strings.Builder
	must(t, jpeg.Encode(&photo, redrawn(p, 120, 900, func(x, y int) (int, int) { return y, x }), nil))
	exif := "Exif\x00\x00II*\x00\x08\x00\x00\x00" + string(directory(0, 274, 5))
	readsByOCR(t, "\xff\xd8\xff\xe1\x00"+string([]byte{byte(2 + len(exif))})+exif+photo.String()[2:], gate)
}

func TestOCRReadsDarkOrLightTextOnATransparentGround(t *testing.T) {
	needsTesseract(t)
	p := upright(t, gate)
	for _, ink := range []byte{0, 255} {
		picture := image.NewNRGBA(p.Rect)
		for i, grey := range p.Pix {
			copy(picture.Pix[4*i:], []byte{ink, ink, ink, 255 - grey})
		}
		var file strings.Builder
		must(t, tiff.Encode(&file, picture, nil))
		readsByOCR(t, file.String(), gate)
	}
}

func TestAScanIsNotTakenForItsStamp(t *testing.T) {
	needsTesseract(t)
	const stamp = "BT /F 9 Tf 400 20 Td (Scanned with an app) Tj ET"
	_, scanned := scanOf(t, gate)
	sheet := "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID ff> EI Q q " + scanned + " Q "
	readsByOCR(t, pdfOf("", "", sheet+stamp), gate+" Scanned with an app")
	refuses(t, corpora.Reader{}, "a.pdf", pdfOf("", "", sheet+stamp, sheet+stamp), "only a stamp")

	// Words on a background, an earlier OCR and a page with a small picture are text.
	hasWords(t, read(t, "a.pdf", pdfOf("", "", sheet+page("Our plan"))).Text, "Our plan")
	readsByOCR(t, pdfOf("", "", sheet+"3 Tr "+page("read before")), "read before")
	readsByOCR(t, pdfOf("", "", "q "+scanned+" Q "+stamp), "Scanned with an app")
}

func TestATIFFThatIsCutOrGoesInACircleIsNamed(t *testing.T) {
	needsTesseract(t)
	p := upright(t, gate)
	r, whole := corpora.Reader{Formats: New(Options{OCR: true})}, tiffOf(p, p)
	for _, length := range []int{len(tiffOf(p)), len(tiffOf(p)) + 20, len(whole) - 100} {
		refuses(t, r, "fax.tif", whole[:length], "page 2: the image is damaged or cut short")
	}
	refuses(t, r, "fax.tif", whole[:8]+string(directory(8, 256, 1)), "circle")
	r.MaxUnpacked = int64(len(whole))
	refuses(t, r, "fax.tif", whole, "--max-unpacked")
}
