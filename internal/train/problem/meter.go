package problem

import "sync"

// TaskUnits is the size of an ordinary task on a [Meter].
const TaskUnits = 100

// A Meter adds up the progress of tasks that may run side by side.
type Meter struct {
	mu          sync.Mutex
	done, total int
	report      func(done, total int)
}

// NewMeter returns a meter that calls report, if it is not nil, from one
// goroutine at a time.
func NewMeter(report func(done, total int)) *Meter { return &Meter{report: report} }

// Task adds a task of some units to the total, and returns the function that
// takes the share of it that is done. Progress never falls, provided that all
// tasks are added before any begins.
func (m *Meter) Task(units int) func(share float64) {
	m.total += units
	reported := 0
	return func(share float64) {
		m.mu.Lock()
		defer m.mu.Unlock()
		reached := int(share * float64(units))
		if reached > reported && m.report != nil {
			m.done, reported = m.done+reached-reported, reached
			m.report(m.done, m.total)
		}
	}
}

// Total returns the units of all tasks so far.
func (m *Meter) Total() int { return m.total }

// Tasks adds n ordinary tasks.
func (m *Meter) Tasks(n int) []func(share float64) {
	tasks := make([]func(float64), n)
	for i := range tasks {
		tasks[i] = m.Task(TaskUnits)
	}
	return tasks
}

// PassShare guesses the share of a descent that is done after a pass, counted from 0.
func PassShare(pass int) float64 { return float64(pass+1) / float64(pass+4) }
