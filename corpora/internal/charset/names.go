package charset

import (
	"strconv"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
)

// Named returns the encoding that browsers or IANA know by this name, or that
// has this code page, as in "cp949". It returns nil if there is none.
func Named(name string) encoding.Encoding {
	name = strings.ToLower(strings.Trim(name, "\"' \t"))
	dashed := strings.ReplaceAll(name, "_", "-")
	for _, spelling := range []string{name, dashed, strings.ReplaceAll(dashed, "-", "")} {
		if e := registered(spelling); e != nil {
			return e
		}
	}
	for _, prefix := range []string{"cp", "cp-", "ms", "win-", "windows-", "x-windows-"} {
		number, found := strings.CutPrefix(dashed, prefix)
		if page, err := strconv.Atoi(number); found && err == nil {
			return CodePage(page)
		}
	}
	return nil
}

func registered(name string) encoding.Encoding {
	if e, err := htmlindex.Get(name); err == nil && e != encoding.Replacement {
		return e
	}
	e, _ := ianaindex.IANA.Encoding(name) // It is nil if unknown.
	return e
}

// CodePage returns the encoding that Windows knows by this number, or nil.
func CodePage(page int) encoding.Encoding {
	name := "cp" + strconv.Itoa(page)
	switch page {
	case 874, 949:
		name = "windows-" + strconv.Itoa(page)
	case 932, 10001:
		name = "shift_jis"
	case 936, 10008:
		name = "gbk"
	case 950, 10002:
		name = "big5"
	case 10000:
		name = "macintosh"
	case 10003:
		name = "euc-kr"
	case 10007:
		name = "x-mac-cyrillic"
	case 20866:
		name = "koi8-r"
	case 65001:
		name = "utf-8"
	case 28591, 28592, 28593, 28594, 28595, 28596, 28597, 28598, 28599, 28603, 28605:
		name = "iso-8859-" + strconv.Itoa(page-28590)
	}
	return registered(name)
}

// Name returns a name by which Named finds e.
func Name(e encoding.Encoding) string {
	if name, err := htmlindex.Name(e); err == nil {
		return name
	}
	name, _ := ianaindex.IANA.Name(e)
	return strings.ToLower(name)
}

// Decode returns b as UTF-8. Bytes that e lacks become U+FFFD.
func Decode(e encoding.Encoding, b []byte) string {
	text, err := e.NewDecoder().Bytes(b)
	if err != nil {
		return strings.ToValidUTF8(string(b), "\ufffd")
	}
	return string(text)
}
