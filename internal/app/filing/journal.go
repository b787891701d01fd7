package filing

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// journalMagic starts the first line of a journal, and its version ends it.
// docs/filing.md describes the format, which later releases must go on reading.
const journalMagic = "doccls-journal "

// A journal is the plan of one sort, and what is known to have come of it.
type journal struct {
	copy bool
	// inbox is relative to the target where it can be, so that both can move.
	inbox string
	// created counts the target and the folders above it that the sort made.
	created int
	// review is the folder for unsure files, named as the inbox is, or "".
	// reviewCreated counts the folders that were missing for it.
	review        string
	reviewCreated int
	// folders are the class folders that were missing, each after those above it.
	folders []string
	entries []entry
	// undoing says that an undo has begun.
	undoing bool
}

// An entry is one file, by its slash-separated paths in the inbox and target.
type entry struct {
	fingerprint
	from, to string
	// unsure says that to is a name in the folder for review.
	unsure bool
	state  state
}

// A state is also the word of the line that records it.
type state string

const (
	pending state = ""      // it may be in either place, or in both
	filed   state = "filed" // it reached its class folder
	settled state = "done"  // nothing more is to be done with it
)

// unfinished reports whether the sort was stopped before its end.
func (j *journal) unfinished() bool {
	return !j.undoing && slices.ContainsFunc(j.entries, func(e entry) bool { return e.state == pending })
}

// version returns the first version that can hold the plan, so that as many
// releases as possible can resume and undo it.
func (j *journal) version() string {
	nested := func(folder string) bool { return strings.Contains(folder, "/") }
	if j.review != "" || slices.ContainsFunc(j.folders, nested) ||
		slices.ContainsFunc(j.entries, func(e entry) bool { return nested(path.Dir(e.to)) }) {
		return "2"
	}
	return "1"
}

// appendLine adds a record behind its checksum.
func appendLine(b []byte, words ...string) []byte {
	for i, word := range words {
		words[i] = percentEncode(word, func(_ int, r rune) bool { return r == ' ' || r == '%' || unicode.IsControl(r) })
	}
	record := strings.Join(words, " ")
	return fmt.Appendf(b, "%08x %s\n", crc32.ChecksumIEEE([]byte(record)), record)
}

// encodePlan returns the lines that are written before anything moves.
func (j *journal) encodePlan() []byte {
	verb := "move"
	if j.copy {
		verb = "copy"
	}
	b := appendLine([]byte(journalMagic+j.version()+"\n"), verb, j.inbox, strconv.Itoa(j.created))
	if j.review != "" {
		b = appendLine(b, "review", j.review, strconv.Itoa(j.reviewCreated))
	}
	for _, folder := range j.folders {
		b = appendLine(b, "folder", folder)
	}
	for _, e := range j.entries {
		kind := "file"
		if e.unsure {
			kind = "unsure"
		}
		b = appendLine(b, kind, hex.EncodeToString(e.digest[:]), fmt.Sprint(e.size), fmt.Sprint(e.modified), e.from, e.to)
	}
	return appendLine(b, "begin", strconv.Itoa(len(j.entries)))
}

// parseJournal also returns the length of the whole lines in b. A crash can
// leave a part of one after them.
func parseJournal(b []byte) (j *journal, length int, err error) {
	b = b[:bytes.LastIndexByte(b, '\n')+1]
	first, rest, _ := strings.Cut(string(b), "\n")
	version, ok := strings.CutPrefix(first, journalMagic)
	if !ok {
		return nil, 0, errors.New("not a doccls journal")
	} else if version != "1" && version != "2" {
		return nil, 0, fmt.Errorf("the journal has version %q, and this doccls reads versions 1 and 2; use a newer one", version)
	}
	j = new(journal)
	number, begun := 1, false
	for line := range strings.Lines(rest) {
		number++
		words, ok := splitLine(line)
		switch {
		case !ok:
		case begun:
			ok = j.readEvent(words)
		case number == 2:
			ok = j.readHead(words)
		case words[0] == "begin":
			begun, ok = true, len(words) == 2 && words[1] == strconv.Itoa(len(j.entries)) && j.version() <= version
		default:
			ok = j.readPlan(words)
		}
		if !ok {
			return nil, 0, fmt.Errorf("line %d of the journal is damaged", number)
		}
	}
	if !begun {
		return nil, 0, errors.New("the journal is cut short")
	}
	return j, len(b), nil
}

func splitLine(line string) (words []string, ok bool) {
	sum, record, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
	for word := range strings.SplitSeq(record, " ") {
		word, err := url.PathUnescape(word)
		if err != nil || word == "" {
			return nil, false
		}
		words = append(words, word)
	}
	return words, sum == fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(record)))
}

func (j *journal) readHead(words []string) bool {
	if len(words) != 3 || words[0] != "move" && words[0] != "copy" {
		return false
	}
	created, err := strconv.ParseUint(words[2], 10, 16)
	j.copy, j.inbox, j.created = words[0] == "copy", words[1], int(created)
	return err == nil
}

func (j *journal) readPlan(words []string) bool {
	switch {
	case words[0] == "folder" && len(words) == 2:
		j.folders = append(j.folders, words[1])
		return isBelow(words[1])
	case words[0] == "review" && len(words) == 3 && j.review == "":
		created, err := strconv.ParseUint(words[2], 10, 16)
		j.review, j.reviewCreated = words[1], int(created)
		return err == nil
	case (words[0] == "file" || words[0] == "unsure" && j.review != "") && len(words) == 6:
		return j.readEntry(words)
	}
	return false
}

func (j *journal) readEntry(words []string) bool {
	sum, badSum := hex.DecodeString(words[1])
	size, badSize := strconv.ParseInt(words[2], 10, 64)
	modified, badTime := strconv.ParseInt(words[3], 10, 64)
	if errors.Join(badSum, badSize, badTime) != nil || len(sum) != len(digest{}) {
		return false
	}
	e := entry{fingerprint{digest(sum), stamp{size, modified}}, words[4], words[5], words[0] == "unsure", pending}
	j.entries = append(j.entries, e)
	return isBelow(e.from) && isBelow(e.to) && strings.Contains(e.to, "/") != e.unsure
}

// isBelow reports whether a path stays inside the folder that it is relative to.
func isBelow(name string) bool {
	return name != "." && name == path.Clean(name) && filepath.IsLocal(filepath.FromSlash(name))
}

func (j *journal) readEvent(words []string) bool {
	if words[0] == "undo" {
		j.undoing = true
		return len(words) == 1
	}
	s := state(words[0])
	if len(words) != 2 || s != filed && s != settled {
		return false
	}
	n, err := strconv.Atoi(words[1])
	if err != nil || n < 1 || n > len(j.entries) {
		return false
	}
	j.entries[n-1].state = s
	return true
}
