package tokenizer

import (
	"errors"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// A vocabulary numbers the pieces of words.
type vocabulary struct {
	ids     map[string]int32
	scores  []float64 // by id; only Unigram has them
	longest int       // in bytes
	bounds  [2]int32  // no id lies outside them
}

// UnmarshalJSONFrom reads {"piece": id, …} or [["piece", score], …]. There may be
// a quarter of a million, and every run of a command reads them, so it uses no
// reflection and makes one string of all pieces.
func (v *vocabulary) UnmarshalJSONFrom(d *jsontext.Decoder) (err error) {
	next := func(want jsontext.Kind) (value []byte) {
		if err == nil && d.PeekKind() != want {
			err = errors.New("the vocabulary has an unknown form")
		} else if err == nil && (want == '"' || want == '0') {
			value, err = d.ReadValue()
		} else if err == nil {
			_, err = d.ReadToken()
		}
		return value
	}
	type entry struct{ end, id int32 }
	var (
		text    []byte
		entries []entry
	)
	readPiece := func() {
		if quoted := next('"'); err == nil {
			text, err = jsontext.AppendUnquote(text, quoted)
		}
	}
	if d.PeekKind() == '{' {
		for next('{'); err == nil && d.PeekKind() != '}'; {
			readPiece()
			entries = append(entries, entry{int32(len(text)), int32(number(next('0')))})
		}
		next('}')
	} else {
		for next('['); err == nil && d.PeekKind() != ']'; next(']') {
			next('[')
			readPiece()
			entries = append(entries, entry{int32(len(text)), int32(len(entries))})
			v.scores = append(v.scores, number(next('0')))
		}
		next(']')
	}
	v.ids = make(map[string]int32, len(entries))
	all, start := string(text), int32(0)
	for _, e := range entries {
		v.ids[all[start:e.end]] = e.id
		v.longest, v.bounds = max(v.longest, int(e.end-start)), [2]int32{min(v.bounds[0], e.id), max(v.bounds[1], e.id)}
		start = e.end
	}
	return err
}

// number reads a valid JSON number. One that is out of range is infinite.
func number(text []byte) float64 {
	x, _ := strconv.ParseFloat(string(text), 64)
	return x
}
