//go:build unix

package main

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/doccls/doccls/internal/app/filing"
)

// visibleFiles returns the contents of the files under dir, by their paths in it.
func visibleFiles(t *testing.T, dir string) fileTree {
	t.Helper()
	tree := fileTree{}
	noError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, e fs.DirEntry, err error) error {
		if err == nil && !e.IsDir() && !strings.HasPrefix(name, ".doccls/") {
			tree[name] = contentOf(t, filepath.Join(dir, name))
		}
		return err
	}))
	return tree
}

// deliver puts files into in/: every fifth piece by piece, every fifth under a
// temporary name, and the others in one burst.
func deliver(texts []string) error {
	for i, text := range texts {
		name := fmt.Sprintf("in/%03d.txt", i)
		var err error
		switch i % 5 {
		case 0:
			err = writeSlowly(name, text)
		case 1:
			if err = writeSlowly(name+".part", text); err == nil {
				err = os.Rename(name+".part", name)
			}
		}
		if err != nil {
			return err
		}
	}
	burst := fileTree{}
	for i, text := range texts {
		if i%5 > 1 {
			burst[fmt.Sprintf("burst/%03d.txt", i)] = text
		}
	}
	return burst.write("in")
}

func writeSlowly(name, text string) error {
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	for piece := range slices.Chunk([]byte(text), len(text)/3+1) {
		if _, err := file.Write(piece); err != nil {
			return err
		}
		time.Sleep(time.Millisecond)
	}
	return file.Close()
}

func TestAWatcherKilledAtSeededPointsFilesEachOf500FilesOnceAndWhole(t *testing.T) {
	if testing.Short() {
		t.Skip("takes some seconds")
	}
	withSamples(t)
	noError(t, os.Mkdir("in", 0o777))
	_, samples := demoDocuments()
	texts := make([]string, 500)
	for i := range texts {
		texts[i] = fmt.Sprintf("%03d %s", i, samples[i%len(samples)].Text)
	}
	delivered := make(chan error, 1)
	go func() { delivered <- deliver(texts) }()

	watch := func() *process {
		return startProcess(t, "sort", "mail.model", "in", "--into", "out", "--apply", "--watch", "--settle", "1s", "--format", "json")
	}
	filed := func() int {
		paths, _ := filepath.Glob("out/*/*.txt")
		return len(paths)
	}
	points := rand.New(rand.NewPCG(1, 8)).Perm(len(texts))[:6]
	for _, point := range slices.Sorted(slices.Values(points)) {
		p := watch()
		await(t, fmt.Sprint("file ", point), func() bool { return filed() > point })
		noError(t, p.Process.Kill())
		p.ends(t, -1)
	}
	noError(t, <-delivered)

	// One more file shows that the last watcher has dealt with all before it.
	p := watch()
	await(t, "the rest", func() bool { return filed() == len(texts) && !filing.Unfinished("out") })
	last := fileTree{"last.txt": "Please refund the last payment."}
	noError(t, last.write("in"))
	for !strings.Contains(p.receive(t), "last.txt") {
		continue
	}
	mentions(t, invoke(t, exitFailed, "undo", "out").stderr, "another doccls is sorting or watching")
	noError(t, p.Process.Signal(syscall.SIGTERM))
	p.ends(t, exitInterrupted)

	invoke(t, exitDone, "undo", "out")
	if got := visibleFiles(t, "in"); !maps.Equal(got, last) {
		t.Errorf("after one undo the inbox holds %q", got)
	}
	if got := slices.Sorted(maps.Values(visibleFiles(t, "out"))); !slices.Equal(got, texts) {
		t.Errorf("the archive holds %d files that are not the %d delivered", len(got), len(texts))
	}
}

func TestAWatcherTakesARetrainedModelButNotADamagedOne(t *testing.T) {
	inFolderWith(t, fileTree{
		"old.csv":  "text,label\napple pear,fruit\ncar bus,vehicle\n",
		"new.csv":  "text,label\napple pear,fruit\ncar bus,vehicle\nzzz qqq,noise\n",
		"in/a.txt": "zzz",
	})
	invoke(t, exitDone, "train", "old.csv", "-o", "m")
	p := startProcess(t, "sort", "m", "in", "--into", "out", "--apply", "--watch", "--settle", "20ms", "--poll", "20ms", "--format", "csv")
	mentions(t, p.receive(t), "id,action,destination,label,confidence,reason,duplicate_of")
	mentions(t, p.receive(t), "in/a.txt,stay", "no_evidence")

	noError(t, os.Truncate("m", 100))
	noError(t, fileTree{"b.txt": "apple"}.write("in"))
	mentions(t, p.receive(t), "in/b.txt,move,out/fruit/b.txt")
	noError(t, fileTree{"c.txt": "apple"}.write("in"))
	mentions(t, p.receive(t), "in/c.txt,stay", "duplicate,out/fruit/b.txt")

	invoke(t, exitDone, "train", "new.csv", "-o", "m")
	mentions(t, p.receive(t), "in/a.txt,move,out/noise/a.txt")
	noError(t, p.Process.Signal(os.Interrupt))
	p.ends(t, exitInterrupted)
	mentions(t, p.stderr.String(), "keeping the earlier model", "Loaded the new m")
}
