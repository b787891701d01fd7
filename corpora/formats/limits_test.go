package formats

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/doccls/doccls/corpora"
)

func TestEachFormatRefusesTooMuchText(t *testing.T) {
	long := strings.Repeat("word ", 300)
	for name, content := range map[string]string{
		"a.docx": docx(paragraph(long)), "a.odt": odt("<text:p>" + long + "</text:p>"), "a.epub": epub(long, ""),
		"a.xlsx": xlsx("<si><t>"+long[:100]+"</t></si>", strings.Repeat(`<row><c t="s"><v>0</v></c></row>`, 15)),
		"a.html": long, "a.md": long, "a.rtf": `{\rtf1 ` + long + "}",
		"a.eml": multipartOf("mixed", "b", "\n"+long[:750], attachment("a.txt", long[:750])),
	} {
		refuses(t, corpora.Reader{MaxText: 1000}, name, content, "more than 1kB of text; raise the limit with --max-text")
		if _, err := readWith(corpora.Reader{MaxText: 1600}, name, content); err != nil {
			t.Errorf("below the limit: %v", err)
		}
	}
}

// The entry holds no data, so only a refusal from its stated size can pass.
func TestAnOfficeFileThatWouldUnpackTooFarIsRefusedUnread(t *testing.T) {
	for _, size := range []uint64{1<<30 + 1, 1 << 63} {
		var b bytes.Buffer
		w := zip.NewWriter(&b)
		_, err := w.CreateRaw(&zip.FileHeader{Name: "word/document.xml", Method: zip.Deflate, UncompressedSize64: size})
		must(t, err)
		must(t, w.Close())
		refuses(t, corpora.Reader{}, "a.docx", b.String(), "more than 1GiB; raise the limit with --max-unpacked")
		refuses(t, corpora.Reader{}, "a.eml", attachment("a.docx", b.String()), `in "a.docx": unpacks to more`)
	}
}

func TestAttachmentsShareOneLimitOnUnpacking(t *testing.T) {
	part := attachment("a.docx", docx(strings.Repeat("<w:p/>", 5000)))
	r := corpora.Reader{MaxUnpacked: 50000}
	_, err := readWith(r, "a.eml", multipartOf("mixed", "b", part))
	must(t, err)
	refuses(t, r, "a.eml", multipartOf("mixed", "b", part, part), "--max-unpacked")
}

func TestFarCellsCountAsUnpacked(t *testing.T) {
	if _, err := rowsOf(xlsx("", strings.Repeat(`<row><c r="XFD1"><v>1</v></c></row>`, 100))); err == nil || !strings.Contains(err.Error(), "Reader.MaxUnpacked") {
		t.Errorf("got %v", err)
	}
}

func TestContainersNestFourDeep(t *testing.T) {
	forward := func(times int) string {
		return strings.Repeat("Content-Type: message/rfc822\n\n", times) + attachment("a.docx", docx(paragraph("deep")))
	}
	hasWords(t, read(t, "a.eml", forward(2)).Text, "a.docx deep")
	refuses(t, corpora.Reader{}, "a.eml", forward(3), "--max-depth")
	doc, err := readWith(corpora.Reader{MaxDepth: 5}, "a.eml", forward(3))
	must(t, err)
	hasWords(t, doc.Text, "a.docx deep")

	parts := "\ntext"
	for i := range 40 {
		parts = multipartOf("mixed", fmt.Sprint("b", i, "."), parts)
	}
	refuses(t, corpora.Reader{}, "a.eml", parts, "--max-depth")
	refuses(t, corpora.Reader{}, "a.rtf", `{\rtf1`+strings.Repeat("{", 100000), "--max-depth")
	hasWords(t, read(t, "a.html", strings.Repeat("<div>", 100000)+"deep").Text, "deep")
}
