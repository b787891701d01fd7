package problem

import (
	"slices"
	"testing"
)

func TestMeterAddsUpTasksAndNeverFalls(t *testing.T) {
	var reports [][2]int
	meter := NewMeter(func(done, total int) { reports = append(reports, [2]int{done, total}) })
	small, large := meter.Task(10), meter.Task(100)
	large(0.5)
	small(1)
	large(0.25)
	large(1)
	if want := [][2]int{{50, 110}, {60, 110}, {110, 110}}; !slices.Equal(reports, want) {
		t.Errorf("got %v, want %v", reports, want)
	}
}
