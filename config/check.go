package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/doccls/doccls/internal/base/bytesize"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/train/learner"
)

// check refuses values that are out of range or that contradict each other.
func (f *File) check() error {
	err := cmp.Or(
		each(f, "kernel", f.Kernel, validKernel),
		each(f, "learner", f.Learner, oneOf(learner.Names()...)),
		each(f, "loss", f.Loss, oneOf(learner.Losses()...)),
		each(f, "c", f.C, positive),
		each(f, "seed", f.Seed, func(uint64) error { return nil }),
		each(f, "learning_curve", f.LearningCurve, func(x float64) error {
			return want(x > 0 && x <= 1, "a share above 0 and at most 1", x)
		}),
		each(f, "validate", f.Validate, validPath),
		given(f, "tolerance", f.Tolerance, positive),
		given(f, "epochs", f.Epochs, atLeast(1)),
		given(f, "memory", f.Memory, validSize),
		given(f, "max_size", f.MaxSize, validSize),
		given(f, "metric", f.Metric, oneOf("accuracy", "macro_f1")),
		given(f, "validation.folds", f.Validation.Folds, atLeast(2)),
		given(f, "validation.holdout", f.Validation.HoldOut, share),
	)
	if err != nil {
		return err
	}
	if f.Validation.Folds != 0 && f.Validation.HoldOut != 0 {
		return f.Errorf("validation.holdout", "give folds or holdout, not both")
	}
	for i, d := range f.Data {
		if err := f.checkData(fmt.Sprintf("data[%d]", i), d); err != nil {
			return err
		}
	}
	return nil
}

func (f *File) checkData(key string, d Data) error {
	switch {
	case d.Demo && len(d.Train)+len(d.Test) > 0:
		return f.Errorf(key+".demo", "the embedded corpus has its own train and test; remove either")
	case !d.Demo && len(d.Train) == 0:
		return f.Errorf(key, `no training data; give "train" a path, or set "demo" to true`)
	case d.TestShare != 0 && (d.Demo || len(d.Test) > 0):
		return f.Errorf(key+".test_share", "this data set already has a test split")
	case d.Name != "" && !validName(d.Name):
		return f.Errorf(key+".name", "%q cannot be part of a file name; use up to 60 letters, digits, spaces, dots and dashes", d.Name)
	}
	for i, path := range d.Test {
		if slices.Contains(d.Train, path) {
			return f.Errorf(fmt.Sprintf("%s.test[%d]", key, i), `%q is training data too; use "test_share" to set a part of it aside`, path)
		}
	}
	return cmp.Or(
		each(f, key+".train", d.Train, validPath),
		each(f, key+".test", d.Test, validPath),
		given(f, key+".test_share", d.TestShare, share),
		given(f, key+".sample", d.Sample, atLeast(2)),
	)
}

// given checks a value if the file gives its key: a written 0 is not a default.
func given[T any](f *File, key string, value T, valid func(T) error) error {
	if _, ok := f.places.find(key); ok {
		if err := valid(value); err != nil {
			return f.Errorf(key, "%w", err)
		}
	}
	return nil
}

// each checks the values of a list, and that none comes twice.
func each[T comparable](f *File, key string, values []T, valid func(T) error) error {
	for i, value := range values {
		err := valid(value)
		if err == nil && slices.Contains(values[:i], value) {
			err = fmt.Errorf("%q is listed twice", fmt.Sprint(value))
		}
		if err != nil {
			return f.Errorf(fmt.Sprintf("%s[%d]", key, i), "%w", err)
		}
	}
	return nil
}

func want[T int | float64](ok bool, what string, got T) error {
	if ok {
		return nil
	}
	return fmt.Errorf("want %s, not %v", what, got)
}

func positive(x float64) error { return want(x > 0, "a number above 0", x) }

func share(x float64) error { return want(x > 0 && x < 1, "a share between 0 and 1, such as 0.2", x) }

func atLeast(least int) func(int) error {
	return func(n int) error { return want(n >= least, fmt.Sprint(least, " or more"), n) }
}

func oneOf(choices ...string) func(string) error {
	return func(s string) error {
		if slices.Contains(choices, s) {
			return nil
		}
		return fmt.Errorf("unknown value %q; %s", s, suggest(s, choices))
	}
}

func validKernel(s string) error {
	if s == "default" {
		return nil
	}
	_, err := expr.Parse(s)
	if err != nil && strings.Count(s, "(") != strings.Count(s, ")") {
		// YAML cuts [poly(words(1), degree=2)] in two at the comma.
		return fmt.Errorf("%w\nin a list in brackets, put an expression with a comma in quotes", err)
	}
	return err
}

func validSize(s string) error {
	_, err := bytesize.Parse(s)
	return err
}

func validPath(s string) error {
	if s == "" {
		return fmt.Errorf("the path is empty")
	}
	return nil
}

func validName(s string) bool {
	letters := []rune(s)
	return strings.Trim(s, ". ") != "" && len(letters) <= 60 && !slices.ContainsFunc(letters, func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.N) && !strings.ContainsRune(" ._-", r)
	})
}
