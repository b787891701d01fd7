package fitted

import (
	"strings"
	"testing"
)

func TestARefusalGivesTheTimeInAFittingUnit(t *testing.T) {
	for steps, want := range map[float64]string{5e10: "50 seconds", 1.2e12: "20 minutes", 1.1e13: "3 hours", 1e15: "12 days"} {
		err := Limits{Steps: 1}.Afford("work", 0, steps, "do less")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%g steps: got %v, want %s", steps, err, want)
		}
	}
}
