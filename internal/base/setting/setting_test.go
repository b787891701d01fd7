package setting

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"testing"
)

func TestErrorsNameOptionsAndTheCommandNamesFlags(t *testing.T) {
	full := Errorf("full; raise %v", Memory)
	flags := map[string]string{"Options.Memory": "memory", "Options.Learner": "learner", "Options.MaxSteps": "max-steps"}
	for _, c := range []struct {
		err              error
		library, command string
	}{
		{full, "full; raise Options.Memory", "full; raise --memory"},
		{Errorf("add %v", Learner.To("perceptron")), "add Options.Learner = perceptron", "add --learner perceptron"},
		{Errorf("use %v", Phrase{Library: "Gram", Command: "doccls gram"}), "use Gram", "use doccls gram"},
		{
			fmt.Errorf("Options.Memory.csv: %w", full),
			"Options.Memory.csv: full; raise Options.Memory", "Options.Memory.csv: full; raise --memory",
		},
		{
			Errorf("%w, or %v", full, MaxSteps),
			"full; raise Options.Memory, or Options.MaxSteps", "full; raise --memory, or --max-steps",
		},
		{
			errors.Join(full, fs.ErrExist, full),
			"full; raise Options.Memory\nfile already exists\nfull; raise Options.Memory",
			"full; raise --memory\nfile already exists\nfull; raise --memory",
		},
	} {
		if got := c.err.Error(); got != c.library {
			t.Errorf("a program reads %q, want %q", got, c.library)
		}
		if got := Reword(c.err, func(option string) string { return flags[option] }); got != c.command {
			t.Errorf("the command says %q, want %q", got, c.command)
		}
	}
}

func TestErrorKeepsItsCauseAndItsSettings(t *testing.T) {
	err := fmt.Errorf("a.csv: %w", Errorf("%w; see %v and %v", fs.ErrExist, MaxText, Encoding))
	if !errors.Is(err, fs.ErrExist) {
		t.Error("the cause is lost")
	}
	e, ok := errors.AsType[*Error](err)
	if !ok || !slices.Equal(e.Settings, []Setting{MaxText, Encoding}) {
		t.Errorf("got %#v, want MaxText and Encoding", e)
	}
}
