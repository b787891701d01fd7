package formats

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/doccls/doccls/corpora"
)

func needsPDF(t testing.TB) {
	if testing.Short() {
		t.Skip("compiling the PDF engine takes seconds")
	}
}

func deflated(text string, times int) string {
	var b bytes.Buffer
	w, _ := zlib.NewWriterLevel(&b, zlib.BestSpeed)
	for range times {
		_, _ = w.Write([]byte(text))
	}
	_ = w.Close()
	return b.String()
}

// withEngine returns a set that need not compile the PDF engine again.
func withEngine(t *testing.T, opts Options) *Set {
	needsPDF(t)
	read(t, "a.pdf", pdfOf("", "", page("warm")))
	set := New(opts)
	set.pdf.code = testSet.pdf.code
	return set
}

func TestPDFPagesComeInOrderWithHyphenatedWordsJoined(t *testing.T) {
	needsPDF(t)
	file := pdfOf("", "", page(`caf\351 classi-`, "fication"), "", page("last"))
	hasWords(t, read(t, "no extension", file).Text, "café classification last")
	hasWords(t, read(t, "a.eml", attachment("a.pdf", file)).Text, "a.pdf café classification last")
}

// with adds to a PDF's catalog, pages and objects. pdfium mends the table of their places.
func with(pdf, catalog, page, objects string) string {
	return strings.NewReplacer("/Type/Catalog", "/Type/Catalog"+catalog, "/Type/Page/", "/Type/Page"+page+"/", "xref\n0 ", objects+"xref\n0 ").Replace(pdf)
}

func TestWhatIsEnteredInAPDFIsRead(t *testing.T) {
	needsPDF(t)
	var notes, objects string
	for i, note := range []string{
		`/Widget/FT/Tx/T(a)/V(caf\351)`, "/Widget/FT/Ch/T(b)/Ff 2097152/Opt[[(1)(red)][(2)(green)](blue)]/V[(1)(blue)]", "/FreeText/Contents(typed)", "/Text/Contents(comment)",
		"/Widget/FT/Btn/T(c)/V/Off", "/Widget/FT/Tx/T(d)/Ff 8192/V(password)", "/Widget/FT/Tx/T(e)/F 2/V(hidden)", "/Widget",
	} {
		notes += fmt.Sprintf("%d 0 R null ", 10+i)
		objects += fmt.Sprintf("%d 0 obj\n<</Subtype%s>>\nendobj\n", 10+i, note)
	}
	fields := "/AcroForm<</Fields[" + notes + "]>>"
	file := with(pdfOf("", "", page("Reason:")), fields, "/Annots["+notes+"]", objects)
	hasWords(t, read(t, "a.pdf", file).Text, "Reason: café red blue typed")
}

func TestThePDFsInAPortfolioAreRead(t *testing.T) {
	needsPDF(t)
	inner := deflated(pdfOf("", "", page("letter")), 1)
	file := with(pdfOf("", "", page("cover")), "/Names<</EmbeddedFiles<</Names[(a)<</F(a.PDF)/EF<</F 9 0 R>>>>(b)<</F(b.xml)/EF<</F 9 0 R>>>>]>>>>", "",
		fmt.Sprintf("9 0 obj\n<</Length %d/Filter/FlateDecode>>\nstream\n%s\nendstream\nendobj\n", len(inner), inner))
	hasWords(t, read(t, "a.pdf", file).Text, "cover letter")
}

type doubts []error

func (d *doubts) Warn(doubt error) { *d = append(*d, doubt) }

func TestScannedPagesAmongTypedOnesAreNamed(t *testing.T) {
	const scan, stamp = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q ", "BT /F 9 Tf 400 20 Td (stamp) Tj ET"
	footer := "BT /F 5 Tf 6 TL 20 50 Td " + strings.Repeat("("+strings.Repeat("certified copy ", 9)+") ' ", 5) + "ET "
	set := withEngine(t, Options{CacheDir: t.TempDir()})
	for content, want := range map[string]string{
		pdfOf("", "", page("cover"), scan, "", scan+stamp):                                      "2, 4",
		pdfOf("", "", page("cover"), "", scan+page("text")):                                     "",
		pdfOf("", "", page("cover"), scan+"3 Tr "+stamp, scan+footer, scan+footer+page("text")): "2, 3",
	} {
		for range 2 { // The cache must not hide it.
			var told doubts
			doc, err := readWith(corpora.Reader{Formats: set, Listener: &told}, "a.pdf", content)
			must(t, err)
			if got, _ := doc.Field("Unread-Pages"); got != want || (len(told) == 1) != (want != "") || !strings.HasPrefix(doc.Text, "cover") {
				t.Errorf("got %+v and %v, want the pages %q", doc, told, want)
			}
		}
	}
}

func TestALargePDFIsReadFromDisk(t *testing.T) {
	set := withEngine(t, Options{})
	set.inMemory = 100
	doc, err := readWith(corpora.Reader{Formats: set}, "a.pdf", pdfOf("", "", page("big")))
	must(t, err)
	hasWords(t, doc.Text, "big")
}

func TestUnreadablePDFsAreNamedWithTheirCause(t *testing.T) {
	needsPDF(t)
	key := "<" + strings.Repeat("ab", 32) + ">"
	locked := "/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O" + key + "/U" + key + ">>"
	refuses(t, corpora.Reader{}, "a.pdf", pdfOf("", locked, page("secret")), "locked with a password")
	refuses(t, corpora.Reader{}, "a.pdf", pdfOf("", "", "0 0 9 9 re f"), "has no text")
	refuses(t, corpora.Reader{}, "a.pdf", "%PDF-1.4\nnothing more", "damaged")
}

func TestPDFLimitsNameTheirFlagsAndLeaveTheSetWorking(t *testing.T) {
	needsPDF(t)
	good := pdfOf("", "", page("some words"))
	refuses(t, corpora.Reader{MaxText: 5}, "a.pdf", good, "--max-text")
	bomb := pdfOf("/Filter/FlateDecode", "", deflated(strings.Repeat(" ", 1<<20), 64))
	refuses(t, corpora.Reader{MaxUnpacked: 1 << 20}, "a.pdf", bomb, "--max-unpacked")
	hasWords(t, read(t, "a.pdf", good).Text, "some words")

	hasty := withEngine(t, Options{Timeout: time.Millisecond})
	slow := pdfOf("/Filter/FlateDecode", "", deflated(strings.Repeat("q Q ", 1<<16), 64))
	refuses(t, corpora.Reader{Formats: hasty}, "a.pdf", slow, "--extract-timeout")
	hasty.pdf.timeout = time.Minute
	doc, err := readWith(corpora.Reader{Formats: hasty}, "a.pdf", good)
	must(t, err)
	hasWords(t, doc.Text, "some words")
}

func TestPDFsAreReadFromManyGoroutines(t *testing.T) {
	needsPDF(t)
	var wg sync.WaitGroup
	for i := range 3 {
		wg.Go(func() {
			for j := range 5 {
				want := fmt.Sprint("file ", i, j)
				if doc, err := readWith(corpora.Reader{}, "a.pdf", pdfOf("", "", page(want))); doc.Text != want {
					t.Errorf("got %q and %v, want %q", doc.Text, err, want)
				}
			}
		})
	}
	wg.Wait()
}

func TestOnlyAnUncachedPDFStartsTheEngine(t *testing.T) {
	dir := t.TempDir()
	fresh := New(Options{CacheDir: dir})
	for _, s := range samples {
		_, err := readWith(corpora.Reader{Formats: fresh}, s.name, s.content)
		must(t, err)
	}
	if fresh.pdf.code != nil {
		t.Fatal("a file that is no PDF started the engine")
	}
	first := withEngine(t, Options{CacheDir: dir})
	for _, set := range []*Set{first, fresh} {
		doc, err := readWith(corpora.Reader{Formats: set}, "a.pdf", pdfOf("", "", page("kept")))
		must(t, err)
		hasWords(t, doc.Text, "kept")
		refuses(t, corpora.Reader{Formats: set}, "b.pdf", pdfOf("", "", ""), "has no text")
	}
	if fresh.pdf.code != nil {
		t.Error("a PDF in the cache started the engine")
	}
}
