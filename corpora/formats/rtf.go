package formats

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"unicode/utf16"

	"github.com/doccls/doccls/corpora/internal/charset"
)

// rtfGroupsPerLevel is how many nested groups count as one container.
const rtfGroupsPerLevel = 256

// An rtfGroup is the state that a closing brace restores.
type rtfGroup struct {
	font     int
	fallback int // how many characters stand in for each \u, as set by \uc
	hidden   bool
	deleted  bool
	vanished bool // formatted as hidden text
	ansiHalf bool // of an \upr pair, whose \ud half says the same in Unicode
	inFonts  bool
	apartAt  int // the depth, plus one, of the note, header or text box that this lies in
}

// An rtfReader follows version 1.9.1 of the Rich Text Format.
type rtfReader struct {
	r    *bufio.Reader
	text *pendingText
	rtfGroup
	outer []rtfGroup

	codePage    int
	defaultFont int
	fontPages   map[int]int
	pending     []byte // text in the current code page, whose characters may be two bytes
	surrogate   rune   // the first half of a pair
	skip        int    // stand-in characters still to pass over
	optional    bool   // \* came last: an unknown word hides its group
	word        []byte
	failure     error
}

// rtf adds the text of an RTF file.
func (x *extraction) rtf(r *bufio.Reader) error {
	p := rtfReader{r: r, text: &x.text, rtfGroup: rtfGroup{fallback: 1}, codePage: 1252, fontPages: make(map[int]int)}
	if _, err := r.ReadSlice('{'); err != nil {
		return err
	}
	for !x.text.full {
		c, err := r.ReadByte()
		switch {
		case err != nil:
		case c == '{':
			if len(p.outer)/rtfGroupsPerLevel >= x.maxDepth {
				return x.tooDeep()
			}
			p.outer, p.skip = append(p.outer, p.rtfGroup), 0
		case c == '}':
			p.flush()
			n := len(p.outer)
			if n == 0 {
				return p.failure
			}
			if p.apartAt == n+1 {
				p.text.endLine()
			}
			p.rtfGroup, p.outer, p.skip = p.outer[n-1], p.outer[:n-1], 0
		case c == '\\':
			err = p.control()
		case c >= ' ' || c == '\t':
			p.addByte(c)
		}
		if errors.Is(err, io.EOF) {
			return errors.New("the RTF file is cut short")
		} else if err != nil {
			return err
		}
	}
	return nil
}

// shown reports whether the character just read is part of the text.
func (p *rtfReader) shown() bool {
	if p.skip > 0 {
		p.skip--
		return false
	}
	return !p.hidden && !p.deleted && !p.vanished && !p.ansiHalf
}

func (p *rtfReader) addByte(c byte) {
	if p.shown() {
		p.pending = append(p.pending, c)
		// A space ends a character in every code page.
		if n := len(p.pending); n > 4096 && c == ' ' || int64(n) > p.text.max {
			p.flush()
		}
	}
}

func (p *rtfReader) addString(s string) {
	if p.shown() {
		p.flush()
		p.text.addString(s)
	}
}

func (p *rtfReader) flush() {
	text := p.pending
	p.pending = p.pending[:0]
	if !slices.ContainsFunc(text, func(c byte) bool { return c >= 0x80 }) {
		p.text.add(text)
		return
	}
	page := cmp.Or(p.fontPages[p.font], p.codePage, 1252)
	if e := charset.CodePage(page); e != nil {
		p.text.addString(charset.Decode(e, text))
	} else {
		p.failure = fmt.Errorf("the RTF file has text in code page %d, which is not supported", page)
	}
}

// control reads what follows a backslash.
func (p *rtfReader) control() error {
	c, err := p.r.ReadByte()
	switch {
	case err != nil:
		return err
	case isLetter(c):
		return p.controlWord(c)
	case c == '\'':
		digits, err := p.r.Peek(2)
		if b, bad := strconv.ParseUint(string(digits), 16, 8); bad == nil {
			p.addByte(byte(b))
			_, _ = p.r.Discard(2)
		}
		return err
	case c == '*':
		p.optional = true
	case c == '\\', c == '{', c == '}':
		p.addByte(c)
	case c == '~':
		p.addString(" ")
	case c == '_':
		p.addString("-")
	case c == '\n', c == '\r':
		p.addString("\n")
	}
	return nil
}

func (p *rtfReader) controlWord(c byte) (err error) {
	p.word = p.word[:0]
	for ; err == nil && isLetter(c) && len(p.word) < 32; c, err = p.r.ReadByte() {
		p.word = append(p.word, c)
	}
	n, sign, given := 0, 1, false
	if err == nil && c == '-' {
		sign = -1
		c, err = p.r.ReadByte()
	}
	for ; err == nil && isDigit(c); c, err = p.r.ReadByte() {
		n, given = min(10*n+int(c-'0'), 1<<31), true
	}
	if err != nil {
		return err
	}
	if c != ' ' {
		_ = p.r.UnreadByte()
	}
	if string(p.word) == "bin" {
		_, err = p.r.Discard(n)
		return err
	}
	p.obey(sign*n, !given || n != 0)
	return nil
}

// obey acts on the control word just read. on is its value as a switch.
func (p *rtfReader) obey(n int, on bool) {
	optional := p.optional
	p.optional = false
	switch string(p.word) {
	case "u":
		p.unicode(rune(uint16(n)))
	case "uc":
		p.fallback = max(n, 0)
	case "par", "line", "row", "nestrow", "sect", "page", "column", "lbr":
		p.addString("\n")
	case "footnote", "shptxt", "dptxbxtext", "header", "headerl", "headerr", "headerf", "footer", "footerl", "footerr", "footerf":
		p.addString("\n")
		p.apartAt = len(p.outer) + 1
	case "tab", "cell", "nestcell", "emspace", "enspace", "qmspace",
		"pmartabql", "pmartabqc", "pmartabqr", "pindtabql", "pindtabqc", "pindtabqr":
		p.addString(" ")
	case "zwnj":
		p.addString("\u200c")
	case "zwj":
		p.addString("\u200d")
	case "emdash":
		p.addString("—")
	case "endash":
		p.addString("–")
	case "bullet":
		p.addString("•")
	case "lquote":
		p.addString("‘")
	case "rquote":
		p.addString("’")
	case "ldblquote":
		p.addString("“")
	case "rdblquote":
		p.addString("”")
	case "ansicpg":
		p.codePage = n
	case "mac":
		p.codePage = 10000
	case "pc":
		p.codePage = 437
	case "pca":
		p.codePage = 850
	case "deff":
		p.defaultFont, p.font = n, n
	case "plain":
		p.flush()
		p.font, p.deleted, p.vanished = p.defaultFont, false, false
	case "f":
		p.flush()
		p.font = n
	case "fcharset", "cpg":
		if string(p.word) == "fcharset" {
			n = charsetPage(n)
		}
		if p.inFonts {
			p.fontPages[int(int16(p.font))] = n
		}
	case "deleted":
		p.deleted = on
	case "v":
		p.vanished = on
	case "upr", "ud":
		p.ansiHalf = string(p.word) == "upr"
	case "fonttbl":
		p.hidden, p.inFonts = true, true
	case "colortbl", "stylesheet", "info", "pict", "objdata", "fldinst", "nonshppict", "shprslt", "sp",
		"nonesttables", "listtable", "listoverridetable", "revtbl", "filetbl", "xe", "tc", "annotation", "atnid", "bkmkstart", "bkmkend":
		p.hidden = true
	case "shpinst", "do": // optional, but they hold a text box's text
	default:
		p.hidden = p.hidden || optional
	}
}

// unicode adds a UTF-16 code unit, and passes over what stands in for it.
func (p *rtfReader) unicode(unit rune) {
	p.skip = 0
	switch {
	case 0xD800 <= unit && unit < 0xDC00:
		p.surrogate = unit
	case utf16.IsSurrogate(unit):
		p.addString(string(utf16.DecodeRune(p.surrogate, unit)))
	default:
		p.addString(string(unit))
	}
	p.skip = p.fallback
}

// charsetPage returns the code page of an \fcharset, or 0 for the document's.
func charsetPage(fcharset int) int {
	for _, c := range [...]struct{ charset, page int }{
		{0, 1252}, {77, 10000}, {78, 10001}, {79, 10003}, {80, 10008}, {81, 10002}, {83, 10005}, {84, 10004}, {85, 10006},
		{86, 10081}, {87, 10021}, {88, 10029}, {89, 10007},
		{128, 932}, {129, 949}, {130, 1361}, {134, 936}, {136, 950}, {161, 1253}, {162, 1254}, {163, 1258},
		{177, 1255}, {178, 1256}, {186, 1257}, {204, 1251}, {222, 874}, {238, 1250}, {254, 437}, {255, 850},
	} {
		if c.charset == fcharset {
			return c.page
		}
	}
	return 0
}
