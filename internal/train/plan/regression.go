package plan

import (
	"errors"
	"fmt"
	"math"

	"github.com/doccls/doccls/internal/base/setting"
	"github.com/doccls/doccls/internal/model"
)

// Moments sum up the targets of a regression, by Welford's method.
type Moments struct {
	Count int
	// Squares is the sum of the squared distances from the Mean.
	Mean, Squares float64
	// Varies says that the targets are not all one number.
	Varies bool
}

func (m *Moments) add(x float64) {
	m.Count++
	distance := x - m.Mean
	m.Varies = m.Varies || m.Count > 1 && distance != 0
	m.Mean += distance / float64(m.Count)
	m.Squares += float64(distance * (x - m.Mean))
}

// Units returns those in which the targets are standard.
func (m Moments) Units() model.Units {
	return model.Units{Mean: m.Mean, Deviation: math.Sqrt(m.Squares / float64(m.Count))}
}

// checkTargets is Check for a regression.
func (c *Census) checkTargets() error {
	switch units := c.Targets.Units(); {
	case c.Targets.Count < c.Documents:
		return errors.New("some documents have a target and others none")
	case !c.Targets.Varies:
		return fmt.Errorf("every target is %v: a regression needs at least two different ones", units.Mean)
	case units.Deviation < 1e-100:
		return errors.New("the targets are too small to learn; multiply them, or take their logarithms")
	case !(units.Deviation < 1e100):
		return errors.New("the targets are too large to learn; divide them, or take their logarithms")
	}
	return nil
}

// checkRegression refuses a learner that does not suit the schema, and what only classes have.
func (r Recipe) checkRegression() error {
	switch regresses := r.Method().Regresses; {
	case !regresses && r.Schema.Target != "":
		return setting.Errorf("the %s learns classes, and %v names numbers; leave out %v and the loss", r.Method().Title, setting.TargetColumn, setting.Learner)
	case regresses && r.Balanced:
		return errors.New("a regression has no classes to balance")
	}
	return nil
}
