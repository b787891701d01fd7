package filing

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/doccls/doccls/internal/dev/testenv"
)

// victimVariable makes the test binary a process that sorts or undoes, and is
// killed at a given step. Its argument is the root folder.
const victimVariable = "FILING_TEST_VICTIM"

func TestMain(m *testing.M) {
	if orders := os.Getenv(victimVariable); orders != "" {
		victim(orders, os.Args[1])
	}
	testenv.Seed()
	os.Exit(m.Run())
}

func victim(orders, root string) {
	j := newJob(root)
	var undo bool
	var left int
	_, err := fmt.Sscan(orders, &undo, &j.copy, &j.crossDevice, &left)
	j.step = func() {
		if left--; left < 0 {
			self, _ := os.FindProcess(os.Getpid())
			_ = self.Kill()
			select {}
		}
	}
	if err == nil && undo {
		_, err = j.undo()
	} else if err == nil {
		_, err = j.sort(context.Background())
	}
	fmt.Println("ended:", err)
	os.Exit(0)
}

// kill runs a sort or an undo in a process that gets SIGKILL before this step,
// and reports whether it got so far.
func kill(t *testing.T, root string, j job, undo bool, step int) bool {
	t.Helper()
	cmd := exec.Command(os.Args[0], root)
	cmd.Env = append(os.Environ(), "GORACE=atexit_sleep_ms=0", fmt.Sprintf("%s=%v %v %v %d", victimVariable, undo, j.copy, j.crossDevice, step))
	said, err := cmd.CombinedOutput()
	if _, killed := errors.AsType[*exec.ExitError](err); killed && len(said) == 0 {
		return true
	}
	if err != nil || string(said) != "ended: <nil>\n" && !strings.Contains(string(said), ErrNothingToUndo.Error()) {
		t.Fatalf("the process failed: %v: %s", err, said)
	}
	return false
}

// The three kinds of sort have 100 points between them. After a third of the
// kills, the process that resumes or undoes is killed as well.
func TestSortKilledAtAHundredSeededPointsLosesNothing(t *testing.T) {
	start := files{"out/tax/0.txt": "old", "inbox/stays": "unsure"}
	for i := range 9 {
		label := []string{"tax", "rent", "../x"}[i%3]
		start[fmt.Sprintf("inbox/%d/%d.txt", i%2, i/2)] = fmt.Sprint(label, " ", strings.Repeat(fmt.Sprint(i), 1+i*5000))
	}
	random := rand.New(rand.NewPCG(4, 7))
	for _, kind := range []struct {
		copy, crossDevice bool
		points            int
	}{{false, false, 25}, {false, true, 45}, {true, false, 30}} {
		prepare := func() (string, job) {
			root := t.TempDir()
			write(t, root, start)
			j := newJob(root)
			j.copy, j.crossDevice = kind.copy, kind.crossDevice
			return root, j
		}
		root, j := prepare()
		before, steps := snapshot(t, root), 0
		j.step = func() { steps++ }
		says(t, j.mustSort(t))
		sorted := contents(t, root)

		for n, step := range random.Perm(steps)[:kind.points] {
			root, j := prepare()
			nothingIsLost := func() {
				t.Helper()
				present := slices.Collect(maps.Values(contents(t, root)))
				for name, text := range start {
					if !slices.Contains(present, text) {
						t.Fatalf("%+v: killed at step %d, the bytes of %s are nowhere", kind, step, name)
					}
				}
			}
			if !kill(t, root, j, false, step) {
				t.Fatalf("%+v: the sort ended before step %d", kind, step)
			}
			nothingIsLost()
			resume := n%2 == 0
			if n%3 == 0 {
				kill(t, root, j, !resume, random.IntN(step+1))
				nothingIsLost()
			}
			if resume {
				j.mustSort(t)
				equal(t, contents(t, root), sorted)
			}
			u, err := j.undo()
			if !errors.Is(err, ErrNothingToUndo) {
				must(t, err)
			}
			says(t, failures(u.Moves))
			equal(t, snapshot(t, root), before)
		}
	}
}

func TestUndoKilledAtEveryStepCanBeRunAgain(t *testing.T) {
	eachDisk(t, func(t *testing.T, root string, j job) {
		write(t, root, files{"inbox/a": "tax 1", "inbox/b": "rent 2", "out/tax/a": "old"})
		before := snapshot(t, root)
		for step, killed := 0, true; killed; step++ {
			says(t, j.mustSort(t))
			killed = kill(t, root, j, true, step)
			if u, err := j.undo(); !errors.Is(err, ErrNothingToUndo) {
				must(t, err)
				says(t, failures(u.Moves))
			}
			equal(t, snapshot(t, root), before)
		}
	})
}
