package formats

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/flags"
	"github.com/doccls/doccls/internal/dev/testenv"
)

var samples = []struct{ fact, name, content, words string }{
	{"runs join and paragraphs part", "a.docx", docx(`<w:p><w:r><w:t>ca</w:t></w:r><w:r><w:t xml:space="preserve">f&#233; &amp;</w:t><w:tab/>
		<w:t>co</w:t><w:noBreakHyphen/><w:t>op</w:t><w:br/><w:t/><w:t>x</w:t></w:r></w:p>` + paragraph("end")), "café & co-op x end"},
	{"deleted, moved and repeated text and field codes are left out", "a.docx", docx(`<w:del><w:delText>gone</w:delText></w:del>
		<w:moveFrom>` + paragraph("moved") + `</w:moveFrom><w:moveTo>` + paragraph("moved") + `</w:moveTo><w:instrText>PAGE</w:instrText>
		<mc:Choice>` + paragraph("box") + `</mc:Choice><mc:Fallback>` + paragraph("box") + `</mc:Fallback>`), "moved box"},
	{"headers, notes and merged files count", "a.docx", docx(paragraph("body"),
		"word/_rels/document.xml.rels", rels("footnotes", "n.xml", "header", "h.xml", "aFChunk", "c.html", "hyperlink", "x"),
		"word/h.xml", "\xff\xfe"+utf16LE(paragraph("head")), "word/n.xml", paragraph("note"), "word/c.html", "<p>merged"), "head body merged note"},
	{"slides come in the order shown, with notes", "a.pptx", zipOf("_rels/.rels", rels("officeDocument", "ppt/p.xml"),
		"ppt/p.xml", `<p:sldId id="256" r:id="r1"/><p:sldId id="257" r:id="r0"/><p14:sldId id="256"/>`,
		"ppt/_rels/p.xml.rels", rels("slide", "s/1.xml", "slide", "s/2.xml"), "ppt/s/_rels/2.xml.rels", rels("notesSlide", "../n.xml"),
		"ppt/s/1.xml", "<a:p><a:t>last</a:t></a:p>", "ppt/s/2.xml", "<a:p><a:t>first</a:t></a:p>", "ppt/n.xml", "<a:p><a:t>note</a:t></a:p>"),
		"first note last"},
	{"spaces are elements and changes are left out", "a.odt", odt(`<text:tracked-changes><text:p>gone</text:p></text:tracked-changes>
		<text:h>one<text:s/>t<text:span>wo</text:span></text:h><text:p>three<office:annotation><dc:creator>me</dc:creator></office:annotation>
		<text:note><text:note-citation>1</text:note-citation><text:p>note</text:p></text:note>four<text:tab/>five</text:p>`,
		"styles.xml", "<number:text>-</number:text><style:footer><text:p>foot</text:p></style:footer>"), "one two three note four five foot"},
	{"chapters come once, in the spine's order", "a.epub", epub("<html><title/><script/><p>one&nbsp;1</p></html>", "<p>two</p>"), "one 1 two"},
	{"a workbook is all its visible cells", "a.xlsx", xlsx("", row("a", "b"), "hidden"+row("no"), row("c")), "a b c"},
	{"only what is shown counts", "a.html", `<!DOCTYPE html><title>T</title><style>p{}</style><script>if(a<b)"</p>"</script><!-- no -->
		<p>b<b>ol</b>d<br>x&lt;y hy&shy;phen<td>c</td><td>d<img alt="pic" src=x><template><p>no</template><noscript><i>yes</i></noscript>`,
		"T bold x<y hyphen c d pic yes"},
	{"a declared charset is used", "a.html", "<html><meta http-equiv=Content-Type content='text/html; charset=koi8-r'>\xc4\xc1", "да"},
	{"a byte-order mark beats it", "a.html", "\xff\xfe" + utf16LE("<meta charset=koi8-r><p>café"), "café"},
	{"marks and link targets go", "a.md", "# A *b* __c__\r\n> - [x] [link](http://x/y) ![alt](p.png) snake_case 2 * 3\n\n---\n" +
		"```go\n*p = a[i]\n```\n| d | `*e*` |\n|--|--|\n\n[ref]: http://x \"T\"\n<b>f</b> &amp; \\* <me@x.org> ~~g~~ a < b",
		"A b c link alt snake_case 2 * 3 *p = a[i] d *e* f & * me@x.org g a < b"},
	{"escapes and code pages are decoded", "a.rtf", `{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0 Times;}{\f1\fcharset204 Cyr;}{\f2\fcharset128 Jp;}}` +
		`caf\'e9 {\f1\'e4\'e0} \'e9 {\f2\'93\'fa\'96\{} \u8364?5 {\uc2\u26085\'93\'fa} \u-10179?\u-8704? it\rquote s\par a\{\\\}b}`,
		`café да é 日本 €5 日 😀 it’s a{\}b`},
	{"only the text's destinations count", "a.rtf", `{\rtf1{\info{\author me}}{\*\unknown no}{\pict\bin3 }}}}{\deleted no}` +
		`{\field{\*\fldinst LINK}{\fldrslt one}}\cell t` + "\r\n" + `w\b o\b0 {\shp{\*\shpinst{\sp{\sn a}}{\shptxt box}}{\shprslt box}}}`, "one two box"},
	{"headers and bodies are decoded", "a.eml", "Received: by x\r\nFrom: =?windows-1251?B?5OA=?= <a@x>\r\nSubject: =?utf-8?Q?caf?=\r\n =?utf-8?Q?=C3=A9_ok?=\r\n" +
		"Content-Type: text/plain; charset=iso-8859-2\r\nContent-Transfer-Encoding: Quoted-Printable\r\n\r\nso= \r\nft =B1 a=b 1=",
		"From: да <a@x> Subject: café ok soft ą a=b 1"},
	{"the fuller alternative is taken", "a.eml", "From: a\n" + multipartOf("alternative", "b", "\nsee HTML",
		"Content-Type: text/html\n\n<p>the real text</p>", "Content-Type: text/calendar\n\nBEGIN a b c d e"), "From: a the real text"},
	{"attachments count, at any depth", "a.eml", "From: a\n" + multipartOf("mixed", "b", "\nbody",
		attachment("my file.docx", docx(paragraph("word"))), attachment("z.zip", zipOf("in.txt", "zipped", "__MACOSX/._in.txt", "no")),
		"Content-Type: message/rfc822\n\nSubject: inner\n"+multipartOf("mixed", "c", attachment("noext", `{\rtf1 rich}`))),
		"From: a body my file.docx word z.zip zipped Subject: inner noext rich"},
	{"a mail that is cut short gives what it has", "a.eml", "From: a\nContent-Type: multipart/mixed; boundary=a=b\n\n--a=b\n" +
		"Content-Transfer-Encoding: base64\n\nb25l IHR3\n*bw==\nlist footer\n--a=b\n\nthree", "From: a one two three"},
	{"a header may run into the body", "a.eml", "\xef\xbb\xbfSubject: caf\xe9\nno colon here\nmore", "Subject: café no colon here more"},
	{"a mail saved in UTF-16 is read", "a.eml", "\xff\xfe" + utf16LE("Date: x\r\nSubject: é\r\n\r\nbody"), "Subject: é body"},
}

func TestEachFormatGivesItsWords(t *testing.T) {
	for _, s := range samples {
		t.Run(extension(s.name)+": "+s.fact, func(t *testing.T) { hasWords(t, read(t, s.name, s.content).Text, s.words) })
	}
}

func TestContentBeatsAMissingOrWrongExtension(t *testing.T) {
	for _, s := range samples {
		marked := s.content[0] == 'P' || s.content[0] == '{' || s.content[0] == '<' || strings.Contains(s.content, "Content-T")
		for _, name := range []string{"none", "a.txt", "a.doc", "a.pdf", "a.csv"} {
			if marked {
				hasWords(t, read(t, name, s.content).Text, s.words)
			}
		}
	}
	hasWords(t, read(t, "a.pdf", "just text").Text, "just text")
	hasWords(t, read(t, "a.xlsx", docx(paragraph("word"))).Text, "word")
}

func TestShapesAreRecognised(t *testing.T) {
	const post = "From: a@x\nSubject: b\nMime-Version: 1.0\nContent-Type: text/plain\nLines: 1\n\nContent-Type: multipart/mixed\n"
	for _, c := range []struct {
		name, head string
		want       corpora.Shape
	}{
		{"news/1234", post, corpora.Unrecognized},
		{"new/1234", post, corpora.Unrecognized},
		{"box/cur/1700000000.M1P2.host:2,S", post, corpora.OneDocument},
		{"a.EML", post, corpora.OneDocument},
		{"long", strings.Repeat("Received: by x\n", 300)[:headSize], corpora.OneDocument},
		{"Inbox", "From a@x Mon Jan  1 10:00:00 2024\n" + post, corpora.ManyDocuments},
		{"letter", "From 10:00 on we are open.\nCome in.", corpora.Unrecognized},
		{"a.zip", zipOf("word/a.docx", docx("")), corpora.Unrecognized},
		{"book", xlsx("", row("a")), corpora.Table},
		{"a.txt", "PAR1 is a protein; see %PDF-1.4 and <html>", corpora.Unrecognized},
		{"a.md.gz", "# a", corpora.OneDocument},
		{"a.docx", "", corpora.Unrecognized},
	} {
		if got := testSet.Recognize(c.name, []byte(c.head)); got != c.want {
			t.Errorf("%s has the shape %d, want %d", c.name, got, c.want)
		}
	}
}

func TestUnreadableFilesAreNamedWithTheirCause(t *testing.T) {
	compound := func(stream string) string { return "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + utf16LE(stream) }
	whole := docx(paragraph("some words"))
	for _, c := range []struct{ name, content, cause string }{
		{"a", compound("WordDocument"), "--extract 'doc=COMMAND'"},
		{"a.msg", compound("__substg1.0_0037001F"), "Outlook"},
		{"a.docx", compound("EncryptedPackage"), "password"},
		{"a.odt", odt("", "META-INF/manifest.xml", "<manifest:encryption-data/>"), "password"},
		{"a.epub", epub("", "", "META-INF/encryption.xml", `<CipherReference URI="b.xhtml"/>`), "DRM"},
		{"a", "\x89PNG\r\n\x1a\n", "an image"},
		{"a.docx", whole[:len(whole)-30], "cut short"},
		{"a.docx", strings.Replace(whole, "some", "same", 1), "checksum"},
		{"a.docx", zipOf("a.txt", "text"), "not a Word"},
		{"a.rtf", `{\rtf1 half`, "cut short"},
		{"a.eml", "Content-Type: multipart/mixed; boundary=b\n\ntext", "none of the parts"},
	} {
		refuses(t, corpora.Reader{}, c.name, c.content, c.cause)
	}
}

func TestHeadersAndAttachmentsAreFields(t *testing.T) {
	doc := read(t, "a.eml", "X-Queue: =?iso-8859-1?q?=E9?=\n"+multipartOf("mixed", "b",
		"Content-Type: image/png; name*=iso-8859-1''%E9.png\n\n\x89PNG\r\n\x1a\n", "Content-Type: message/rfc822\n\nX-Inner: no\n\n"))
	var got []string
	for _, f := range doc.Fields {
		text, _, _ := strings.Cut(f.Text, ",")
		got = append(got, f.Name+"="+text)
	}
	want := []string{"X-Queue=é", `Content-Type=multipart/mixed; boundary="b"`, "Attachment=é.png", "Unread-Attachment=é.png: an image"}
	if !slices.Equal(got, want) {
		t.Errorf("got the fields %q, want %q", got, want)
	}
}

func TestEncodingOverrulesWhatAFileDeclares(t *testing.T) {
	doc, err := readWith(corpora.Reader{Encoding: "windows-1251"}, "a.html", "<meta charset=iso-8859-1>\xe4\xe0")
	must(t, err)
	hasWords(t, doc.Text, "да")
}

func TestMboxGivesEachMessageAndGoesOnAfterABadOne(t *testing.T) {
	const envelope = "From a@x Mon Jan  1 10:00:00 2024\n"
	long := strings.Repeat("x", headSize) + envelope
	mbox := envelope + "Subject: 1\n\n>From here\n>>From there\nFrom 10:00 on\nwe open\n" + long + "Subject: no\n\n" +
		envelope + "Subject: 2\n\n" + strings.Repeat("too long ", 2000) + "\n" + envelope + "Subject: 3\n\nlast"
	for _, end := range []string{"\n", "\r\n", "\r"} {
		var got []string
		r := corpora.Reader{Unlabelled: true, Formats: testSet, MaxText: 10000}
		for doc, err := range r.Read(strings.NewReader(strings.ReplaceAll(mbox, "\n", end)), "a.mbox") {
			if err != nil {
				doc.Text = flags.Message(err)
			}
			got = append(got, doc.ID, doc.Text)
		}
		want := []string{
			"a.mbox:1", "Subject: 1\nFrom here\n>From there\nFrom 10:00 on\nwe open\n" + long + "Subject: no",
			"a.mbox:2", "a.mbox:2: more than 10kB of text; raise the limit with --max-text", "a.mbox:3", "Subject: 3\nlast",
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %.200q", got)
		}
	}
}

func rowsOf(content string) (rows [][]string, err error) {
	file := corpora.File{Name: "table", Content: strings.NewReader(content), MaxText: 1 << 20, MaxUnpacked: 1 << 22, MaxDepth: 1}
	for row, err := range testSet.Rows(file) {
		if err != nil {
			return nil, err
		}
		rows = append(rows, row.Cells)
	}
	return rows, nil
}

func TestCellsAreReadAsASpreadsheetShowsThem(t *testing.T) {
	got, err := rowsOf(xlsx(`<si><r><t>ri</t></r><r><t>ch</t></r><rPh><t>no</t></rPh></si><si><t>a_x000D_b_x005F_x000D_</t></si>`,
		`<row r="2"><c r="A2" t="s"><v>0</v></c><c r="C2" t="s"><v>1</v></c></row><row r="3"><c r="A3" s="1"/></row>
		<row r="4"><c><f>1+0.1</f><v>1.1000000000000001</v></c><c t="b"><v>1</v></c></row>
		<row><c s="1"><v>45292</v></c><c s="2"><v>45292.75</v></c><c s="3"><v>7.25</v></c><c s="4"><v>1.5</v></c></row>`))
	must(t, err)
	want := [][]string{nil, {"rich", "", "a\rb_x000D_"}, nil, {"1.1", "TRUE", ""}, {"2024-01-01", "2024-01-01 18:00:00", "7.25", "36:00:00"}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSheetsWithTheColumnsAreOneTableAndTheOthersAreNamed(t *testing.T) {
	cover := row("Cover") + row("by", "me")
	book := xlsx("", "hidden"+row("no"), "", cover, row("May")+row("Text", "LABEL")+row("one", "a"),
		row("text", "queue")+row("lost", "c"), row("June")+row("label", "text")+row(" b ", "two"))
	outcomes := func(book string) (got []string) {
		for doc, err := range (corpora.Reader{Formats: testSet}).Read(strings.NewReader(book), "t.xlsx") {
			if got = append(got, fmt.Sprint(doc.Text, doc.Labels)); err != nil {
				got[len(got)-1] = flags.Message(err)
			}
		}
		return got
	}
	want := []string{"one[a]", "two[b]",
		`t.xlsx: sheet "S2": no text column among "by", "me"; name it with --text-column`,
		`t.xlsx: sheet "S4": no label column among "text", "queue"; name it with --label-column`}
	if got := outcomes(book); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	want = []string{`t.xlsx: no text column among "body", "queue"; name it with --text-column`}
	if got := outcomes(xlsx("", cover, row("body", "queue")+row("one", "a")+row("two", "b"))); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnUnusualFieldNameDoesNotEndAMailsHeader(t *testing.T) {
	doc := read(t, "a.eml", "X-A: 1\nX-$Switch/2: on\nSubject : hello\nContent-Transfer-Encoding: base64\n\nd29ybGQ=\n")
	hasWords(t, doc.Text, "Subject: hello world")
}

func TestAFileTooLargeForMemoryIsReadFromDisk(t *testing.T) {
	set := New(Options{})
	set.inMemory = 100
	t.Setenv("TMPDIR", t.TempDir())
	doc, err := readWith(corpora.Reader{Formats: set}, "a.docx", docx(paragraph("word")))
	must(t, err)
	hasWords(t, doc.Text, "word")
	refuses(t, corpora.Reader{Formats: set, MaxUnpacked: 200}, "a.pdf", pdfOf("", ""), "--max-unpacked")
	if left, _ := os.ReadDir(os.Getenv("TMPDIR")); len(left) > 0 {
		t.Errorf("left %v behind", left)
	}
}

func realFile(t *testing.T, name string) string {
	if strings.Contains(name, "pdf") {
		needsPDF(t)
	}
	b, err := os.ReadFile(filepath.Join(testenv.Shared(t, "formats"), name))
	must(t, err)
	return string(b)
}

func TestRealFilesGiveTheirSentenceWithOrWithoutAnExtension(t *testing.T) {
	for _, ext := range []string{"docx", "eml", "epub", "html", "odt", "pdf", "pptx", "rtf", "xlsx"} {
		t.Run(ext, func(t *testing.T) {
			names := []string{"fox." + ext, "fox"}
			if ext == "eml" {
				names = names[:1] // with its envelope line, it is else an mbox
			}
			for _, name := range names {
				text := strings.Join(strings.Fields(read(t, name, realFile(t, "fox."+ext)).Text), " ")
				if !strings.HasSuffix(text, "the quick brown fox jumps over the lazy dog") {
					t.Errorf("%s gave %q", name, text)
				}
			}
		})
	}
}

func TestRealFilesGiveTheirExpectedWords(t *testing.T) {
	for _, name := range []string{"tables.docx", "prose.pdf"} {
		t.Run(name, func(t *testing.T) {
			got := make(map[string]int)
			for word := range strings.FieldsSeq(read(t, "file", realFile(t, name)).Text) {
				got[word]++
			}
			want, found := strings.Fields(realFile(t, name+".expected")), 0
			for _, word := range want {
				if got[word]--; got[word] >= 0 {
					found++
				}
			}
			if t.Logf("found %d of %d words", found, len(want)); found*100 < len(want)*98 {
				t.Fail()
			}
		})
	}
}

func TestRealUnreadableFilesAreNamedWithTheirCause(t *testing.T) {
	for name, cause := range map[string]string{"fox.doc": "Word 97", "fox.msg": "Outlook", "scanned.pdf": "no text"} {
		t.Run(name, func(t *testing.T) { refuses(t, corpora.Reader{}, name, realFile(t, name), cause) })
	}
}
