package parallel

import (
	"slices"
	"sync"
	"testing"
	"testing/synctest"
)

func TestLateThreadsThatStayBusyAreNotWaitedFor(t *testing.T) {
	workers := make([]int, 50)
	err := Crew{Threads: 1, Late: Late{3, make(chan struct{})}}.For(t.Context(), len(workers), func(worker, task int) error {
		workers[task] = 1 + worker
		return nil
	})
	if err != nil || !slices.Equal(workers, slices.Repeat([]int{1}, len(workers))) {
		t.Errorf("error %v, workers %v", err, workers)
	}
}

func TestLateThreadsJoinOnceFree(t *testing.T) {
	// Each task waits for the other, so without the late thread this is a deadlock.
	synctest.Test(t, func(t *testing.T) {
		var both sync.WaitGroup
		both.Add(2)
		free, workers := make(chan struct{}), make([]int, 2)
		err := Crew{Threads: 1, Late: Late{1, free}}.For(t.Context(), 2, func(worker, task int) error {
			if workers[task] = worker; task == 0 {
				close(free)
			}
			both.Done()
			both.Wait()
			return nil
		})
		if err != nil || !slices.Equal(workers, []int{0, 1}) {
			t.Errorf("error %v, workers %v", err, workers)
		}
	})
}

func TestSharesOfACrewDoNotAddUpToMoreThanIt(t *testing.T) {
	crew := Crew{Threads: 5, Late: Late{3, make(chan struct{})}}
	for jobs := 1; jobs <= crew.Threads; jobs++ {
		share := crew.Share(jobs)
		if share.Threads < 1 || jobs*share.Threads > crew.Threads || jobs*share.Late.Threads > crew.Late.Threads || jobs == 1 && share != crew {
			t.Errorf("each of %d jobs gets %+v", jobs, share)
		}
	}
}
