package calibrate

import "math"

// A fit sums a loss, its gradient and its Gauss–Newton curvature in two parameters.
type fit struct {
	loss      float64
	gradient  [2]float64
	curvature [3]float64
}

// add counts a term that depends on the parameters through their product with u.
func (f *fit) add(loss, slope, curvature float64, u [2]float64) {
	f.loss += loss
	f.gradient[0] += float64(slope * u[0])
	f.gradient[1] += float64(slope * u[1])
	f.curvature[0] += float64(curvature * u[0] * u[0])
	f.curvature[1] += float64(curvature * u[0] * u[1])
	f.curvature[2] += float64(curvature * u[1] * u[1])
}

// newton minimises a loss plus ½ Σ stiffness·(x − guess)².
func newton(guess, stiffness [2]float64, loss func(x [2]float64, f *fit)) [2]float64 {
	at := func(x [2]float64) (f fit) {
		loss(x, &f)
		for i, u := range [2][2]float64{{1, 0}, {0, 1}} {
			d := x[i] - guess[i]
			f.add(stiffness[i]*d*d/2, stiffness[i]*d, stiffness[i], u)
		}
		return f
	}
	x, f, reach := guess, at(guess), 1.0
	for range 50 {
		g, h := f.gradient, f.curvature
		determinant := float64(h[0]*h[2]) - float64(h[1]*h[1])
		step := [2]float64{(float64(h[2]*g[0]) - float64(h[1]*g[1])) / determinant, (float64(h[0]*g[1]) - float64(h[1]*g[0])) / determinant}
		size := max(math.Abs(step[0]), math.Abs(step[1]))
		if !(min(size, reach) > 2e-3) {
			break
		}
		share := min(1, reach/size)
		next := [2]float64{x[0] - float64(share*step[0]), x[1] - float64(share*step[1])}
		if there := at(next); there.loss <= f.loss {
			x, f = next, there
		} else {
			reach = share * size / 2
		}
	}
	return x
}
