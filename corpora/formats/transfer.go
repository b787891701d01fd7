package formats

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"io"
	"strings"
)

// transferDecoder undoes a Content-Transfer-Encoding. The standard library's
// decoders stop at a stray byte or a long line, and real mail has both.
func transferDecoder(name string, r io.Reader) io.Reader {
	switch firstToken(name) {
	case "base64":
		return decodeLines(r, new(base64Lines).decode)
	case "quoted-printable":
		return quotedPrintable{bufio.NewReader(r)}
	case "x-uuencode", "uuencode", "x-uue":
		return decodeLines(r, uudecode)
	}
	return r
}

// decodeLines reads r through decode, which appends to out.
func decodeLines(r io.Reader, decode func(out, line []byte) []byte) io.Reader {
	var decoded []byte
	l := &lineReader{r: bufio.NewReader(r)}
	l.fill = func() {
		l.readLine()
		decoded = decode(decoded[:0], l.line)
		l.line = decoded
	}
	return l
}

const base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

// base64Lines drops every byte outside the alphabet, as RFC 2045 asks. After
// padding may come more lines that were encoded apart, or a mailing list's footer.
type base64Lines struct {
	bits, count   uint32 // not yet written
	padded, ended bool
}

func (b *base64Lines) decode(out, line []byte) []byte {
	line = bytes.TrimSpace(line)
	if b.padded && len(bytes.Trim(line, "=")) > 0 {
		b.padded, b.ended = false, b.ended || len(line)%4 != 0 || len(bytes.TrimLeft(line, base64Digits+"=")) > 0
	}
	if b.ended {
		return out
	}
	if b.count == 0 {
		if whole, err := base64.StdEncoding.AppendDecode(out, line); err == nil {
			b.padded = b.padded || bytes.HasSuffix(line, []byte("="))
			return whole
		}
	}
	for _, c := range line {
		if digit := strings.IndexByte(base64Digits, c); digit >= 0 {
			b.bits, b.count, b.padded = b.bits<<6|uint32(digit), b.count+6, false
		} else if c == '=' {
			b.count, b.padded = 0, true
		}
		if b.count >= 8 {
			b.count -= 8
			out = append(out, byte(b.bits>>b.count))
		}
	}
	return out
}

// uudecode reads a line of POSIX's uuencode: a length, then six bits a character.
func uudecode(out, line []byte) []byte {
	line = bytes.TrimRight(line, "\r\n")
	if len(line) == 0 || line[0] > '`' { // "begin" and "end"
		return out
	}
	sixBits := func(i int) byte {
		if i >= len(line) { // Spaces at the end get lost.
			return 0
		}
		return (line[i] - ' ') & 63
	}
	for i := range int(sixBits(0)) {
		at, shift := 1+i/3*4+i%3, 2*(i%3)
		out = append(out, sixBits(at)<<(2+shift)|sixBits(at+1)>>(4-shift))
	}
	return out
}

// quotedPrintable leaves an equals sign that starts no escape as it is.
type quotedPrintable struct{ r *bufio.Reader }

func (q quotedPrintable) Read(p []byte) (n int, err error) {
	for n < len(p) {
		if p[n], err = q.r.ReadByte(); err != nil {
			return n, err
		}
		if p[n] == '=' {
			ahead, _ := q.r.Peek(16)
			if rest := bytes.TrimLeft(ahead, " \t\r"); len(ahead) == 0 || starts(rest, "\n") {
				_, _ = q.r.Discard(len(ahead) - len(rest) + min(len(rest), 1))
				continue
			}
			var decoded [1]byte
			if got, _ := hex.Decode(decoded[:], ahead[:min(len(ahead), 2)]); got == 1 {
				p[n] = decoded[0]
				_, _ = q.r.Discard(2)
			}
		}
		n++
	}
	return n, nil
}
