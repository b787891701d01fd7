package main

import (
	"errors"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/doccls/doccls/internal/dev/testenv"
)

// TestMain puts this test binary on the PATH under the name doccls.
func TestMain(m *testing.M) {
	testenv.Seed()
	testscript.Main(m, map[string]func(){"doccls": main})
}

// TestScripts runs the transcripts in testdata/script. Beside testscript's own
// commands they have:
//
//	status N PROGRAM ARG...   run a program, and require exit status N
//	samples                   write the data of demo --write
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("XDG_CACHE_HOME", env.WorkDir+"/.cache")
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status":  scriptStatus,
			"samples": func(ts *testscript.TestScript, _ bool, _ []string) { ts.Check(writeSamples(ts.MkAbs("."))) },
		},
	})
}

func scriptStatus(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N PROGRAM ARG...")
	}
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	if got := exitCode(ts.Exec(args[1], args[2:]...)); got != want {
		ts.Fatalf("exit status %d, want %d", got, want)
	}
}

// exitCode returns -1 for a program that did not start, or was killed.
func exitCode(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	if err != nil {
		return -1
	}
	return 0
}
