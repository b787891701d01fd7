package formats

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"io"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/image/tiff"

	"github.com/doccls/doccls/internal/base/setting"
)

// DefaultOCRLanguage is the one that comes with Tesseract.
const DefaultOCRLanguage = "eng"

const (
	tesseract = "tesseract"
	// sureReading is a mean confidence, of 100, that a page does not get upside down.
	sureReading = 80
)

var (
	errOCRFoundNothing = noText(errors.New("OCR found no text"))
	errCutShort        = errors.New("the image is damaged or cut short")
)

type ocrSettings struct {
	always, never bool
	language      string
	installed     sync.Map // has the languages that have been checked
}

// languageFor returns that of scans under a schema's OCR, or "" if they are not read.
func (o *ocrSettings) languageFor(schema string) string {
	if o.never || !o.always && schema == "" {
		return ""
	}
	return cmp.Or(o.language, schema, DefaultOCRLanguage)
}

// CheckOCR reports, if the Set is to do OCR, that Tesseract or one of its
// languages is not installed. Without this check, each scan reports it.
func (s *Set) CheckOCR() error { return s.checkOCR(s.ocr.languageFor("")) }

func (s *Set) checkOCR(languages string) error {
	if _, checked := s.ocr.installed.Load(languages); checked || languages == "" {
		return nil
	}
	if _, err := exec.LookPath(tesseract); err != nil {
		return setting.Errorf("%v needs Tesseract, which is not on the PATH; install it with "+
			"'apt-get install tesseract-ocr', 'brew install tesseract' or the like", setting.OCR)
	}
	if languages == DefaultOCRLanguage {
		return nil
	}
	// Of several languages, Tesseract would pass over one that it lacks.
	list, err := exec.CommandContext(s.life, tesseract, "--list-langs").Output()
	if err != nil {
		return fmt.Errorf("cannot list Tesseract's languages: %w", cmp.Or(s.life.Err(), err))
	}
	_, names, _ := strings.Cut(string(list), "\n")
	installed := strings.Fields(names)
	for language := range strings.SplitSeq(languages, "+") {
		if !slices.Contains(installed, language) {
			return setting.Errorf("%v: Tesseract has no language %q, only %s; install one as in 'apt-get install tesseract-ocr-deu'",
				setting.OCRLanguage, language, strings.Join(installed, ", "))
		}
	}
	s.ocr.installed.Store(languages, true)
	return nil
}

// A reading is what Tesseract makes of a picture.
type reading struct {
	text []byte
	// letters counts the words' bytes, and confidence adds up each one's.
	letters, confidence float64
}

// merit grows with the words that are more likely right than wrong.
func (r reading) merit() float64 { return r.confidence - 50*r.letters }

// recognize runs Tesseract, and takes the words from its table of all that it found.
func (x *extraction) recognize(picture io.Reader, options ...string) (r reading, err error) {
	const level, confidence, text = 0, 10, 11 // columns
	const page, line, word = "1", "4", "5"    // levels
	if err := x.set.checkOCR(x.ocr); err != nil {
		return r, err
	}
	table := pendingText{max: x.maxMarkup()}
	err = x.run(program{
		what:    "Tesseract",
		command: append([]string{tesseract, "{}", "stdout", "-l", x.ocr, "-c", "tessedit_create_tsv=1"}, options...),
		env:     []string{"OMP_THREAD_LIMIT=1"}, // Files are read side by side, and its own threads only spin.
	}, "image", picture, &table)
	words, loaded := pendingText{max: table.max}, false
	for row := range strings.Lines(string(table.bytes)) {
		cells := strings.Split(strings.TrimRight(row, "\r\n"), "\t")
		switch {
		case len(cells) <= text:
		case cells[level] == page:
			loaded = true
		case cells[level] == line:
			words.endLine()
		case cells[level] == word && strings.TrimSpace(cells[text]) != "":
			words.addString(cells[text])
			words.endWord()
			sureness, _ := strconv.ParseFloat(cells[confidence], 64)
			r.letters, r.confidence = r.letters+float64(len(cells[text])), r.confidence+sureness*float64(len(cells[text]))
		}
	}
	if r.text = words.bytes; err == nil && !loaded { // It passes over a TIFF's bad page, and exits with 0.
		err = errCutShort
	}
	return r, err
}

// picture adds the text of a page that lies any way up. Tesseract reads one that
// is upright or turned clockwise, so one half turn is left to try. Its own test of
// orientation fails on a few lines, and slows every page.
func (x *extraction) picture(page *image.Gray, options ...string) error {
	best, err := x.recognize(asPGM(page), options...)
	if err == nil && best.confidence <= sureReading*best.letters {
		var other reading
		other, err = x.recognize(asPGM(turned(page, upsideDown)), options...)
		if best.letters == 0 || other.letters > 0 && other.merit() > best.merit() {
			best = other
		}
	}
	x.text.add(best.text)
	return err
}

// image adds the text of a picture, which must have Tesseract's formats'
// signature: it would take any other file for a list of paths.
func (x *extraction) image(file spooledFile, isTIFF bool) error {
	start := len(x.text.bytes)
	err := x.cached("image "+x.ocr, file, func() error {
		if isTIFF {
			return x.tiff(file)
		}
		size, _, _ := image.DecodeConfig(file.fromStart())
		return x.imagePage(file, 0, size, exifOrientation(file), func() (image.Image, error) {
			picture, _, err := image.Decode(file.fromStart())
			return picture, err
		})
	})
	if err == nil && x.text.isBlankFrom(start) {
		return fmt.Errorf("an image in which %w", errOCRFoundNothing)
	}
	return err
}

// tiff reads one page at a time, so that each has the whole timeout.
func (x *extraction) tiff(file spooledFile) error {
	pages, err := tiffPages(file)
	for i := 0; err == nil && i < len(pages) && !x.text.full; i++ {
		page := io.NewSectionReader(pages[i], 0, file.Size())
		size, _ := tiff.DecodeConfig(page)
		if err = x.imagePage(file, i, size, pages[i].orientation, func() (image.Image, error) { return tiff.Decode(page) }); err != nil {
			err = fmt.Errorf("page %d: %w", i+1, err)
		}
		x.text.endLine()
	}
	return err
}

// imagePage adds the text of one page of an image. What Go has no decoder for, such
// as JPEG 2000 or JPEG in a TIFF, Tesseract must decode and turn upright itself.
func (x *extraction) imagePage(file spooledFile, index int, size image.Config, o orientation, decode func() (image.Image, error)) error {
	const pixelSize = 4
	if float64(size.Width)*float64(size.Height)*pixelSize > float64(x.maxUnpacked) {
		return x.tooLarge()
	}
	picture, err := decode()
	switch {
	case err == nil:
		return x.picture(turned(flattened(picture), o))
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errCutShort
	}
	r, err := x.recognize(file.fromStart(), "--psm", "1", "-c", "tessedit_page_number="+strconv.Itoa(index))
	if r.merit() > 0 {
		x.text.add(r.text)
	}
	return err
}
