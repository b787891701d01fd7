package dual

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/doccls/doccls/internal/kernel/gram"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/model/support"
	"github.com/doccls/doccls/internal/train/problem"
)

// points is the linear kernel on points of the plane, passed through f.
type points struct {
	xs [][2]float64
	f  func(float64) float64
}

func (p points) Len() int { return len(p.xs) }

func (p points) at(i, j int) float64 {
	v := float64(p.xs[i][0]*p.xs[j][0]) + float64(p.xs[i][1]*p.xs[j][1])
	if p.f != nil {
		return p.f(v)
	}
	return v
}

func (p points) Row(_ context.Context, i, from int, row []float64) error {
	for j := range row {
		row[j] = p.at(i, from+j)
	}
	return nil
}

func (p points) decide(m support.Machine, i int) float64 {
	row := make([]float64, p.Len())
	_ = p.Row(context.Background(), i, 0, row)
	return m.Decide(row)
}

// clouds returns overlapping classes. The coordinates are sixteenths, so that
// single precision holds the linear kernel exactly.
func clouds(seed uint64, n, classes int) (points, problem.Targets) {
	r := rand.New(rand.NewPCG(seed, 0))
	p, t := points{}, problem.Targets{Classes: classes}
	for i := range n {
		y, x := math.Sincos(2 * math.Pi * float64(i%classes) / float64(classes))
		p.xs = append(p.xs, [2]float64{math.Round(16*x+12*r.NormFloat64()) / 16, math.Round(16*y+12*r.NormFloat64()) / 16})
		t.Of = append(t.Of, []int32{int32(i % classes)})
	}
	return p, t
}

func rowSettings(learner model.Learner) problem.Settings {
	return problem.Settings{Learner: learner, C: 1, Tolerance: 1e-7, Seed: 1, Epochs: 5, Threads: 1, Memory: 1 << 30}
}

func train(t rapid.TB, k gram.Matrix, targets problem.Targets, s problem.Settings) []support.Machine {
	machines, err := Train(context.Background(), k, targets, s)
	if err != nil {
		t.Fatal(err)
	}
	return machines
}

// A feasible dual point whose objective meets the primal's is the optimum.
func TestSVMClosesTheDualityGap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, targets := clouds(rapid.Uint64().Draw(t, "seed"), rapid.IntRange(2, 80).Draw(t, "n"), 2)
		s := rowSettings(rapid.SampledFrom([]model.Learner{model.Hinge, model.SquaredHinge}).Draw(t, "learner"))
		s.C = rapid.SampledFrom([]float64{1, 0.01, 10}).Draw(t, "C")
		if targets.Multi = rapid.Bool().Draw(t, "multi"); targets.Multi {
			clear(targets.Of[len(p.xs)/2+1:]) // positives become rare, and weigh more
		}
		m := train(t, p, targets, s)[0]
		var w [2]float64
		var sum, loss float64
		for k, i := range m.Support {
			b := m.Coefficients[k]
			if alpha := b * targets.Sign(int(i), 0); alpha < 0 || s.Learner == model.Hinge && alpha > s.C {
				t.Fatalf("α is %v", alpha)
			}
			w[0], w[1], sum = w[0]+b*p.xs[i][0], w[1]+b*p.xs[i][1], sum+b
		}
		length := math.Hypot(w[0], w[1])
		primal, wantSum := length*length/2, 0.0
		if s.Learner == model.SquaredHinge {
			primal, wantSum = primal+m.Bias*m.Bias/2, m.Bias
		}
		for i := range p.xs {
			if loss = max(0, 1-targets.Sign(i, 0)*p.decide(m, i)); s.Learner == model.SquaredHinge {
				if loss *= loss; targets.Sign(i, 0) > 0 {
					loss *= targets.PositiveWeight(0)
				}
			}
			primal += s.C * loss
		}
		if !m.Converged || math.Abs(primal+m.Objective) > 1e-5*primal || math.Abs(sum-wantSum) > 1e-9 {
			t.Fatalf("primal %v, Σβ %v, outcome %+v", primal, sum, m.Outcome)
		}
		if length > 1e-3 && math.Abs(m.Margin*length-1) > 1e-6 {
			t.Fatalf("the margin is %v, want %v", m.Margin, 1/length)
		}
	})
}

func TestBudgetAndThreadsNeverChangeTheResult(t *testing.T) {
	budgets := []int64{1 << 20, 1}
	if testing.Short() {
		budgets = budgets[:1]
	}
	for _, classes := range []int{2, 5} {
		p, targets := clouds(1, 2*leastPart+50, classes)
		for _, learner := range []model.Learner{model.Hinge, model.SquaredHinge, model.Perceptron} {
			s := rowSettings(learner)
			s.C, s.Tolerance, s.Epochs = 0.01, 0.3, 1
			want := train(t, p, targets, s)
			for _, s.Memory = range budgets {
				if s.Threads = 4; !reflect.DeepEqual(train(t, p, targets, s), want) {
					t.Errorf("learner %d on %d classes differs with %d bytes", learner, classes, s.Memory)
				}
			}
		}
	}
}

func TestCacheStaysWithinItsBudget(t *testing.T) {
	p, _ := clouds(1, 100, 2)
	c := newCache(p, 10*4*100+10)
	r := c.Reader(1)
	for i := range 300 {
		row, err := r.Row(t.Context(), i*7%100)
		if err != nil || float64(row[3]) != p.at(i*7%100, 3) {
			t.Fatalf("row %d is wrong: %v", i*7%100, err)
		}
	}
	if c.held != 10 {
		t.Errorf("the cache holds %d rows, want 10", c.held)
	}
}

// squaredLength is the mean over the points that the perceptron samples, to the
// nearest power of two. Its constant is a sixteenth of that, and its margin twice.
func squaredLength(p points, seed uint64) float64 {
	sample, sum := problem.NewOrder(p.Len(), seed).Next()[:min(16, p.Len())], 0.0
	for _, i := range sample {
		sum += p.xs[i][0]*p.xs[i][0] + p.xs[i][1]*p.xs[i][1]
	}
	return math.Exp2(math.Round(math.Log2(sum / float64(len(sample)))))
}

// Novikoff's bound, which a margin θ makes (R² + 2θ)/ρ², holds for every
// separator. So it holds for the one that the points were drawn around.
func TestPerceptronMistakesStayWithinNovikoffsBound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		all, _ := clouds(rapid.Uint64().Draw(t, "seed"), 60, 2)
		sin, cos := math.Sincos(rapid.Float64Range(0, 7).Draw(t, "angle"))
		bias := rapid.Float64Range(-1, 1).Draw(t, "bias")
		p, targets := points{}, problem.Targets{Classes: 2}
		squaredRadius, least := 0.0, math.Inf(1)
		for _, x := range all.xs {
			if side := cos*x[0] + sin*x[1] + bias; math.Abs(side) > 0.3 {
				p.xs, targets.Of = append(p.xs, x), append(targets.Of, []int32{int32(0.5 - math.Copysign(0.5, side))})
				squaredRadius, least = max(squaredRadius, x[0]*x[0]+x[1]*x[1]), min(least, math.Abs(side))
			}
		}
		s := rowSettings(model.Perceptron)
		s.Epochs = 10_000
		m, length := train(t, p, targets, s)[0], squaredLength(p, s.Seed)
		rho := least / math.Sqrt(1+bias*bias/(length/16))
		if bound := (squaredRadius + length/16 + 4*length) / (rho * rho); !m.Converged || m.Mistakes == 0 || float64(m.Mistakes) > bound {
			t.Fatalf("%+v, with the bound %v", m.Outcome, bound)
		}
	})
}

func TestPerceptronIsTheMeanOfItsWeights(t *testing.T) {
	p, targets := clouds(3, 50, 3)
	s := rowSettings(model.Perceptron)
	length := squaredLength(p, s.Seed)
	constant := math.Sqrt(length / 16)
	for class, m := range train(t, p, targets, s) {
		var w, mean [3]float64
		order := problem.NewOrder(p.Len(), s.Seed)
		for range s.Epochs {
			for _, i := range order.Next() {
				x, y := [3]float64{p.xs[i][0], p.xs[i][1], constant}, targets.Sign(i, class)
				wrong := y*(w[0]*x[0]+w[1]*x[1]+w[2]*x[2]) <= 2*length
				for d := range w {
					if wrong {
						w[d] += y * x[d]
					}
					mean[d] += w[d] / float64(s.Epochs*p.Len())
				}
			}
		}
		for i, x := range p.xs {
			if want := mean[0]*x[0] + mean[1]*x[1] + mean[2]*constant; math.Abs(p.decide(m, i)-want) > 1e-9 {
				t.Fatalf("class %d scores %v on point %d, want %v", class, p.decide(m, i), i, want)
			}
		}
	}
}

func TestPerceptronStoresNoMoreThanItsBudget(t *testing.T) {
	p, targets := clouds(3, 200, 3)
	s := rowSettings(model.Perceptron)
	s.Budget = 20
	if stored := len(Gather(train(t, p, targets, s), p.Len())); stored != s.Budget {
		t.Errorf("%d examples are stored", stored)
	}
}

func TestIndefiniteKernelStillEnds(t *testing.T) {
	p, targets := clouds(1, 60, 2)
	p.f = func(v float64) float64 { return math.Tanh(5*v + 3) }
	for _, learner := range []model.Learner{model.Hinge, model.SquaredHinge} {
		s := rowSettings(learner)
		s.C = 100
		m := train(t, p, targets, s)[0]
		// The box bounds the hinge dual; the other has no minimum here.
		if sum := m.Objective + m.Bias + m.Margin; sum-sum != 0 || m.Converged != (learner == model.Hinge) {
			t.Errorf("learner %d: %+v", learner, m.Outcome)
		}
	}
}

func TestMachineWithOneSideAnswersThatSide(t *testing.T) {
	p, targets := clouds(1, 10, 2)
	targets.Classes = 3
	for _, learner := range []model.Learner{model.Hinge, model.SquaredHinge, model.Perceptron} {
		if score := p.decide(train(t, p, targets, rowSettings(learner))[2], 0); !(score < 0) || math.IsInf(score, 0) {
			t.Errorf("learner %d scores %v for a class with no example", learner, score)
		}
	}
}

func TestValuesBeyondSinglePrecisionAreRefused(t *testing.T) {
	p, targets := clouds(1, 10, 2)
	p.f = func(v float64) float64 { return v * 1e50 }
	if _, err := Train(t.Context(), p, targets, rowSettings(model.Hinge)); !errors.Is(err, errRange) {
		t.Errorf("got %v", err)
	}
}

func TestProgressRisesToItsTotalAndCanCancel(t *testing.T) {
	p, targets := clouds(1, 100, 3)
	s := rowSettings(model.Hinge)
	var left []int
	s.Progress = func(done, total int) { left = append(left, total-done) }
	train(t, p, targets, s)
	if slices.Reverse(left); left[0] != 0 || !slices.IsSorted(left) {
		t.Errorf("what was left: %v", left)
	}
	for _, s.Learner = range []model.Learner{model.Hinge, model.SquaredHinge, model.Perceptron} {
		ctx, cancel := context.WithCancel(t.Context())
		s.Memory, s.Progress = 1, func(int, int) { cancel() }
		if _, err := Train(ctx, p, targets, s); !errors.Is(err, context.Canceled) {
			t.Errorf("learner %d: %v", s.Learner, err)
		}
		cancel()
	}
}
