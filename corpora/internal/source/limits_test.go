package source

import "testing"

func TestTheDefaultLimitGrowsWithAnOrdinaryArchive(t *testing.T) {
	b := newBudget(0, 10<<30)
	if b.check(40<<30) != nil || b.check(2000<<30) == nil {
		t.Error("10 GiB may unpack to 40 GiB, and not to 2,000")
	}
}
