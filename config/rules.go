package config

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/doccls/doccls/internal/base/bytesize"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/train/learner"
)

// A rule says what a key's value, or each value in its list, must be.
type rule struct {
	check func(reflect.Value) error
	// schema says as much of that as JSON Schema can, as the members of an object.
	schema string
}

// rules are the rules by the names that want tags give.
var rules = map[string]rule{
	"positive": numbers("a number above 0", `"exclusiveMinimum": 0`, func(x float64) bool { return x > 0 }),
	"share": numbers("a share between 0 and 1, such as 0.2", `"exclusiveMinimum": 0, "exclusiveMaximum": 1`,
		func(x float64) bool { return 0 < x && x < 1 }),
	"share or all": numbers("a share above 0 and at most 1", `"exclusiveMinimum": 0, "maximum": 1`,
		func(x float64) bool { return 0 < x && x <= 1 }),
	"1 or more": atLeast(1),
	"2 or more": atLeast(2),
	"learner":   oneOf(learner.Names()...),
	"loss":      oneOf(learner.Losses()...),
	"metric": oneOf("accuracy", "macro_f1", "micro_f1", "roc_auc", "average_precision",
		"precision_at_1", "precision_at_3", "precision_at_5", "recall_at_1", "recall_at_3", "recall_at_5",
		"rmse", "mae", "pearson", "spearman"),
	"kernel":     texts(validKernel, ""),
	"size":       texts(validSize, ""),
	"name":       texts(validDataName, `"maxLength": 60`),
	"format":     oneOf("table", "json", "csv"),
	"duplicates": oneOf("stay", "file"),
	"duration":   texts(validDuration, `"pattern": "^([0-9.]+[a-zµ]+)+$"`),
	"converter":  texts(validConverter, `"pattern": ".=."`),
	"confidence": texts(validConfidence, `"minimum": 0, "maximum": 1, "pattern": "(^|=) *[0-9.]+$"`),
	"depth":      texts(validDepth, `"minimum": 1, "multipleOf": 1, "pattern": "^(all|[1-9][0-9]*)$"`),
	// A relative path is also joined to the file's folder.
	"path": texts(validPath, `"minLength": 1`),
}

func numbers(what, schema string, ok func(float64) bool) rule {
	return rule{func(v reflect.Value) error { return want(ok(v.Float()), what, v.Float()) }, schema}
}

func atLeast(least int64) rule {
	check := func(v reflect.Value) error { return want(v.Int() >= least, fmt.Sprint(least, " or more"), v.Int()) }
	return rule{check, fmt.Sprint(`"minimum": `, least)}
}

func texts(check func(string) error, schema string) rule {
	return rule{func(v reflect.Value) error { return check(v.String()) }, schema}
}

func oneOf(choices ...string) rule {
	check := func(s string) error {
		if slices.Contains(choices, s) {
			return nil
		}
		return fmt.Errorf("unknown value %q; %s", s, suggest(s, choices))
	}
	return texts(check, `"enum": ["`+strings.Join(choices, `", "`)+`"]`)
}

func want[T int64 | float64](ok bool, what string, got T) error {
	if ok {
		return nil
	}
	return fmt.Errorf("want %s, not %v", what, got)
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

func validDepth(s string) error {
	if n, err := strconv.Atoi(s); s != "all" && (err != nil || n < 1) {
		return fmt.Errorf(`want 1 or more, or "all", not %q`, s)
	}
	return nil
}

func validDuration(s string) error {
	if d, err := time.ParseDuration(s); err != nil || d <= 0 {
		return fmt.Errorf("want a time such as 30s or 2m, not %q", s)
	}
	return nil
}

func validConverter(s string) error {
	if extension, command, _ := strings.Cut(s, "="); extension == "" || command == "" {
		return fmt.Errorf(`want EXT=COMMAND, such as "doc=antiword {}", not %q`, s)
	}
	return nil
}

func validConfidence(s string) error {
	p, err := strconv.ParseFloat(strings.TrimSpace(s[strings.LastIndexByte(s, '=')+1:]), 64)
	if err != nil || !(0 <= p && p <= 1) {
		return fmt.Errorf("want a fraction from 0 to 1, such as 0.8, or LABEL=0.8, not %q", s)
	}
	return nil
}

func validPath(s string) error {
	if s == "" {
		return errors.New("the path is empty")
	}
	return nil
}

func validDataName(s string) error {
	if s != "" && !validName(s) {
		return fmt.Errorf("%q cannot be part of a file name; use up to 60 letters, digits, spaces, dots and dashes", s)
	}
	return nil
}

func validName(s string) bool {
	letters := []rune(s)
	return strings.Trim(s, ". ") != "" && len(letters) <= 60 && !slices.ContainsFunc(letters, func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.N) && !strings.ContainsRune(" ._-", r)
	})
}
