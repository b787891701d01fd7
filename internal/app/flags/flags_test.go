package flags

import (
	"testing"

	"github.com/spf13/pflag"

	"github.com/doccls/doccls/classifier"
)

func TestTheFlagsOfTrainFillItsOptions(t *testing.T) {
	var opts classifier.Options
	set := pflag.NewFlagSet("", pflag.ContinueOnError)
	DeclareOptions(set, "Options", &opts, "learner", "max-size", "max-classes", "auto")
	err := set.Parse([]string{"--learner=ridge", "--max-size=2MB", "--auto"})
	if err != nil || opts.Learner != classifier.Ridge || opts.MaxSize != 2e6 || !opts.Auto || opts.MaxClasses != 100_000 || set.Lookup("kernel") != nil {
		t.Errorf("got %+v, %v", opts, err)
	}
}

func TestOptionsInAMessageOfAnotherProcessBecomeFlags(t *testing.T) {
	if got := InText("a.csv: raise Reader.MaxText, or set Schema.Text"); got != "a.csv: raise --max-text, or set --text-column" {
		t.Errorf("got %q", got)
	}
}
