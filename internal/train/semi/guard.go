package semi

import (
	"fmt"
	"math"
	"slices"

	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train/calibrate"
)

const (
	// These are standard errors. The first is the normal distribution's 95th percentile.
	significant, clearly = 1.645, 2
	// handful is the most documents in a mean class for which guesses get the
	// benefit of the doubt, and telling the share of the way from chance to
	// certainty that their answers must surely come.
	handful, telling = 8, 0.3
)

// A comparison counts the held-out answers of the plain model, and of the model
// that also learned from guesses.
type comparison struct {
	documents, classes int
	// right counts the second model's right answers. Of the documents that only
	// one gets right, it has won some and lost the others.
	right, won, lost int
	// commonest is the size of the largest class.
	commonest int
}

func compare(plain, taught calibrate.Answers) comparison {
	c := comparison{documents: len(taught.Rows), classes: taught.Targets.Classes}
	sizes := make([]int, c.classes)
	for i, truth := range taught.Targets.Of {
		isRight := func(a calibrate.Answers) bool {
			return a.Known[i] && a.Rows[i].Class(model.Best(a.Rows[i].Scores)) == truth[0]
		}
		before, after := isRight(plain), isRight(taught)
		switch {
		case before && after:
			c.right++
		case after:
			c.right, c.won = c.right+1, c.won+1
		case before:
			c.lost++
		}
		sizes[truth[0]]++
	}
	c.commonest = slices.Max(append(sizes, 0))
	return c
}

// check returns ErrUnused unless the guesses can be trusted.
//
// A significant gain, by the sign test, is enough. A handful of labels can
// seldom show one, though that is where guesses help most. There it is enough
// that they show no clear loss, and that the answers are far above chance.
func (c comparison) check() error {
	if c.documents == 0 {
		return fmt.Errorf("%w: to see whether they help, a class needs at least two labelled ones", ErrUnused)
	}
	gain := float64(c.won-c.lost) / math.Sqrt(float64(max(1, c.won+c.lost)))
	if gain >= significant || c.documents <= handful*c.classes && gain > -clearly && c.farAboveChance() {
		return nil
	}
	return fmt.Errorf("%w: they did not clearly help; of %s, %d were right with them and %d without",
		ErrUnused, output.Count(c.documents, "held-out answer"), c.right, c.right-c.won+c.lost)
}

func (c comparison) farAboveChance() bool {
	n := float64(c.documents)
	chance := float64(c.commonest) / n
	bar := chance + telling*(1-chance)
	return float64(c.right) >= n*bar+clearly*math.Sqrt(n*bar*(1-bar))
}
