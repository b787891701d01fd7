package train

import "context"

const (
	// A walk takes at most mostStrides, each of which multiplies or divides C by stride.
	stride, mostStrides = 4, 14
	// levelGround is the share of the loss that counts as no change.
	levelGround = 0.002
)

// walk looks for the C with the least loss, from a first attempt: downwards, or
// else upwards, and then half a stride to each side. No grid would do, since the
// best C goes with the scale of the kernel. Level ground is crossed only
// downwards, where fits get cheaper.
func (d *Dataset) walk(ctx context.Context, first attempt, splits []Split) (attempt, error) {
	best := first
	// along strides from the best C for as long as the loss stays below a share of the least.
	along := func(factor, share float64, strides int) (moved bool, err error) {
		from := best.plan.Settings.C
		for c := from * factor; strides > 0; c, strides = c*factor, strides-1 {
			next, err := d.attempt(ctx, best.plan, c, splits)
			if err != nil {
				return false, err
			}
			settled := next.trial.Converged || factor < 1
			if best.trial.Converged && next.loss >= share*best.loss || !settled {
				break
			}
			if next.loss < best.loss || !best.trial.Converged {
				best = next
			}
		}
		return best.plan.Settings.C != from, nil
	}
	moved, err := along(1.0/stride, 1+levelGround, mostStrides)
	if !moved && err == nil {
		_, err = along(stride, 1-levelGround, mostStrides)
	}
	if err == nil {
		moved, err = along(0.5, 1, 1)
	}
	if !moved && err == nil {
		_, err = along(2, 1, 1)
	}
	return best, err
}
