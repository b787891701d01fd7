package main

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/config"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/flags"
	"github.com/doccls/doccls/internal/base/setting"
)

func someVerbHas(flag string) bool {
	verbs := newRootCommand(newApp(nil, io.Discard, io.Discard)).Commands()
	return slices.ContainsFunc(verbs, func(verb *cobra.Command) bool { return verb.Flag(flag) != nil })
}

func TestEverySettingIsAFlag(t *testing.T) {
	for _, s := range setting.All {
		if !someVerbHas(flags.Name(s.Option)) {
			t.Errorf(`no flag sets %v; give a field of config.File the tag option:"%[1]v"`, s)
		}
	}
}

func TestEveryDefaultIsOneThatItsFlagTakes(t *testing.T) {
	for _, verb := range newRootCommand(newApp(nil, io.Discard, io.Discard)).Commands() {
		for _, d := range flags.Of[config.File]() {
			if flag := verb.Flag(d.Name); flag != nil && d.Default != "" {
				noError(t, flag.Value.Set(d.Default))
			}
		}
	}
}

func TestEveryConfigKeyIsAFlagOrSaysThatItIsNone(t *testing.T) {
	for _, key := range slices.Concat(flagKeys("", config.File{}), flagKeys("data.", config.Data{})) {
		if !someVerbHas(key.Name) {
			t.Errorf(`no verb has --%s; add it, or tag %s with flag:"-"`, key.Name, key.Key)
		}
	}
}

func TestEveryFlagOfTrainAndSortIsAConfigKey(t *testing.T) {
	keys, root := flagKeys("", config.File{}), newRootCommand(newApp(nil, io.Discard, io.Discard))
	for _, name := range []string{"train", "sort"} {
		verb, _, err := root.Find([]string{name})
		noError(t, err)
		check := func(flag *pflag.Flag) {
			i := slices.IndexFunc(keys, func(k configValue) bool { return k.Name == flag.Name && (k.Verb == "" || k.Verb == name) })
			// The last three are keys of a data set, which only an experiment follows.
			if i < 0 && !slices.Contains([]string{"config", "demo", "test-share", "sample"}, flag.Name) {
				t.Errorf("%s --%s has no key; add a field to config.File, and run go test ./config -update", name, flag.Name)
			}
		}
		verb.LocalFlags().VisitAll(check)
		verb.InheritedFlags().VisitAll(check)
	}
}

func TestARefusalNamesTheFlagAlsoWhenItIsQuotedInAnother(t *testing.T) {
	dir := t.TempDir()
	table := filepath.Join(dir, "long.csv")
	if err := os.WriteFile(table, []byte("text,label\ntoo long,a\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	reader := corpora.Reader{MaxText: 3, SkipBadRows: true, Unlabelled: true}
	_, err := classifier.Train(t.Context(), reader.Open(table), classifier.Options{})
	if err == nil || !strings.HasSuffix(err.Error(), "Reader.MaxText") || !strings.HasSuffix(flags.Message(err), "--max-text") {
		t.Errorf("got %v", err)
	}
}
