package formats

import (
	"slices"
	"strings"
	"testing"

	"github.com/doccls/doccls/corpora"
)

func ods(content, masters string) string {
	return zipOf("mimetype", "application/vnd.oasis.opendocument.spreadsheet", "content.xml", content, "styles.xml", masters)
}

// oddities are forms that real programs write, each with what its specification makes of it.
var oddities = []struct{ fact, name, content, words string }{
	{"a charset in a comment, a script or a description is none", "a.html",
		`<!-- <meta charset=koi8-r> --><script>"<meta charset=koi8-r>"</script><meta name=x content="charset=koi8-r"><p>été`, "été"},
	{"a charset counts however late", "a.html", "<style>" + strings.Repeat("p{} ", 2000) + "</style><meta charset=no><meta charset=koi8-r>\xc4\xc1", "да"},
	{"hidden elements end where a browser ends them", "a.html", `<div hidden><div>no</div>no</div>a<p hidden><b>no<p>b<ul><li hidden>no<ul><li>no</ul>no<li>c
		<li hidden>no</ul>d<input hidden>e<img hidden alt=no><i style="DISPLAY: none">no</i><dialog>no</dialog><dialog open>f</dialog>
		<table><tr hidden><td>no<tr><td>g</table><p hidden=until-found>h`, "a b c d e f g h"},
	{"a chapter is in its declared encoding", "a.epub", epub("<?xml version='1.0' encoding='koi8-r'?><p>\xc4\xc1", "<p>é"), "да é"},
	{"comments and definitions span lines", "a.md", "<!--\nno\n\nno\n-->\n[a][x]\n\n[x]:\n  /no\n  'no'\n\nb\n=\n\n    *c*", "a b *c*"},
	{"a tag that is mentioned hides nothing", "a.md", "the <script> tag\rworks\n\n<style>\nno\n</style>", "the <script> tag works"},

	{"unspaced scripts have many words", "a.eml", multipartOf("alternative", "b", "\nplease see the other part",
		"Content-Type: text/html\n\n<p>您的订单已经发出"), "您的订单已经发出"},
	{"a pointer loses to a shorter message", "a.eml", multipartOf("alternative", "b", "\nUse a reader that shows HTML",
		"Content-Type: text/html\n\nCode 1234"), "Code 1234"},
	{"UTF-7 is decoded", "a.eml", "Subject: =?utf-7?Q?+ZeVnLIqe-?=\nContent-Type: text/plain; charset=UTF-7\n\nA+ImIDkQ. 1 +- 1 +Jjo--", "Subject: 日本語 A≢Α. 1 + 1 ☺-"},
	{"a charset may be a code page, quoted, or without a semicolon", "a.eml", multipartOf("mixed", "b",
		"Content-Type: text/plain; charset=cp932 (Japanese)\n\n\x93\xfa", "Content-Type: text/plain charset='cp1251'\n\n\xe4\xe0",
		"Content-Type: text/csv; name=a.csv;\ncharset=koi8-r\n\n\xc4\xc1"), "日 да a.csv да"},
	{"a raw subject is in the first part's charset", "a.eml", "Subject: \xc4\xc1\n" +
		multipartOf("mixed", "b", "Content-Type: text/plain; charset=koi8-r\n\nx"), "Subject: да x"},
	{"encoded words may lack padding and split a character", "a.eml",
		"Subject: a =?utf-8?b?w6k?= b =?shift_jis?Q?=93?= =?Shift_JIS?Q?=FA_c d?= =?koi8-r*ru?q?=C4?=!\n\n", "Subject: a é b 日 c dд!"},
	{"a file name may be continued in any charset", "a.eml",
		"Content-Type: text/plain; name*0*=koi8-r''%C4; name*1*=%C1; name*2=\".txt\"\n\nx", "да.txt x"},
	{"a part may lack its header", "a.eml", multipartOf("mixed", "b", "Status: done\nall well", "Content-Type: text/plain\nmore\n--bb"),
		"Status: done all well more --bb"},
	{"a returned mail may be cut", "a.eml", multipartOf("report", "b", "\nfull",
		"Content-Type: message/rfc822\n\nSubject: s\nContent-Type: multipart/mixed; boundary=c\n"), "full Subject: s"},
	{"base64 may be padded anywhere", "a.eml", "Content-Transfer-Encoding: BASE64;\n\nYSA=\n\nYiA=YyA=\nZA==\n-- \nlist", "a b c d"},
	{"uuencode is decoded", "a.eml", "Content-Transfer-Encoding: x-uuencode\n\nbegin 644 a\n$0V%T<P``\n`\nend\n", "Cats"},
	{"flowed text may be wrapped inside words", "a.eml", "Content-Type: text/plain; format=flowed; delsp=yes\n\nto \r\nget  \r\nher", "toget her"},

	{"the Unicode half of a pair counts", "a.rtf", `{\rtf1{\info{\upr{no}{\*\ud{no}}}}{\upr{?}{\*\ud{\u928?}}} a}`, "Π a"},
	{"boxes, headers and tabs part words", "a.rtf", `{\rtf1 a{\*\do\dptxbx{\dptxbxtext b{\i b}}}c{\header d\pindtabqr e}f {\v no}}`, "a bb c d e f"},
	{"Mac fonts have their code pages", "a.rtf", `{\rtf1\mac{\fonttbl{\f1\fcharset78 J;}{\f2\fcharset89 C;}}\'8e \f1\'93\'fa \f2\'e4\'e0}`, "é 日 да"},

	{"a fallback counts if the choice has no text", "a.docx", docx(`<mc:AlternateContent><mc:Choice><w16se:symEx w16se:char="1F60A"/></mc:Choice>
		<mc:Fallback><w:t>😊</w:t></mc:Fallback></mc:AlternateContent><mc:AlternateContent><mc:Choice><x/></mc:Choice>
		<mc:Fallback>` + paragraph("old") + `</mc:Fallback></mc:AlternateContent>`), "😊 old"},
	{"hidden runs are left out", "a.docx", docx(`<w:r><w:rPr><w:vanish/></w:rPr><w:t>no</w:t></w:r>` + paragraph("yes")), "yes"},
	{"escapes are UTF-16", "a.xlsx", xlsx("", row("_xD83D__xde00_")), "😀"},
	{"masters and placeholders are left out", "a.odp", ods(`<office:presentation><presentation:footer-decl>foot</presentation:footer-decl>
		<draw:frame presentation:placeholder="true"><text:p>no</text:p></draw:frame><text:p>a<text:page-number>&lt;number></text:page-number></text:p>`,
		`<style:master-page style:name="Default"><draw:frame><text:p>Click</text:p></draw:frame></style:master-page>`), "foot a"},
	{"a sheet is what it shows", "a.ods", ods(`<style:style style:name="h" style:master-page-name="M"><style:table-properties table:display="false"/></style:style>
		<office:spreadsheet><table:table table:style-name="h"><text:p>no</text:p></table:table><table:table><table:table-row table:number-rows-repeated="2">
		<table:table-cell table:number-columns-repeated="2"><text:p>a</text:p></table:table-cell><table:table-cell office:value="7"/></table:table-row>
		<table:table-row table:number-rows-repeated="1000000"><table:table-cell table:number-columns-repeated="999"/></table:table-row></table:table>`,
		`<style:master-page style:name="M"><style:header><text:p>Acme <text:sheet-name>???</text:sheet-name></text:p></style:header>
		<style:footer style:display="false"><text:p>no</text:p></style:footer></style:master-page>
		<style:master-page style:name="Report"><style:header><text:p>no</text:p></style:header></style:master-page>`), "a a 7 a a 7 Acme"},
}

func TestOdditiesGiveTheirWords(t *testing.T) {
	for _, s := range oddities {
		t.Run(extension(s.name)+": "+s.fact, func(t *testing.T) { hasWords(t, read(t, s.name, s.content).Text, s.words) })
	}
}

func TestAnUnsupportedCharsetIsNamed(t *testing.T) {
	refuses(t, corpora.Reader{}, "a.rtf", `{\rtf1\ansicpg10029 \'e4}`, "code page 10029")
	refuses(t, corpora.Reader{}, "a.eml", "Content-Type: text/plain; charset=iso-2022-kr\n\n\x1b$)C", "iso-2022-kr")
}

func TestAnEnvelopeNeedsNoDate(t *testing.T) {
	for _, envelope := range []string{"From \n", "From - \r\n", "From a@x\n"} {
		mbox := envelope + "Subject: 1\n\nx\n\nFrom here on\nNote: y\n\n" + envelope + "Subject: 2\n\n\nFrom some one\nSubject: 3\n"
		want := []string{"Subject: 1\nx\n\nFrom here on\nNote: y[]", "Subject: 2[]", "Subject: 3[]"}
		if got := outcomes(corpora.Reader{Unlabelled: true}, "Inbox", mbox); !slices.Equal(got, want) {
			t.Errorf("%q gave %q", envelope, got)
		}
	}
}

func TestElapsedTimeIsNoDate(t *testing.T) {
	for code, want := range map[string]string{"[h]:mm": "36:00:00", "[Red][MM]:ss": "36:00:00", "[Magenta]0": "1.5", "d h:mm": "1900-01-01 12:00:00"} {
		styles := dateStyles{kinds: []numberKind{formatKind(code)}}
		if got := styles.format("1.5", "0"); got != want {
			t.Errorf("%s gave %s, want %s", code, got, want)
		}
	}
}

func TestASheetThatDescribesTheColumnsIsNoPartOfTheTable(t *testing.T) {
	data := row("From", "the desk") + row("text", "date") + row("late", "May")
	for _, notes := range []string{
		row("Field", "Meaning") + row("text", "what was written") + row("date", "when"),
		row("Notes") + row("text", "message") + row("label", "queue"),
	} {
		got := outcomes(corpora.Reader{Unlabelled: true}, "t.xlsx", xlsx("", notes, data))
		if len(got) != 2 || got[0] != "late[]" || !strings.Contains(got[1], `sheet "S0"`) {
			t.Errorf("got %q", got)
		}
	}
}

func TestAZipOfOneWorkbookIsItsTableOrElseADocument(t *testing.T) {
	got := outcomes(corpora.Reader{}, "a.zip", zipOf("t.xlsx", xlsx("", row("text", "label")+row("late", "a"))))
	got = append(got, outcomes(corpora.Reader{Unlabelled: true}, "a.zip", zipOf("t.xlsx", xlsx("", row("Invoice", "7"))))...)
	if want := []string{"late[a]", "Invoice 7[]"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

type heard []string

func (h *heard) Warn(doubt error) { *h = append(*h, doubt.Error()) }

func TestACoverSheetIsOnlyAWarning(t *testing.T) {
	var warnings heard
	got := outcomes(corpora.Reader{Listener: &warnings}, "t.xlsx", xlsx("", row("Exported in May"), row("text", "label")+row("late", "a")))
	if !slices.Equal(got, []string{"late[a]"}) || len(warnings) != 1 || !strings.Contains(warnings[0], `sheet "S0"`) {
		t.Errorf("got %q and the warnings %q", got, warnings)
	}
}

func TestNotesBesideATableAreOnlyAWarning(t *testing.T) {
	var warnings heard
	sheet := row("text", "label") + row("late", "a", "ask Sales") + row("paid", "b") + row("", "", "", "2 in all")
	got := outcomes(corpora.Reader{Listener: &warnings}, "t.xlsx", xlsx("", sheet))
	if !slices.Equal(got, []string{"late[a]", "paid[b]"}) || len(warnings) != 1 || !strings.Contains(warnings[0], "right of its header") {
		t.Errorf("got %q and the warnings %q", got, warnings)
	}
}

func TestATitleThatNamesAColumnIsNoHeader(t *testing.T) {
	sheet := row("Text") + row("id", "text", "label") + row("1", "late", "a")
	if got := outcomes(corpora.Reader{Unlabelled: true}, "t.xlsx", xlsx("", sheet)); !slices.Equal(got, []string{"late[a]"}) {
		t.Errorf("got %q", got)
	}
}

func TestAMergedCellBelongsToEachOfItsRows(t *testing.T) {
	sheet := row("text", "label", "when") + row("", "", "day") + row("late", "a") + row("lost") + row() + row("twice", "b") + row("free") +
		`|<mergeCells><mergeCell ref="B3:B5"/><mergeCell ref="A1:A2"/><mergeCell ref="B1:B2"/><mergeCell ref="C1:D1"/></mergeCells>`
	want := []string{"late[a]", "lost[a]", "twice[b]", "free[]"}
	if got := outcomes(corpora.Reader{Unlabelled: true}, "t.xlsx", xlsx("", sheet)); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAHiddenSheetWithTheColumnsIsNamed(t *testing.T) {
	table := row("text", "label") + row("late", "a")
	got := outcomes(corpora.Reader{}, "t.xlsx", xlsx("", "hidden"+row("lookup", "list"), table, "hidden"+table))
	if len(got) != 2 || got[0] != "late[a]" || !strings.Contains(got[1], `sheet "S2": the sheet with these columns is hidden`) {
		t.Errorf("got %q", got)
	}
}
