package formats

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"
)

var errDeleted = errors.New("the message has been deleted")

// isDeleted reports whether a message is none of its mbox's. Mail programs only
// mark one that is deleted or moved away, until they compact the file, and IMAP
// servers keep their own data in one.
func (h header) isDeleted() bool {
	const mozillaExpunged, mozillaIMAPDeleted, evolutionDeleted = 0x8, 0x200000, 0x2
	has := func(hex string, bit uint64) bool {
		flags, err := strconv.ParseUint(hex, 16, 32)
		return err == nil && flags&bit != 0
	}
	_, evolution, _ := strings.Cut(h.get("X-Evolution"), "-")
	return has(h.get("X-Mozilla-Status"), mozillaExpunged) || has(h.get("X-Mozilla-Status2"), mozillaIMAPDeleted) ||
		has(evolution[:min(4, len(evolution))], evolutionDeleted) || strings.Trim(h.get("X-Status"), "AFT ") == "D" ||
		h.get("X-IMAP") != "" && strings.HasSuffix(h.get("Subject"), "FOLDER INTERNAL DATA")
}

// isEnvelope reports whether b starts with the line that opens a message in an
// mbox: "From ", and then a date with a time of day, or at most a sender.
func isEnvelope(b []byte) bool {
	if !starts(b, "From ") {
		return false
	}
	line, _, _ := bytes.Cut(b, []byte("\n"))
	sender := bytes.TrimSpace(line[len("From "):])
	if !bytes.ContainsAny(sender, " :") && (len(sender) <= 1 || bytes.ContainsAny(sender, "@-")) {
		return true
	}
	for i := 6; i+2 < len(line); i++ {
		if line[i] == ':' && isDigit(line[i-1]) && isDigit(line[i+1]) && isDigit(line[i+2]) {
			return true
		}
	}
	return false
}

// messages yields each message of an mbox, one at a time and in constant
// memory. A failure of r is met while reading the last of them.
func messages(r *bufio.Reader) iter.Seq[*bufio.Reader] {
	return func(yield func(*bufio.Reader) bool) {
		if mark, _ := r.Peek(len(utf8BOM)); starts(mark, utf8BOM) {
			_, _ = r.Discard(len(mark))
		}
		r, message := withLineFeeds(r), bufio.NewReader(nil)
		for {
			m := new(mboxMessage)
			m.r, m.fill = r, m.nextLine
			message.Reset(m)
			if !yield(message) {
				return
			}
			_, _ = io.Copy(io.Discard, m)
			if !m.followed {
				return
			}
		}
	}
}

// An mboxMessage reads up to the next envelope line, and undoes the quoting of
// lines that start with "From ".
type mboxMessage struct {
	lineReader
	afterEmpty bool // the last line was empty
	started    bool // the message's own envelope line has been passed
	followed   bool // another message comes next
}

func (m *mboxMessage) nextLine() {
	if !m.midLine && m.started && m.atEnvelope() {
		m.followed, m.err = true, io.EOF
		return
	}
	atStart := m.readLine()
	m.afterEmpty = atStart && len(bytes.TrimSpace(m.line)) == 0
	switch {
	case !m.started && starts(m.line, "From "):
		m.line, m.started = nil, true
	case atStart && starts(m.line, ">") && starts(bytes.TrimLeft(m.line, ">"), "From "):
		m.line = m.line[1:]
	}
}

// atEnvelope asks that a header follow, since not every writer quotes a body's
// "From " lines.
func (m *mboxMessage) atEnvelope() bool {
	if ahead, _ := m.r.Peek(5); !starts(ahead, "From ") {
		return false
	}
	ahead, _ := m.r.Peek(1024)
	_, next, _ := bytes.Cut(ahead, []byte("\n"))
	return isHeaderLine(next) && (isEnvelope(ahead) || m.afterEmpty && isMailField(next))
}

// isMailField reports whether b starts with a field that often opens a message.
func isMailField(b []byte) bool {
	return slices.ContainsFunc([]string{
		"from:", "to:", "date:", "subject:", "received:", "return-path:", "delivered-to:", "message-id:", "mime-", "content-", "x-",
	}, func(name string) bool { return startsFold(b, name) })
}
