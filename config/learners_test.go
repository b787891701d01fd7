package config_test

import (
	"fmt"
	"testing"

	"github.com/doccls/doccls/internal/train/learner"
)

func TestSchemaListsTheTablesLearnersAndLosses(t *testing.T) {
	for key, want := range map[string][]string{"learner": learner.Names(), "loss": learner.Losses()} {
		forms := readSchema(t).Properties[key].AnyOf
		for _, got := range [][]any{forms[0].Enum, forms[1].Items.Enum} {
			if fmt.Sprint(got) != fmt.Sprint(want) {
				t.Errorf("%s: the schema has %v, and the table %v", key, got, want)
			}
		}
	}
}
