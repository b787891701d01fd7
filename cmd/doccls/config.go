package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/config"
	"github.com/doccls/doccls/internal/train/learner"
)

// A configValue is what a file gives for one key. Its flag has the same name.
type configValue struct {
	key    string
	values []string
}

func listed[T any](key string, values []T) configValue {
	s := configValue{key: key}
	for _, v := range values {
		s.values = append(s.values, fmt.Sprint(v))
	}
	return s
}

func single[T comparable](key string, value T) configValue {
	if value == *new(T) {
		return configValue{key: key}
	}
	return listed(key, []T{value})
}

// applyConfig sets the flags of cmd that are not yet Changed from the file at
// path, and returns the training data that the file names.
func applyConfig(cmd *cobra.Command, path string) (data []string, err error) {
	f, err := config.LoadFile(path)
	if err != nil {
		return nil, err
	}
	if err := applySettings(cmd, f, listed("learner", f.Learner)); err != nil {
		return nil, err
	}
	settings := []configValue{
		listed("seed", f.Seed), single("threads", f.Threads), single("memory", f.Memory),
		single("auto", f.Auto), single("max_size", f.MaxSize), listed("validate", f.Validate),
	}
	if !slices.Equal(f.Kernel, []string{"default"}) {
		settings = append(settings, listed("kernel", f.Kernel))
	}
	// As in an experiment, each learner takes only its own settings.
	method := learner.Default()
	if flag := cmd.Flags().Lookup("learner"); flag != nil {
		method = learner.Named(flag.Value.String(), "")
	}
	settings = append(settings, settingsOf(method, f)...)

	needsData := cmd.Name() == "train" && cmd.Flags().NArg() == 0
	for _, d := range f.Data {
		reading := []configValue{
			single("data[0].text_column", d.TextColumn), single("data[0].label_column", d.LabelColumn),
			single("data[0].encoding", d.Encoding), single("data[0].skip_bad_rows", d.SkipBadRows),
		}
		if len(f.Data) > 1 && (needsData || slices.ContainsFunc(reading, func(s configValue) bool { return s.values != nil })) {
			return nil, f.Errorf("data[1]", "%s takes one data set; doccls experiment takes several", cmd.CommandPath())
		}
		if d.Demo && needsData {
			return nil, f.Errorf("data[0].demo", "the embedded corpus is for doccls experiment; name DATA to train on")
		}
		settings, data = append(settings, reading...), d.Train
	}
	return data, applySettings(cmd, f, settings...)
}

func applySettings(cmd *cobra.Command, f *config.File, settings ...configValue) error {
	for _, s := range settings {
		name := strings.ReplaceAll(strings.TrimPrefix(s.key, "data[0]."), "_", "-")
		flag := cmd.Flags().Lookup(name)
		if flag == nil || flag.Changed {
			continue
		}
		if len(s.values) > 1 && s.key != "validate" {
			return f.Errorf(s.key, "%s takes one value, not %d; pick one with --%s, or compare them with doccls experiment",
				cmd.CommandPath(), len(s.values), name)
		}
		for _, value := range s.values {
			if err := cmd.Flags().Set(name, value); err != nil {
				return f.Errorf(s.key, "%w", err)
			}
		}
	}
	return nil
}

// settingsOf returns those of a file's settings that belong to a method.
func settingsOf(method *learner.Method, f *config.File) (settings []configValue) {
	if method.Loss != "" {
		settings = append(settings, listed("loss", f.Loss))
	}
	if method.TakesC {
		settings = append(settings, listed("c", f.C), single("tolerance", f.Tolerance))
	}
	if method.TakesEpochs {
		settings = append(settings, single("epochs", f.Epochs))
	}
	if method.TakesBudget {
		settings = append(settings, single("budget", f.Budget))
	}
	return settings
}
