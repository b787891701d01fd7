package shard

import (
	"hash/crc32"
	"iter"
	"math"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/wire"
	"github.com/doccls/doccls/internal/feature/grams"
)

// A piece is a byte string with the key that says where it goes. Its bytes are
// valid until the next piece is read or made.
type piece struct {
	key   int
	bytes []byte
}

type (
	pieces  = iter.Seq2[piece, error]
	emitter = func(piece) error
)

// documentPiece is about the most bytes of documents in one piece.
const documentPiece = 1 << 20

// putDocument appends what training needs of a document.
func putDocument(w *wire.Writer, doc *corpora.Document) {
	w.Text(doc.Text)
	w.Int(len(doc.Labels))
	for _, label := range doc.Labels {
		w.Text(label)
	}
	w.Int(len(doc.Fields))
	for _, f := range doc.Fields {
		w.Text(f.Name)
		// A table lists its text among the fields too.
		if w.Bool(f.Text == doc.Text); f.Text != doc.Text {
			w.Text(f.Text)
		}
	}
	w.Int(len(doc.Vector))
	for _, c := range doc.Vector {
		w.Uint(uint64(c.Index))
		w.Uint(math.Float64bits(c.Value))
	}
}

func getDocument(r *wire.Reader) corpora.Document {
	doc := corpora.Document{Text: r.Text()}
	for range r.Count() {
		doc.Labels = append(doc.Labels, r.Text())
	}
	for range r.Count() {
		f := corpora.Field{Name: r.Text(), Text: doc.Text}
		if !r.Bool() {
			f.Text = r.Text()
		}
		doc.Fields = append(doc.Fields, f)
	}
	for range r.Count() {
		doc.Vector = append(doc.Vector, corpora.Component{Index: int(r.Uint()), Value: math.Float64frombits(r.Uint())})
	}
	return doc
}

// eachDocument visits the documents in the pieces.
func eachDocument(in pieces, visit func(doc *corpora.Document) error) error {
	for p, err := range in {
		if err != nil {
			return err
		}
		for r := wire.NewReader(p.bytes); r.Len() > 0; {
			doc := getDocument(r)
			if r.Err() != nil {
				return r.Err()
			}
			if err := visit(&doc); err != nil {
				return err
			}
		}
	}
	return nil
}

// A documentWriter packs documents into pieces.
type documentWriter struct {
	wire.Writer
	size int
	emit func(b []byte) error
}

func (w *documentWriter) add(doc *corpora.Document) error {
	if putDocument(&w.Writer, doc); len(w.Bytes) < w.size {
		return nil
	}
	return w.flush()
}

func (w *documentWriter) flush() error {
	b := w.Bytes
	if w.Bytes = b[:0]; len(b) == 0 {
		return nil
	}
	return w.emit(b)
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// isHeld picks about a share of all documents by their content, so that exact
// copies fall on one side wherever they are stored.
func isHeld(doc *corpora.Document, share float64, seed uint64) bool {
	content := []byte(doc.Text)
	if len(content) == 0 {
		var w wire.Writer
		putDocument(&w, &corpora.Document{Fields: doc.Fields, Vector: doc.Vector})
		content = w.Bytes
	}
	return float64(grams.Mix(grams.Mix(seed+1)^uint64(crc32.Checksum(content, castagnoli)))>>11) < share*(1<<53)
}
