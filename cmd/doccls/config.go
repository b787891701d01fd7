package main

import (
	"fmt"
	"os"
	"reflect"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/doccls/doccls/config"
	"github.com/doccls/doccls/internal/app/flags"
	"github.com/doccls/doccls/internal/train/learner"
	"github.com/doccls/doccls/internal/train/plan"
)

// A configValue is what a file gives for one key.
type configValue struct {
	flags.Definition
	values []string
}

// flagKeys returns the keys of a section of the file that stand for flags, each
// with the values that it is given.
func flagKeys[T config.File | config.Data](prefix string, section T) (keys []configValue) {
	for _, d := range flags.Of[T]() {
		key, value := configValue{Definition: d}, reflect.ValueOf(section).Field(d.Field)
		if key.Key = prefix + d.Key; value.Kind() == reflect.Slice {
			for i := range value.Len() {
				key.values = append(key.values, fmt.Sprint(value.Index(i)))
			}
		} else if !value.IsZero() {
			key.values = []string{fmt.Sprint(value)}
		}
		keys = append(keys, key)
	}
	return keys
}

// applyConfig sets the flags of cmd that are not yet Changed from the file at
// path, and returns the file.
func applyConfig(cmd *cobra.Command, path string) (*config.File, error) {
	f, err := config.LoadFile(path)
	if err != nil {
		return nil, err
	}
	if slices.Equal(f.Kernel, []string{plan.DefaultKernel}) {
		f.Kernel = nil
	}
	err = applySettings(cmd, f, flagKeys("", config.File{Learner: f.Learner}))
	if err != nil {
		return nil, err
	}
	// As in an experiment, each learner takes only its own settings.
	method := learner.Default()
	if flag := cmd.Flags().Lookup("learner"); flag != nil {
		method = learner.Named(flag.Value.String(), "")
	}
	keepSettingsOf(method, f)
	settings := flagKeys("", *f)

	needsData := cmd.Name() == "train" && cmd.Flags().NArg() == 0
	for _, d := range f.Data {
		reading := flagKeys("data[0].", d)
		if len(f.Data) > 1 && (needsData || slices.ContainsFunc(reading, func(s configValue) bool { return s.values != nil })) {
			return nil, f.Errorf("data[1]", "%s takes one data set; doccls experiment takes several", cmd.CommandPath())
		}
		if d.Demo && needsData {
			return nil, f.Errorf("data[0].demo", "the embedded corpus is for doccls experiment; name DATA to train on")
		}
		settings = append(settings, reading...)
	}
	return f, applySettings(cmd, f, settings)
}

// trainingData returns the data that --config names.
func (a *app) trainingData() []string {
	if len(a.config.Data) == 0 {
		return nil
	}
	return a.config.Data[0].Train
}

// modelAndInbox fills in the arguments of sort that are left to --config.
func (a *app) modelAndInbox(args []string) []string {
	model, inbox := a.config.Output, a.config.Inbox
	if model != "" && (len(args) == 0 || len(args) == 1 && isFolder(args[0])) {
		args = append([]string{model}, args...)
	}
	if inbox != "" && len(args) == 1 {
		args = append(args, inbox)
	}
	return args
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func applySettings(cmd *cobra.Command, f *config.File, settings []configValue) error {
	for _, s := range settings {
		flag := cmd.Flags().Lookup(s.Name)
		if flag == nil || flag.Changed || s.Verb != "" && s.Verb != cmd.Name() {
			continue
		}
		_, repeatable := flag.Value.(pflag.SliceValue)
		if len(s.values) > 1 && !repeatable {
			return f.Errorf(s.Key, "%s takes one value, not %d; pick one with --%s, or compare them with doccls experiment",
				cmd.CommandPath(), len(s.values), s.Name)
		}
		for _, value := range s.values {
			if err := cmd.Flags().Set(s.Name, value); err != nil {
				return f.Errorf(s.Key, "%w", err)
			}
		}
	}
	return nil
}

// keepSettingsOf clears the keys of a file that belong to other methods.
func keepSettingsOf(method *learner.Method, f *config.File) {
	if method.Loss == "" {
		f.Loss = nil
	}
	if !method.TakesC {
		f.C, f.Tolerance = nil, 0
	}
	if !method.TakesEpochs {
		f.Epochs = 0
	}
	if !method.TakesBudget {
		f.Budget = 0
	}
}
