package corpora

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/encoding/unicode"
)

func TestEncodingsAreDetected(t *testing.T) {
	const (
		french    = "Voilà, c’est déjà l’été à Besançon — 20 € la journée."
		russian   = "Добрый день! Мы получили ваше письмо и отправим новый счёт на следующей неделе. Спасибо за то, что вы с нами."
		japanText = "お問い合わせありがとうございます。請求書は来週お送りしますので、もうしばらくお待ちください。"
	)
	for _, c := range []struct {
		e    encoding.Encoding
		text string
	}{
		{unicode.UTF8BOM, french}, {utf16LE, russian}, {utf16BE, japanText}, {utf32BE, french},
		{unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), french},
		{charmap.Windows1252, french}, {charmap.Windows1252, "Größe, Maße und Grüße"},
		{charmap.Windows1250, "Dzień dobry, przesyłka nie dotarła do nas w środę, więc proszę o zwrot pieniędzy na konto."},
		{charmap.Windows1254, "Siparişiniz yarın dağıtıma çıkacak ve bir hafta içinde elinize ulaşacaktır."},
		{charmap.Windows1251, russian}, {charmap.KOI8R, russian},
		{japanese.ShiftJIS, japanText}, {japanese.EUCJP, japanText},
		{simplifiedchinese.GBK, "您好，我们已经收到了您的来信，新的发票会在下个星期发出。如果有问题，请和我们的工作人员联系。"},
		{traditionalchinese.Big5, "您好，我們已經收到了您的來信，新的發票會在下個星期發出。如果有問題，請和我們的工作人員聯絡。"},
		{korean.EUCKR, "안녕하세요. 보내 주신 편지는 잘 받았습니다. 새로운 청구서는 다음 주에 보내 드리겠습니다. 감사합니다."},
	} {
		readString(Reader{Unlabelled: true}, "a.txt", encoded(c.e, c.text)).wantDocs(t, "a.txt||"+c.text)
		readString(Reader{}, "a.tsv", encoded(c.e, "text\tlabel\n"+c.text+"\tx\n")).wantDocs(t, "1|x|"+c.text)
	}
}

func TestEncodingOverrulesDetectionButNotAMark(t *testing.T) {
	const polish = "Zażółć gęślą jaźń"
	r := Reader{Encoding: "CP1250"}
	readString(r, "a.csv", encoded(charmap.Windows1250, "text,label\n"+polish+",żółw")).wantDocs(t, "1|żółw|"+polish)
	drain(r.Open(folderOf(t, "a/1", encoded(charmap.Windows1250, polish), "a/2", "\ufeff"+polish))).wantDocs(t, "a/1|a|"+polish, "a/2|a|"+polish)
	r.Unlabelled = true
	readString(r, "a.txt", encoded(charmap.Windows1250, polish)).wantDocs(t, "a.txt||"+polish)

	for _, name := range []string{"latin-1", "latin_1", "Shift_JIS", "utf8", "utf_16le", "cp437", "cp949", "ms932"} {
		if err := (Reader{Encoding: name}).Check(); err != nil {
			t.Error(err)
		}
	}
	if err := (Reader{Encoding: "klingon"}).Check(); err == nil || !strings.Contains(err.Error(), "Reader.Encoding") {
		t.Errorf("error %v", err)
	}
}

type heard []string

func (h *heard) Warn(doubt error) { *h = append(*h, doubt.Error()) }

func TestOnlyAGuessIsToldWithItsEncodingAndTheSetting(t *testing.T) {
	for name, content := range map[string]string{"a.txt": "caf\xe9", "a.csv": "text\ncaf\xe9\nth\xe9"} {
		var guessed, known heard
		readString(Reader{Unlabelled: true, Listener: &guessed}, name, content)
		if len(guessed) != 1 || !strings.HasPrefix(guessed[0], name) || !strings.Contains(guessed[0], "as windows-1252") ||
			!strings.Contains(guessed[0], "Reader.Encoding") {
			t.Errorf("heard %q", guessed)
		}
		readString(Reader{Unlabelled: true, Listener: &known, Encoding: "latin1"}, name, content)
		readString(Reader{Unlabelled: true, Listener: &known}, name, strings.ReplaceAll(content, "\xe9", "é"))
		if known != nil {
			t.Errorf("heard %q", known)
		}
	}
}
