package parallel

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
)

func TestTasksRunSideBySideOnDifferentWorkers(t *testing.T) {
	// Each task waits for the other, so on one thread this is a deadlock.
	synctest.Test(t, func(t *testing.T) {
		var both sync.WaitGroup
		both.Add(2)
		workers := make([]int, 2)
		err := For(t.Context(), 2, 2, func(worker, task int) error {
			workers[task] = worker
			both.Done()
			both.Wait()
			return nil
		})
		slices.Sort(workers)
		if err != nil || !slices.Equal(workers, []int{0, 1}) {
			t.Errorf("error %v, workers %v", err, workers)
		}
	})
}

func TestTheLowestFailedTaskGivesTheError(t *testing.T) {
	first := errors.New("task 3")
	err := For(t.Context(), 4, 100, func(_, task int) error {
		switch {
		case task == 3:
			return first
		case task > 3:
			return fmt.Errorf("task %d", task)
		}
		return nil
	})
	if !errors.Is(err, first) {
		t.Errorf("got %v", err)
	}
}
