package weights

import (
	"context"
	"fmt"
	"iter"
	"math"

	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/base/perfecthash"
)

// Compression says what a model may give up to be small.
type Compression struct {
	// Lossy keeps 8 bits of each weight, and drops those that hardly move a score.
	Lossy bool
	// MaxSize, if not 0, drops more until the model's bytes fit. It needs Lossy.
	MaxSize int64
}

// negligible returns the importance below which a lossy model drops a weight.
// Importance is the sum, over the training documents, of the squares of what
// the weight adds to their scores; the margin is 1.
//
// With few training documents, a new one's scores are far inside the margin and
// made of many tiny parts, so far less can be spared. Such a model is small anyway.
func negligible(documents int) float64 {
	share := min(1, float64(documents)/10_000)
	return 1e-5 * share * share
}

// LeastWeight returns the size below which a lossy model drops the weights of a
// feature in df of the documents, given its leaf's reach.
func LeastWeight(df uint32, documents int, reach float64) float32 {
	return float32(math.Sqrt(negligible(documents) / (float64(df) * reach)))
}

func importance(weight float32, df uint32, reach float64) float32 {
	return weight * weight * (float32(df) * float32(reach))
}

// A level is an importance on a scale of 16 steps to each doubling.
type level uint16

const levels = 1 << 12

func levelOf(importance float32) level { return level(math.Float32bits(importance) >> 19 % levels) }

// lengthLevel returns the level that a feature has without its weights. One in
// fewer than four documents is much like an unseen one, and may be negligible.
func (f *Feature) lengthLevel() level {
	if !f.ForLength {
		return 0
	}
	return levelOf(float32(negligible(math.MaxInt)) * float32(f.DF) / 4)
}

// KeptForLength reports whether a lossy model keeps a feature that is marked ForLength,
// is in df of the documents and has no weights.
func KeptForLength(df uint32, documents int) bool {
	return (&Feature{DF: df, ForLength: true}).lengthLevel() >= levelOf(float32(negligible(documents)))
}

// above drops the feature's entries below a level, in place, and returns the rest.
func (f *Feature) above(cut level, reach float64) []Entry {
	kept := 0
	for _, e := range f.Entries {
		f.Entries[kept] = e
		if levelOf(importance(e.Weight, f.DF, reach)) >= cut {
			kept++
		}
	}
	return f.Entries[:kept]
}

// A survey says what a table or a piece would hold at each level of pruning.
type survey struct {
	square, weight float32 // the greatest
	bins           [levels]struct {
		// Features count at the level of their most important weight, and bytes
		// of rows where they first become needed.
		features, bytes int
		// What the features are expected to add to new documents: how many
		// entries, and how much squared length.
		occurrences, length float64
	}
}

func (s *survey) take(features iter.Seq[*Feature], reach float64, minDF, machines int) {
	size := entrySize(machines)
	var largest uint32
	for f := range features {
		top := f.lengthLevel()
		for _, e := range f.Entries {
			at := levelOf(importance(e.Weight, f.DF, reach))
			top, largest = max(top, at), max(largest, math.Float32bits(e.Weight)&^(1<<31))
			if machines > 1 && !f.Repeats {
				s.bins[at].bytes += size
			}
		}
		bin := &s.bins[top]
		bin.features++
		if machines > 1 && !f.Repeats {
			bin.bytes += 3
		}
		// As in leave-one-out: a document finds the features that enough others hold.
		if int(f.DF) > max(1, minDF) {
			bin.occurrences += float64(f.DF)
			bin.length += float64(float64(f.DF) * float64(f.Square))
		}
		if f.Square > s.square {
			s.square = f.Square
		}
	}
	s.weight = math.Float32frombits(largest)
}

// add adds another piece's survey.
func (s *survey) add(other *survey) {
	s.square, s.weight = max(s.square, other.square), max(s.weight, other.weight)
	for at, theirs := range &other.bins {
		bin := &s.bins[at]
		bin.features, bin.bytes = bin.features+theirs.features, bin.bytes+theirs.bytes
		bin.occurrences, bin.length = bin.occurrences+theirs.occurrences, bin.length+theirs.length
	}
}

// kept returns the features, and at least the bytes of rows, that a cut leaves.
func (s *survey) kept(cut level) (features, bytes int) {
	for _, bin := range s.bins[cut:] {
		features, bytes = features+bin.features, bytes+bin.bytes
	}
	return features, bytes
}

// inflation returns a packer's inflation, given the s² of an unseen n-gram.
func (s *survey) inflation(cut level, unseen float64) float32 {
	var kept, all, lost float64
	for at, bin := range &s.bins {
		all += bin.length
		if level(at) >= cut {
			kept += bin.length
		} else {
			lost += bin.occurrences
		}
	}
	if kept == 0 {
		return 1
	}
	// A dropped n-gram still adds an unseen one's share to the length.
	return float32(max(0.5, (all-float64(lost*unseen))/kept))
}

// prepare surveys the pieces of a lossy model, and sets the tables' units and
// what the packers keep.
func (c Compression) prepare(ctx context.Context, m *Model, l Learned, packers []packer, threads int) error {
	pieces, tables := make([]*survey, len(packers)), make([]survey, len(m.tables))
	err := parallel.For(ctx, threads, len(packers), func(_, i int) error {
		p := &packers[i]
		pieces[i] = new(survey)
		pieces[i].take(p.features, p.reach, p.of.Weighting.MinDF, p.machines)
		return nil
	})
	if err != nil {
		return err
	}
	for i, piece := range l.Pieces {
		tables[piece.Table].add(pieces[i])
	}
	cut, err := c.cut(m, tables, l.Documents)
	if err != nil {
		return err
	}
	inflations := make([]float32, len(tables))
	for i := range tables {
		s, t := &tables[i], &m.tables[i]
		inflations[i] = s.inflation(cut, l.Unseen[t.Leaf])
		t.squareUnit, t.weightUnit = max(float64(s.square*inflations[i]), 1e-30), max(float64(s.weight)/127*1.0001, 1e-30)
	}
	for i, piece := range l.Pieces {
		p := &packers[i]
		p.cut, p.inflation = cut, inflations[piece.Table]
		p.expected, p.size = pieces[i].kept(cut)
	}
	return nil
}

// A TooSmallError says that no model fits in the size that was asked for.
type TooSmallError struct {
	// Least is the size of the smallest model with any weight.
	Least int64
}

func (e *TooSmallError) Error() string { return fmt.Sprintf("the weights need %d bytes", e.Least) }

// cut returns the level below which weights are dropped.
func (c Compression) cut(m *Model, surveys []survey, documents int) (level, error) {
	least := levelOf(float32(negligible(documents)))
	if c.MaxSize == 0 {
		return least, nil
	}
	features, bytes := make([]int, len(surveys)), 0
	for at, some := level(levels-1), false; at >= max(1, least); at-- {
		size, total := encodedSize(m.form, len(m.bias)), 0
		for i := range surveys {
			features[i], bytes = features[i]+surveys[i].bins[at].features, bytes+surveys[i].bins[at].bytes
			pilots, slots := perfecthash.Size(features[i])
			size, total = size+2*pilots+8*slots+2*padding, total+features[i]
		}
		size += bytes
		if int64(size) > c.MaxSize && total > 0 {
			if !some {
				return 0, &TooSmallError{int64(size)}
			}
			return at + 1, nil
		}
		some = total > 0
	}
	return least, nil
}
