package journal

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
	"unicode/utf8"
)

// magic starts the first line of a journal, and its version ends it.
const magic = "doccls-journal "

// Name returns that of the file of an archive's journal. They are numbered from 1.
func Name(number int) string { return fmt.Sprintf("%06d.journal", number) }

// Number undoes Name, and is 0 for any other file.
func Number(name string) int {
	if n, _ := strconv.Atoi(strings.TrimSuffix(name, ".journal")); n > 0 && name == Name(n) {
		return n
	}
	return 0
}

// A Journal is the plan of one sort, and what is known to have come of it.
type Journal struct {
	Copy bool
	// Labelled says that a person chose the folders, and no model.
	Labelled bool
	// Inbox is relative to the target where it can be, so that both can move.
	Inbox string
	// Created counts the target and the folders above it that the sort made.
	Created int
	// Review is the folder for unsure files, named as the inbox is, or "".
	// ReviewCreated counts the folders that were missing for it.
	Review        string
	ReviewCreated int
	// Folders are the class folders that were missing, each after those above it.
	Folders []string
	Entries []Entry
	// Undoing says that an undo has begun.
	Undoing bool
}

// An Entry is one file, by its slash-separated paths in the inbox and target.
type Entry struct {
	Fingerprint
	From, To string
	// Unsure says that To is a name in the folder for review.
	Unsure bool
	State  State
}

// A State is also the word of the line that records it.
type State string

// The states.
const (
	Pending State = ""      // it may be in either place, or in both
	Filed   State = "filed" // it reached its class folder
	Settled State = "done"  // nothing more is to be done with it
)

// Unfinished reports whether the sort was stopped before its end.
func (j *Journal) Unfinished() bool {
	return !j.Undoing && slices.ContainsFunc(j.Entries, func(e Entry) bool { return e.State == Pending })
}

// version returns the first version that can hold the plan, so that as many
// releases as possible can resume and undo it.
func (j *Journal) version() string {
	if j.Labelled {
		return "3"
	}
	nested := func(folder string) bool { return strings.Contains(folder, "/") }
	if j.Review != "" || slices.ContainsFunc(j.Folders, nested) ||
		slices.ContainsFunc(j.Entries, func(e Entry) bool { return nested(path.Dir(e.To)) }) {
		return "2"
	}
	return "1"
}

// AppendLine adds a record behind its checksum.
func AppendLine(b []byte, words ...string) []byte {
	for i, word := range words {
		words[i] = PercentEncode(word, func(_ int, r rune) bool { return r == ' ' || r == '%' || unicode.IsControl(r) })
	}
	record := strings.Join(words, " ")
	return fmt.Appendf(b, "%08x %s\n", crc32.ChecksumIEEE([]byte(record)), record)
}

// EncodePlan returns the lines that are written before anything moves.
func (j *Journal) EncodePlan() []byte {
	verb := "move"
	if j.Copy {
		verb = "copy"
	}
	b := AppendLine([]byte(magic+j.version()+"\n"), verb, j.Inbox, strconv.Itoa(j.Created))
	if j.Labelled {
		b = AppendLine(b, "labelled")
	}
	if j.Review != "" {
		b = AppendLine(b, "review", j.Review, strconv.Itoa(j.ReviewCreated))
	}
	for _, folder := range j.Folders {
		b = AppendLine(b, "folder", folder)
	}
	for _, e := range j.Entries {
		kind := "file"
		if e.Unsure {
			kind = "unsure"
		}
		b = AppendLine(b, kind, hex.EncodeToString(e.Digest[:]), fmt.Sprint(e.Size), fmt.Sprint(e.Modified), e.From, e.To)
	}
	return AppendLine(b, "begin", strconv.Itoa(len(j.Entries)))
}

// Parse also returns the length of the whole lines in b. A crash can
// leave a part of one after them.
func Parse(b []byte) (j *Journal, length int, err error) {
	b = b[:bytes.LastIndexByte(b, '\n')+1]
	first, rest, _ := strings.Cut(string(b), "\n")
	version, ok := strings.CutPrefix(first, magic)
	if !ok {
		return nil, 0, errors.New("not a doccls journal")
	} else if version != "1" && version != "2" && version != "3" {
		return nil, 0, fmt.Errorf("the journal has version %q, and this doccls reads versions 1 to 3; use a newer one", version)
	}
	j = new(Journal)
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
			begun, ok = true, len(words) == 2 && words[1] == strconv.Itoa(len(j.Entries)) && j.version() <= version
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

func (j *Journal) readHead(words []string) bool {
	if len(words) != 3 || words[0] != "move" && words[0] != "copy" {
		return false
	}
	created, err := strconv.ParseUint(words[2], 10, 16)
	j.Copy, j.Inbox, j.Created = words[0] == "copy", words[1], int(created)
	return err == nil
}

func (j *Journal) readPlan(words []string) bool {
	switch {
	case words[0] == "labelled" && len(words) == 1:
		j.Labelled = true
		return true
	case words[0] == "folder" && len(words) == 2:
		j.Folders = append(j.Folders, words[1])
		return IsBelow(words[1])
	case words[0] == "review" && len(words) == 3 && j.Review == "":
		created, err := strconv.ParseUint(words[2], 10, 16)
		j.Review, j.ReviewCreated = words[1], int(created)
		return err == nil
	case (words[0] == "file" || words[0] == "unsure" && j.Review != "") && len(words) == 6:
		return j.readEntry(words)
	}
	return false
}

func (j *Journal) readEntry(words []string) bool {
	sum, badSum := hex.DecodeString(words[1])
	size, badSize := strconv.ParseInt(words[2], 10, 64)
	modified, badTime := strconv.ParseInt(words[3], 10, 64)
	if errors.Join(badSum, badSize, badTime) != nil || len(sum) != len(Digest{}) {
		return false
	}
	e := Entry{Fingerprint{Digest(sum), Stamp{size, modified}}, words[4], words[5], words[0] == "unsure", Pending}
	j.Entries = append(j.Entries, e)
	return IsBelow(e.From) && IsBelow(e.To) && strings.Contains(e.To, "/") != e.Unsure
}

// IsBelow reports whether a path stays inside the folder that it is relative to.
func IsBelow(name string) bool {
	return name != "." && name == path.Clean(name) && filepath.IsLocal(filepath.FromSlash(name))
}

func (j *Journal) readEvent(words []string) bool {
	if words[0] == "undo" {
		j.Undoing = true
		return len(words) == 1
	}
	s := State(words[0])
	if len(words) != 2 || s != Filed && s != Settled {
		return false
	}
	n, err := strconv.Atoi(words[1])
	if err != nil || n < 1 || n > len(j.Entries) {
		return false
	}
	j.Entries[n-1].State = s
	return true
}

// PercentEncode writes %XX for the bytes that are not UTF-8, and for those of
// each character that escaped picks.
func PercentEncode(s string, escaped func(at int, r rune) bool) string {
	var out []byte
	for at := 0; at < len(s); {
		r, size := utf8.DecodeRuneInString(s[at:])
		encode := escaped(at, r) || r == utf8.RuneError && size == 1
		for end := at + size; at < end; at++ {
			if encode {
				out = fmt.Appendf(out, "%%%02X", s[at])
			} else {
				out = append(out, s[at])
			}
		}
	}
	return string(out)
}
