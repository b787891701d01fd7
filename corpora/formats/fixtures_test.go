package formats

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/flags"
	"github.com/doccls/doccls/internal/dev/testenv"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "converter" {
		converterMain(os.Args[2:])
	}
	testenv.Seed()
	os.Exit(m.Run())
}

// testSet is shared so that the PDF engine is compiled once. It has no cache.
var testSet = New(Options{})

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// readWith returns what r, or testSet if it has no formats, makes of a file that
// is one document.
func readWith(r corpora.Reader, name, content string) (corpora.Document, error) {
	if r.Unlabelled, r.Whole = true, true; r.Formats == nil {
		r.Formats = testSet
	}
	for doc, err := range r.Read(strings.NewReader(content), name) {
		return doc, err
	}
	return corpora.Document{}, fmt.Errorf("%s gave nothing", name)
}

func read(t testing.TB, name, content string) corpora.Document {
	t.Helper()
	doc, err := readWith(corpora.Reader{}, name, content)
	must(t, err)
	return doc
}

// hasWords compares texts whatever the white space between their words.
func hasWords(t testing.TB, got, want string) {
	t.Helper()
	if got := strings.Join(strings.Fields(got), " "); got != want {
		t.Errorf("got the words %q, want %q", got, want)
	}
}

func refuses(t testing.TB, r corpora.Reader, name, content, cause string) {
	t.Helper()
	if doc, err := readWith(r, name, content); err == nil || !strings.Contains(flags.Message(err), cause) {
		t.Errorf("%s gave %.80q and the error %v, want one with %q", name, doc.Text, err, cause)
	}
}

// zipOf takes names and contents in turn.
func zipOf(entries ...string) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for i := 0; i < len(entries); i += 2 {
		method := zip.Store
		if len(entries[i+1]) > 10000 {
			method = zip.Deflate
		}
		f, _ := w.CreateHeader(&zip.FileHeader{Name: entries[i], Method: method})
		_, _ = f.Write([]byte(entries[i+1]))
	}
	_ = w.Close()
	return b.String()
}

// rels takes roles and targets in turn, and gives them the ids r0, r1 and so on.
func rels(links ...string) string {
	text := `<?xml version="1.0"?><Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`
	for i := 0; i < len(links); i += 2 {
		text += fmt.Sprintf(`<Relationship Id="r%d" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/%s" Target="%s"/>`,
			i/2, links[i], links[i+1])
	}
	return text + "</Relationships>"
}

func paragraph(text string) string { return "<w:p><w:r><w:t>" + text + "</w:t></w:r></w:p>" }

func docx(body string, more ...string) string {
	return zipOf(append([]string{"_rels/.rels", rels("officeDocument", "word/document.xml"),
		"word/document.xml", "<w:document><w:body>" + body + "</w:body></w:document>"}, more...)...)
}

func odt(body string, more ...string) string {
	return zipOf(append([]string{"mimetype", "application/vnd.oasis.opendocument.text",
		"content.xml", "<office:document-content><office:text>" + body + "</office:text></office:document-content>"}, more...)...)
}

func epub(first, second string, more ...string) string {
	return zipOf(append([]string{"mimetype", "application/epub+zip",
		"META-INF/container.xml", `<container><rootfiles><rootfile full-path="book/a.opf"/></rootfiles></container>`,
		"book/a.opf", `<package><manifest><item id="b" href="../b.xhtml" media-type="application/xhtml+xml"/>
			<item id="z" href="z%20z.xhtml" media-type="application/xhtml+xml"/><item id="p" href="p.png" media-type="image/png"/></manifest>
			<spine><itemref idref="p"/><itemref idref="z"/><itemref idref="b"/><itemref idref="z"/></spine></package>`,
		"b.xhtml", second, "book/z z.xhtml", first}, more...)...)
}

const sheetSpace = ` xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"`

// xlsx takes shared strings, and the rows of each sheet. Its style 1 is a
// built-in date, 2 a date of its own, 3 a number with "days" after it, and 4 a duration.
func xlsx(shared string, sheets ...string) string {
	var list string
	var links, parts []string
	for i, rows := range sheets {
		rows, hidden := strings.CutPrefix(rows, "hidden")
		state := map[bool]string{false: "visible", true: "hidden"}[hidden]
		rows, rest, _ := strings.Cut(rows, "|") // such as merged cells
		list += fmt.Sprintf(`<sheet name="S%d" sheetId="%d" state="%s" r:id="r%d"/>`, i, i+1, state, i)
		links = append(links, "worksheet", fmt.Sprintf("/xl/%d.xml", i))
		parts = append(parts, fmt.Sprintf("xl/%d.xml", i), "<worksheet"+sheetSpace+"><sheetData>"+rows+"</sheetData>"+rest+"</worksheet>")
	}
	return zipOf(append([]string{"_rels/.rels", rels("officeDocument", "xl/workbook.xml"),
		"xl/workbook.xml", "<workbook" + sheetSpace + ` xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><sheets>` + list + "</sheets></workbook>",
		"xl/_rels/workbook.xml.rels", rels(append(links, "sharedStrings", "sharedStrings.xml", "styles", "styles.xml")...),
		"xl/sharedStrings.xml", "<sst" + sheetSpace + ">" + shared + "</sst>",
		"xl/styles.xml", `<styleSheet` + sheetSpace + `><numFmts><numFmt numFmtId="164" formatCode="dd/mm/yy\ hh:mm"/>
			<numFmt numFmtId="165" formatCode="[Red]0 &quot;days&quot;"/></numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
			<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="165"/><xf numFmtId="46"/></cellXfs></styleSheet>`,
	}, parts...)...)
}

// row writes strings in a row of a sheet.
func row(cells ...string) string {
	text := "<row>"
	for _, cell := range cells {
		text += `<c t="inlineStr"><is><t>` + cell + "</t></is></c>"
	}
	return text + "</row>"
}

// multipartOf joins parts, each with its header.
func multipartOf(subtype, boundary string, parts ...string) string {
	text := fmt.Sprintf("Content-Type: multipart/%s;\n boundary=\"%s\"\n\npreamble\n", subtype, boundary)
	for _, part := range parts {
		text += "--" + boundary + "\n" + part + "\n"
	}
	return text + "--" + boundary + "--\n"
}

func attachment(name, content string) string {
	return "Content-Type: application/octet-stream\nContent-Transfer-Encoding: base64\nContent-Disposition: attachment; filename=" +
		name + "\n\n" + base64.StdEncoding.EncodeToString([]byte(content))
}

// pdfOf makes a PDF with a page for each content stream. entries are added to
// each stream's dictionary, and trailer to the file's.
func pdfOf(entries, trailer string, streams ...string) string {
	objects := []string{"<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"}
	var kids string
	for _, stream := range streams {
		kids += fmt.Sprintf("%d 0 R ", len(objects)+1)
		objects = append(objects,
			fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>", len(objects)+2),
			fmt.Sprintf("<</Length %d%s>>\nstream\n%s\nendstream", len(stream), entries, stream))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Kids[%s]/Count %d>>", kids, len(streams))
	file, table := "%PDF-1.4\n", fmt.Sprintf("xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", len(file))
		file += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%s%strailer\n<</Size %d/Root 1 0 R%s>>\nstartxref\n%d\n%%%%EOF\n", file, table, len(objects)+1, trailer, len(file))
}

func page(lines ...string) string {
	return "BT /F 12 Tf 14 TL 50 700 Td (" + strings.Join(lines, ") Tj T* (") + ") Tj ET"
}

func utf16LE(ascii string) string {
	var b []byte
	for _, r := range ascii {
		b = append(b, byte(r), byte(r>>8))
	}
	return string(b)
}
