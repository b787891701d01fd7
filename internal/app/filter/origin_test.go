package filter

import "testing"

func TestAShardWithAReceiptOfVersion1IsPassedOver(t *testing.T) {
	var skipped int
	job := Job{Settings: "d017591ddc8e28db62803f2d1729a3bdc5050a69e7ebf8402d2fb765396a633a", Skipped: func(error) { skipped++ }}
	const dir = "testdata/receipt1/"
	got, err := job.Run(t.Context(), []Task{{Inputs: []string{dir + "a.jsonl"}, Kept: dir + "kept/a.jsonl", Shard: true}})
	if want := (Counts{Rows: 3, Kept: 1, Rest: 2, Unreadable: 1, Finished: 1}); got != want || skipped != 1 || err != nil {
		t.Errorf("got %+v, %v, and %d skipped", got, err, skipped)
	}
}
