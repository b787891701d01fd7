package calibrate

import (
	"context"
	"math/bits"
	"slices"

	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train/problem"
)

// A Row is one document's scores: those of all classes in order, or a digest of them.
type Row struct {
	Scores []float64
	// classes are those of a digest's scores. Its first so many are sure to be
	// there, and each of the others is a sample that stands for stride classes.
	classes      []int32
	sure, stride int
}

// Rows returns a row for each of the documents of t, given a function that writes its
// machines' scores. Those of many classes are digests, unless all scores are wanted.
func Rows(ctx context.Context, documents int, t problem.Targets, all bool, threads int, score func(doc int, scores []float64) error) ([]Row, error) {
	rows, rooms := make([]Row, documents), make([][]float64, max(1, threads))
	return rows, parallel.For(ctx, threads, len(rows), func(worker, doc int) error {
		scores := rooms[worker]
		if scores == nil {
			scores = make([]float64, t.Classes)
		}
		if err := score(doc, scores[:t.Machines()]); err != nil {
			return err
		}
		model.ClassScores(scores, t.Machines())
		rows[doc] = Row{Scores: scores}
		if t.Many() && !all {
			rows[doc], rooms[worker] = digest(scores, t.Of[doc], doc), scores
		}
		return nil
	})
}

// A digest has digestBest of the best classes, and about digestSample of the rest.
const digestBest, digestSample = 24, 24

// digest returns what calibration needs of very many scores: those of the true
// classes, the best ones, and an even sample of the rest, which counts for all of
// them. Which are sampled depends on the document's number.
func digest(scores []float64, truth []int32, doc int) Row {
	sure := append(model.Top(scores, digestBest+len(truth)), truth...)
	slices.Sort(sure)
	sure = slices.Compact(sure)
	r := Row{sure: len(sure), stride: (len(scores) + digestSample - 1) / digestSample}
	r.classes = append(make([]int32, 0, len(sure)+digestSample), sure...)
	// Multiples of the golden ratio spread the first samples evenly.
	first, _ := bits.Mul64(uint64(doc)*0x9e3779b97f4a7c15, uint64(r.stride))
	for c := int(first); c < len(scores); c += r.stride {
		if _, found := slices.BinarySearch(sure, int32(c)); !found {
			r.classes = append(r.classes, int32(c))
		}
	}
	r.Scores = make([]float64, len(r.classes))
	for j, c := range r.classes {
		r.Scores[j] = scores[c]
	}
	return r
}

// Class returns the class of the score in place j.
func (r *Row) Class(j int) int32 {
	if r.classes == nil {
		return int32(j)
	}
	return r.classes[j]
}

// Place returns where the score of a true class is.
func (r *Row) Place(class int32) int {
	if r.classes == nil {
		return int(class)
	}
	return slices.Index(r.classes, class)
}

// count returns the number of classes for which the score in place j stands.
func (r *Row) count(j int) float64 {
	if r.classes == nil || j < r.sure {
		return 1
	}
	return float64(r.stride)
}

// Probabilities returns the probability for each score, in room, which has a place for each class.
func (r *Row) Probabilities(c model.Calibration, room []float64) []float64 {
	p := room[:len(r.Scores)]
	if c.Curves == nil {
		shifted := r.shifted(c.Offsets, p)
		shifted.softmax(c, p)
		return p
	}
	for j, score := range r.Scores {
		p[j] = c.Curves[r.Class(j)].Probability(score)
	}
	return p
}

// shifted returns the row plus each class's offset. If there are any, its scores are in room.
func (r *Row) shifted(offsets, room []float64) Row {
	if offsets == nil {
		return *r
	}
	for j, score := range r.Scores {
		room[j] = score + offsets[r.Class(j)]
	}
	return Row{room, r.classes, r.sure, r.stride}
}

// softmax is [model.Calibration.Softmax], with each sample counted in full.
func (r *Row) softmax(c model.Calibration, p []float64) (beta, level float64) {
	beta, level = c.Softmax(r.Scores, p)
	if r.classes != nil {
		sum := 0.0
		for j := range p {
			sum += float64(r.count(j) * p[j])
		}
		for j := range p {
			p[j] /= sum
		}
	}
	return beta, level
}

// chosen returns the classes of the answer in ascending order, given the row's probabilities.
func (r *Row) chosen(c model.Calibration, p []float64) []int32 {
	if all := c.Curves; all != nil && r.classes != nil {
		c.Curves = make([]model.Curve, len(r.classes))
		for j, class := range r.classes {
			c.Curves[j] = all[class]
		}
	}
	chosen := []int32{}
	for _, j := range c.Chosen(p) {
		chosen = append(chosen, r.Class(int(j)))
	}
	slices.Sort(chosen)
	return chosen
}
