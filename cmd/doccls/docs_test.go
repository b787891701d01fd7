package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/doccls/doccls/internal/dev/testenv"
)

var (
	// A fenced block, and the comment on the line above it.
	fencedBlock = regexp.MustCompile("(?ms)(?:^ *<!-- (not run|exit|file|until|serves): ([^\n]*?) -->\n+)?^ *```(\\w*)\n(.*?)^ *```$")
	// Commands that fetch, build or test the checkout.
	checkoutCommand = regexp.MustCompile(`(?m)^ *(go |pip install |git clone |cd doccls\b|\.ci/run).*$`)
)

// TestCommandsInTheDocsRun runs each page's sh blocks in order. The README's
// start in an empty folder, and the others' in one that holds what demo --write
// writes and mail.model. A comment on the line above a block changes what is done
// with it, though the README may neither skip a block nor be given a file:
//
//	<!-- not run: REASON -->   it needs outside data or tools
//	<!-- exit: N -->           it must end with status N
//	<!-- file: NAME -->        it is saved as NAME
//	<!-- until: TEXT -->       it keeps running, and is stopped once it has printed TEXT
//	<!-- serves: ADDRESS -->   it starts a server on a free port, which later blocks call ADDRESS
func TestCommandsInTheDocsRun(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the docs' commands are for a POSIX shell")
	}
	root := testenv.Root(t)
	pages, _ := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	readme, _ := filepath.Glob(filepath.Join(root, "README.md"))
	if len(pages) == 0 {
		t.Fatal("docs/ has no pages")
	}
	for _, page := range append(readme, pages...) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			runPage(t, page)
		})
	}
}

func runPage(t *testing.T, page string) {
	dir, cache := t.TempDir(), t.TempDir()
	command := func(script string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "XDG_CACHE_HOME="+cache, "GORACE=atexit_sleep_ms=0", "no_proxy=127.0.0.1")
		return cmd
	}
	shell := func(script string, want int) {
		// The next block starts in the folder where this one ends.
		if out, err := command(`trap 'pwd >"$XDG_CACHE_HOME/pwd"' EXIT;` + script).CombinedOutput(); exitCode(err) != want {
			t.Fatalf("want exit status %d, got %v, from\n%s\n%s", want, err, script, out)
		}
		dir = strings.TrimSpace(contentOf(t, filepath.Join(cache, "pwd")))
	}
	text, err := os.ReadFile(page)
	noError(t, err)
	isReadme := filepath.Base(page) == "README.md"
	if !isReadme {
		shell("doccls demo --write . && doccls train mail -o mail.model", 0)
	}

	addresses := strings.NewReplacer()
	for _, block := range fencedBlock.FindAllStringSubmatch(strings.ReplaceAll(string(text), "\r\n", "\n"), -1) {
		directive, argument, language, body := block[1], block[2], block[3], addresses.Replace(block[4])
		switch {
		case isReadme && (directive == "file" || directive == "not run"):
			t.Errorf("a new user cannot run this as it stands:\n%s", body)
		case directive == "serves":
			if _, err := exec.LookPath("curl"); err != nil {
				t.Skip("curl is not on the PATH")
			}
			server := startServing(t, command("exec "+strings.TrimSpace(body)+" --listen 127.0.0.1:0"))
			addresses = strings.NewReplacer(argument, strings.TrimPrefix(server.url, "http://"))
			defer server.refusedNothing(t)
		case directive == "file":
			noError(t, fileTree{argument: body}.write(dir))
		case directive == "not run":
			t.Logf("not run, as it %s:\n%s", argument, body)
		case language == "sh" && strings.Contains(body, "localhost"):
			t.Fatalf("this block calls a server that no block has started:\n%s", body)
		case directive == "until":
			runUntil(t, command("DOCCLS_SETTLE=50ms exec "+body), argument)
		case language == "sh":
			status := 0
			if directive == "exit" {
				status, err = strconv.Atoi(argument)
				noError(t, err)
			}
			shell(checkoutCommand.ReplaceAllString(strings.ReplaceAll(body, "go run ./cmd/doccls", "doccls"), ""), status)
		case language == "bash" || language == "shell" || language == "console" || language == "" && strings.Contains(body, "doccls "):
			t.Errorf("mark this block sh to have it run, or text if it is not commands:\n%s", body)
		}
	}
}

// runUntil interrupts a command once a line of its output has this text.
func runUntil(t *testing.T, cmd *exec.Cmd, text string) {
	out, err := cmd.StdoutPipe()
	noError(t, err)
	cmd.Stderr = cmd.Stdout
	noError(t, cmd.Start())
	defer time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() }).Stop()
	var printed strings.Builder
	stopped := false
	for lines := bufio.NewScanner(out); lines.Scan(); {
		printed.WriteString(lines.Text() + "\n")
		if !stopped && strings.Contains(lines.Text(), text) {
			stopped = cmd.Process.Signal(os.Interrupt) == nil
		}
	}
	if err := cmd.Wait(); !stopped || err != nil && exitCode(err) != exitInterrupted {
		t.Fatalf("%v ended with %v before it printed %q:\n%s", cmd, err, text, &printed)
	}
}

func fileExists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func TestEveryVerbHasExamplesAndEveryFlagIsDocumented(t *testing.T) {
	pages, _ := filepath.Glob(filepath.Join(testenv.Root(t), "docs", "*.md"))
	var manual strings.Builder
	for _, page := range pages {
		text, err := os.ReadFile(page)
		noError(t, err)
		manual.Write(text)
	}
	documented := func(cmd *cobra.Command, phrase string) {
		if !regexp.MustCompile(phrase + `[^\w-]`).MatchString(manual.String()) {
			t.Errorf("%s: no page in docs/ mentions %s", cmd.Name(), phrase)
		}
	}
	for _, verb := range newRootCommand(newApp(nil, io.Discard, io.Discard)).Commands() {
		if verb.GroupID == otherJobs {
			continue
		}
		if !strings.Contains(verb.Example, "doccls "+verb.Name()) {
			t.Errorf("the help of %s has no example", verb.Name())
		}
		documented(verb, "doccls "+verb.Name())
		verb.Flags().VisitAll(func(flag *pflag.Flag) {
			if !flag.Hidden {
				documented(verb, "--"+flag.Name)
			}
		})
	}
}
