package parallel

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"

	"pgregory.net/rapid"
)

func TestRunsThatMeetPutEveryItemInItsPlace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		costs := rapid.SliceOfN(rapid.IntRange(0, 9), 0, 60).Draw(t, "costs")
		bounds := Split(len(costs), rapid.IntRange(1, 7).Draw(t, "runs"), func(i int) int { return costs[i] })
		taken := make([][]int, len(bounds)-1)
		err := Meet(t.Context(), bounds, func(run, item int) { taken[run] = append(taken[run], item) })
		for run := 1; run < len(taken); run += 2 {
			slices.Reverse(taken[run])
		}
		want := make([]int, len(costs))
		for i := range want {
			want[i] = i
		}
		if err != nil || !slices.Equal(slices.Concat(taken...), want) {
			t.Fatalf("error %v; runs %v took %v", err, bounds, taken)
		}
	})
}

func TestARunTakesOverFromASlowNeighbour(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var taken [2]int
		last := make(chan struct{})
		err := Meet(t.Context(), []int{0, 5, 10}, func(run, item int) {
			if taken[run]++; item == 0 {
				<-last
			} else if item == 1 {
				close(last)
			}
		})
		if err != nil || taken[1] < 9 {
			t.Errorf("error %v; the runs took %v items", err, taken)
		}
	})
}

func TestMeetStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	items := 0
	err := Meet(ctx, []int{0, 10}, func(int, int) {
		items++
		cancel()
	})
	if !errors.Is(err, context.Canceled) || items != 1 {
		t.Errorf("error %v after %d items", err, items)
	}
}
