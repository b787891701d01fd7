package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func newRootCommand(app *app) *cobra.Command {
	var configFile string
	root := &cobra.Command{
		Use:   "doccls",
		Short: "Classify documents with string kernels",
		Long: `doccls learns to classify documents from examples, with string kernels.

Every flag can also be set in the environment: --max-text is DOCCLS_MAX_TEXT.
Exit status: 0 done, 1 failed, 2 wrong usage, 3 done but some inputs were
skipped, 4 check found the model stale, 130 interrupted.`,
		Example: `  doccls demo                         # see it work; needs no data
  doccls demo --write .               # write sample data for the next two lines
  doccls train mail/ -o mail.model    # mail/ has one subfolder a class
  doccls classify mail.model inbox/`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, args []string) error {
			// Each source sets only the flags that those before it left unchanged.
			if err := applyEnvironment(cmd.Flags()); err != nil {
				return err
			}
			if configFile != "" {
				var err error
				if app.config, err = applyConfig(cmd, configFile); err != nil {
					return err
				}
			}
			if err := cmd.ValidateRequiredFlags(); err != nil {
				return err
			}
			if err := cmd.ValidateFlagGroups(); err != nil {
				return err
			}
			app.started = true
			return app.checkStdout(args...)
		},
	}
	root.SetIn(app.stdin)
	root.SetOut(app.stdout)
	root.SetErr(app.stderr)
	root.SetUsageFunc(app.writeUsage)
	root.PersistentFlags().Var(&app.format, "format", "write results as table, json or csv")
	completeWith(root, "format", "table", "json", "csv")
	root.PersistentFlags().StringVar(&configFile, "config", "", "take settings from this YAML, TOML or JSON `FILE`")

	cobra.EnableCommandSorting = false
	for _, job := range jobs {
		root.AddGroup(&cobra.Group{ID: job.title, Title: job.title})
		for _, newVerb := range job.verbs {
			verb := newVerb(app)
			verb.GroupID, verb.Flags().SortFlags = job.title, false
			refuseRepeatedColumns(verb)
			verb.SuggestFor = append(verb.SuggestFor, otherToolsVerbs[verb.Name()]...)
			root.AddCommand(verb)
		}
	}
	root.SetHelpCommandGroupID(otherJobs)
	root.SetCompletionCommandGroupID(otherJobs)
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return plainFlagError(err) })
	refuseUnknownTopics(root)
	return root
}

// refuseUnknownTopics makes "help nonsense" and "completion nonsense" wrong
// usage. Left to cobra, they succeed.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Args = func(_ *cobra.Command, args []string) error {
				_, _, err := root.Find(args)
				return err
			}
		case "completion":
			cmd.RunE = func(*cobra.Command, []string) error { return usagef("name a shell: bash, zsh, fish or powershell") }
		}
	}
}

// plainFlagError words a number that does not parse for people, not programmers.
func plainFlagError(err error) error {
	invalid, ok := errors.AsType[*pflag.InvalidValueError](err)
	if !ok || !errors.Is(err, strconv.ErrSyntax) {
		return err
	}
	want := "a whole number"
	switch invalid.GetFlag().Value.Type() {
	case "float64":
		want = "a number"
	case "bool":
		want = "true or false"
	}
	return fmt.Errorf("--%s is %q; it must be %s", invalid.GetFlag().Name, invalid.GetValue(), want)
}

// applyEnvironment sets each flag that was not given from its DOCCLS_ variable.
func applyEnvironment(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		name := "DOCCLS_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		value := os.Getenv(name)
		if value == "" || flag.Changed || flag.Name == "help" || err != nil {
			return
		}
		if err = flags.Set(flag.Name, value); err != nil {
			err = fmt.Errorf("%s: %w", name, plainFlagError(err))
		}
	})
	return err
}

// takes accepts the arguments named in a verb's Use line: "MODEL" is required,
// "[PATH]" optional, and a name with "..." may be repeated.
func takes(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < len(names) && !strings.HasPrefix(names[len(args)], "[") {
			return fmt.Errorf("%s is missing: doccls %s", strings.TrimSuffix(names[len(args)], "..."), cmd.Use)
		}
		if len(args) > 0 && len(names) > 0 && names[0] == "MODEL" && isFolder(args[0]) {
			return fmt.Errorf("%s is a folder, not a doccls model; the model comes first: doccls %s", args[0], cmd.Use)
		}
		if len(args) > len(names) && (len(names) == 0 || !strings.Contains(names[len(names)-1], "...")) {
			return fmt.Errorf("unexpected argument %q: doccls %s", args[len(names)], cmd.Use)
		}
		return nil
	}
}

// completeWith has the shell offer these values for a flag.
func completeWith(cmd *cobra.Command, flag string, values ...string) {
	// It fails only if the flag is not defined.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

// release returns the module's version, as the Go tool recorded it.
func release() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func version() string {
	return fmt.Sprintf("%s (%s %s/%s)", release(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
