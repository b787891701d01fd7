package table

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/doccls/doccls/corpora/internal/source"
	"github.com/doccls/doccls/internal/base/jsonscan"
)

// A Layout is a way of writing a table as text.
type Layout int

// Prose is the layout of a text that is no table.
const (
	Prose Layout = iota
	delimited
	jsonRows
	libsvmRows
	fastTextRows
	fastaRecords // this and the rest hold sequences
	fastqRecords
	otherSequences
)

var layouts = [...]struct {
	extensions []string
	read       func(*table) error
}{
	delimited:      {[]string{".csv", ".tsv", ".tab"}, readCSV},
	jsonRows:       {[]string{".jsonl", ".ndjson"}, readJSON},
	libsvmRows:     {[]string{".libsvm", ".svm", ".svmlight"}, readLIBSVM},
	fastTextRows:   {[]string{".ft", ".fasttext"}, readFastText},
	fastaRecords:   {[]string{".fa", ".fasta", ".fas", ".fsa", ".fna", ".faa", ".ffn", ".frn", ".mfa"}, readFASTA},
	fastqRecords:   {[]string{".fq", ".fastq"}, readFASTQ},
	otherSequences: {[]string{".gb", ".gbk", ".gbff", ".genbank", ".embl", ".sam", ".aln", ".clustal", ".sto", ".stockholm", ".phylip"}, refuseSequences},
}

// LayoutByName returns the layout that a file's name states, or else Prose.
func LayoutByName(name string) Layout {
	extension := source.Extension(name)
	for l := range layouts {
		if slices.Contains(layouts[l].extensions, extension) {
			return Layout(l)
		}
	}
	return Prose
}

// MayBeShard says whether a file's name is one that a table in a folder has.
func MayBeShard(name string) bool {
	switch source.Extension(name) {
	case ".json", ".parquet", ".xlsx", ".xlsm", ".part": // Dask names its shards so, whatever their format.
		return true
	case "":
		return strings.HasPrefix(path.Base(name), "part-")
	}
	return LayoutByName(name) != Prose
}

// IsRecords says whether a file's name is one that only a set of documents has, wherever it lies.
func IsRecords(name string) bool { return LayoutByName(name) >= fastaRecords }

// IsDataSet says whether a file's name is one that programs give their tables, and people not their documents.
func IsDataSet(name string) bool {
	return LayoutByName(name) == jsonRows || source.Extension(name) == ".parquet" || MayBeShard(name) && strings.HasPrefix(path.Base(name), "part-")
}

// Layout tells that of a text file, by its name or else its first lines. A file
// to be classified needs better evidence than labelled data does, which can only
// be a table.
func (r *Reader) Layout(f *source.File) Layout {
	if l := LayoutByName(f.Name); l != Prose {
		return l
	}
	w, extension := r.want, source.Extension(f.Name)
	prose := w.unlabelled && len(w.given.Text) == 0 && extension == ".txt"
	if head := f.PeekLine(source.HeadSize); !prose && (source.StartsObject(head) || startsArray(head)) ||
		extension == ".json" && newJSONTable(r.newTable(f, nil)).frame() != nil { // written with an indent
		return jsonRows
	}
	lines := firstLines(f.PeekLine(r.opts.MaxText), f.Ended())
	if len(lines) == 0 {
		if f.Failure() == nil && (!w.unlabelled || MayBeShard(f.Name)) {
			return fastTextRows // Any layout would find that it has no rows.
		}
		return Prose
	}
	if l := unheadedLayout(lines, w.unlabelled); l != Prose || prose {
		return l
	}
	if len(lines) > 1 && isFence(string(lines[0])) {
		lines = lines[1:]
	}
	// Standard input has no name to say that it is a table of one column.
	nameless := extension == "" && f.IsPiped() || MayBeShard(f.Name)
	if nameless && len(lines) > 1 && w.text.includes(string(bytes.Trim(lines[0], `"`))) {
		return delimited
	}
	if w.unlabelled {
		lines = lines[:1]
	}
	named := len(w.given.Text) > 0 && extension != ".txt" || len(w.given.Labels)+len(w.given.Target) > 0 && !w.unlabelled
	switch {
	case slices.ContainsFunc(lines, w.looksLikeHeader), named && extension != ".json":
		return delimited
	case named:
		return jsonRows // which names the line that is not JSON
	}
	return Prose
}

// unheadedLayout knows those that have no named columns.
func unheadedLayout(lines [][]byte, unlabelled bool) Layout {
	labelled, numeric, comments := 0, 0, 0
	for _, line := range lines {
		if hasFastTextLabel(line) {
			labelled++
		} else if line[0] == '#' {
			comments++
		} else if d, err := parseLIBSVM(line, new(labelCache)); err == nil && (len(d.Vector) > 0 || numeric > 0) {
			numeric++
		}
	}
	switch {
	case looksLikeFASTA(lines):
		return fastaRecords
	case looksLikeFASTQ(lines):
		return fastqRecords
	case labelled > 0 && (!unlabelled || 2*labelled > len(lines)):
		return fastTextRows
	case numeric > 0 && (!unlabelled && 2*numeric >= len(lines)-comments || numeric+comments == len(lines)):
		return libsvmRows
	}
	return Prose
}

// firstLines returns some whole lines that are not blank, or else a part of the first.
func firstLines(data []byte, atEnd bool) (lines [][]byte) {
	for len(data) > 0 && len(lines) < maxTitleRows {
		end := bytes.IndexAny(data, "\r\n")
		if end < 0 {
			if !atEnd && len(lines) > 0 {
				break
			}
			end = len(data)
		}
		if line := bytes.TrimSpace(data[:end]); len(line) > 0 {
			lines = append(lines, line)
		}
		data = data[min(end+1, len(data)):]
	}
	return lines
}

// looksLikeHeader says whether a line names the text column among others.
func (w *wanted) looksLikeHeader(line []byte) bool {
	if len(line) > 16*source.HeadSize {
		return false
	}
	for _, comma := range []byte(delimiters) {
		cells := bytes.Split(line, []byte{comma})
		if len(cells) > 1 && slices.ContainsFunc(cells, func(cell []byte) bool {
			// In prose a space follows a comma: "call, text, or write".
			return w.text.includes(string(bytes.Trim(cell, `" `))) && (!w.unlabelled || !bytes.Contains(line, []byte{comma, ' '}))
		}) {
			return true
		}
	}
	return false
}

// startsArray says whether data starts like a JSON array of objects.
func startsArray(data []byte) bool {
	rest, ok := bytes.CutPrefix(bytes.TrimLeft(data, jsonscan.Space), []byte("["))
	return ok && source.HasPrefix(bytes.TrimLeft(rest, jsonscan.Space), "{")
}
