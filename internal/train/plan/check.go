package plan

import (
	"cmp"
	"fmt"
	"math"

	"github.com/doccls/doccls/internal/base/setting"
	"github.com/doccls/doccls/internal/kernel/expr"
)

const defaultMaxClasses = 100_000

// The bounds of C.
const leastC, mostC = 1e-12, 1e12

// Check returns an error if no data could be trained on with the recipe.
func (r Recipe) Check() error {
	if err := cmp.Or(r.checkNumbers(), r.checkRegression()); err != nil {
		return err
	}
	if m := r.Method(); r.Budget != 0 && !m.TakesBudget || r.Epochs != 0 && !m.TakesEpochs {
		return setting.Errorf("epochs and a budget are for the perceptron; add %v", setting.Learner.To("perceptron"))
	}
	if r.Kernel != "" && r.Embed != "" {
		return setting.Errorf("%v adds to the default kernel; with a kernel of your own, write + %v in it", setting.Embed, expr.Embed{Encoder: r.Embed})
	}
	if r.Kernel != "" {
		if _, err := expr.ParseDepth(r.Kernel, r.MaxKernelDepth); err != nil {
			return err
		}
	}
	if r.MaxSize > 0 && !r.Explicit() {
		return setting.Errorf("%v prunes explicit weights, and this model would hold support vectors; "+
			"use a sum of words, chars or linear without hinge loss, or a perceptron with %v", setting.MaxSize, setting.Budget)
	}
	return nil
}

func (r Recipe) checkNumbers() error {
	type number struct {
		name  string
		value float64
	}
	var numbers []number
	for _, c := range r.Cs {
		numbers = append(numbers, number{"C", c})
	}
	for _, n := range append(numbers, []number{
		{"the tolerance", r.Tolerance},
		{"the number of epochs", float64(r.Epochs)},
		{"the budget", float64(r.Budget)},
		{"the greatest size", float64(r.MaxSize)},
		{"the number of threads", float64(r.Threads)},
		{"the memory", float64(r.Memory)},
		{"the limit on steps", r.MaxSteps},
		{"the limit on classes", float64(r.MaxClasses)},
		{"the limit on depth", float64(r.MaxKernelDepth)},
	}...) {
		if !(n.value >= 0) || math.IsInf(n.value, 0) {
			return fmt.Errorf("%s must be a positive number, not %v", n.name, n.value)
		}
	}
	for _, c := range r.Cs {
		if c < leastC || c > mostC {
			return fmt.Errorf("C must lie between 1e-12 and 1e12, not %v", c) //nolint:staticcheck // C is the parameter's name
		}
	}
	return nil
}

// CheckClasses returns an error if n classes are more than the recipe allows.
func (r Recipe) CheckClasses(n int) error {
	if most := cmp.Or(r.MaxClasses, defaultMaxClasses); n > most {
		return setting.Errorf("%d classes are more than the limit of %d; check the label column, or raise %v", n, most, setting.MaxClasses)
	}
	return nil
}
