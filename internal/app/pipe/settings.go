package pipe

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/config"
	"github.com/doccls/doccls/internal/app/flags"
	"github.com/doccls/doccls/internal/app/input"
	"github.com/doccls/doccls/internal/train/shard"
)

// The functions below say which settings each verb takes. Python's signatures are
// made from them, by "go test ./internal/app/pipe -update".

// declareTraining declares all of train's options, but those that are data.
func declareTraining(set *pflag.FlagSet, o *classifier.Options) {
	var names []string
	for _, d := range flags.Of[config.File]() {
		if d.Verb == "" && d.Key != "validate" && d.Key != "unlabelled" {
			names = append(names, d.Name)
		}
	}
	flags.DeclareOptions(set, "Options", o, names...)
	flags.Declare(set, "threads", &o.Threads)
}

func declareKernel(set *pflag.FlagSet, o *classifier.Options) {
	flags.DeclareOptions(set, "Options", o, "kernel", "memory", "max-steps", "max-kernel-depth")
	flags.Declare(set, "threads", &o.Threads)
}

func declareRows(set *pflag.FlagSet, rows *shard.RowFormat) {
	flags.Declare(set, "text-column", &rows.TextColumn)
	flags.Declare(set, "label-column", &rows.LabelColumn)
	flags.Declare(set, "max-text", &rows.MaxText)
	set.Lookup("text-column").Usage, set.Lookup("label-column").Usage = "`NAME` of the text column", "`NAME` of the label column"
}

// DeclareCluster declares the settings of training on Spark.
func DeclareCluster(set *pflag.FlagSet, rows *shard.RowFormat, o *classifier.Options) {
	declareRows(set, rows)
	flags.Declare(set, "skip-bad-rows", &rows.SkipBadRows)
	flags.DeclareOptions(set, "Options", o, "kernel", "c", "tolerance", "seed", "max-size", "memory", "balanced", "max-classes")
}

// answering has the settings of the verbs that use a model.
type answering struct {
	confidences []string
	precision   float64
	threads     int
	rows        shard.RowFormat
}

func declareAnswering(set *pflag.FlagSet, a *answering) {
	flags.Declare(set, "min-confidence", &a.confidences)
	flags.Declare(set, "precision", &a.precision)
	flags.Declare(set, "threads", &a.threads)
}

func declareAnnotating(set *pflag.FlagSet, a *answering) {
	declareRows(set, &a.rows)
	flags.Declare(set, "min-confidence", &a.confidences)
}

func (a answering) decider(m *classifier.Model, p classifier.Policy) (*classifier.Decider, error) {
	for _, value := range a.confidences {
		if err := input.SetConfidence(&p, value); err != nil {
			return nil, parameterError{"min_confidence", fmt.Errorf("it is %w", err)}
		}
	}
	if _, err := m.Decider(classifier.Policy{LabelConfidence: p.LabelConfidence}); err != nil && len(p.LabelConfidence) > 0 {
		return nil, parameterError{"min_confidence", err}
	}
	if p.Precision = a.precision; !(0 <= p.Precision && p.Precision < 1) {
		return nil, parameterError{"precision", fmt.Errorf("it is %g; give a fraction below 1, such as 0.95", p.Precision)}
	}
	d, err := m.Decider(p)
	if err != nil && p.Precision != 0 {
		err = parameterError{"precision", err}
	}
	return d, err
}

// bind returns what a verb's settings fill.
func bind[T any](settings map[string][]string, declare func(*pflag.FlagSet, *T)) (to T, _ error) {
	set := new(pflag.FlagSet)
	declare(set, &to)
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		flag := set.Lookup(strings.ReplaceAll(key, "_", "-"))
		if flag == nil {
			return to, fmt.Errorf("%w: there is no setting %q", errProtocol, key)
		}
		if err := assign(flag, settings[key]); err != nil {
			return to, parameterError{key, err}
		}
	}
	return to, nil
}

var wanted = map[string]string{"float64": "a number", "bool": "True or False", "int": "a whole number", "uint64": "a whole number from 0"}

func assign(flag *pflag.Flag, values []string) error {
	if _, isList := flag.Value.(pflag.SliceValue); !isList && len(values) != 1 {
		return errors.New("it takes one value, not a list")
	}
	for _, value := range values {
		err := flag.Value.Set(value)
		if _, ok := errors.AsType[*strconv.NumError](err); ok {
			err = fmt.Errorf("it is %s, and must be %s", value, wanted[flag.Value.Type()])
		} else if err == nil && flag.Name == "c" && flag.Value.String() == "0" { // which Go takes for none
			err = errors.New("it is 0, and must be above 0")
		}
		if err != nil {
			return err
		}
	}
	return nil
}
