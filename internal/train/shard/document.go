package shard

import (
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/doccls/doccls/internal/base/wire"
	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/feature/grams"
	"github.com/doccls/doccls/internal/kernel/copies"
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
func putDocument(w *wire.Writer, doc *document.Document) {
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
	w.Int(len(document.Embeddings(doc)))
	for _, e := range document.Embeddings(doc) {
		w.Text(e.Encoder)
		if w.Bool(e.Text == doc.Text); e.Text != doc.Text {
			w.Text(e.Text)
		}
		wire.Put(w, e.Vector)
	}
}

func getDocument(r *wire.Reader) document.Document {
	doc := document.Document{Text: r.Text()}
	for range r.Count() {
		doc.Labels = append(doc.Labels, r.Text())
	}
	for range r.Count() {
		f := document.Field{Name: r.Text(), Text: doc.Text}
		if !r.Bool() {
			f.Text = r.Text()
		}
		doc.Fields = append(doc.Fields, f)
	}
	for range r.Count() {
		doc.Vector = append(doc.Vector, document.Component{Index: int(r.Uint()), Value: math.Float64frombits(r.Uint())})
	}
	for range r.Count() {
		e := document.Embedding{Encoder: r.Text(), Text: doc.Text}
		if !r.Bool() {
			e.Text = r.Text()
		}
		e.Vector = slices.Clone(wire.Get[float32](r))
		document.AddEmbedding(&doc, e)
	}
	return doc
}

// eachDocument visits the documents in the pieces.
func eachDocument(in pieces, visit func(doc *document.Document) error) error {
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

func (w *documentWriter) add(doc *document.Document) error {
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

// isHeld picks about the task's share of all documents by their group or else their
// content, so that copies fall on one side wherever they are stored.
func (t *task) isHeld(doc *document.Document) bool {
	if key, _ := doc.Field(t.Group); t.Group != "" && strings.TrimSpace(key) != "" {
		doc = &document.Document{Text: key}
	}
	return float64(grams.Mix(grams.Mix(t.Seed+1)^copies.Fingerprint(doc))>>11) < t.Share*(1<<53)
}
