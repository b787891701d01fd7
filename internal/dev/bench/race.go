package bench

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"

	"github.com/doccls/doccls/internal/base/output"
)

// Rivals are the binaries that doccls races: fastText's and, unless it is "", another doccls.
type Rivals struct{ FastText, Other string }

// The jobs of a race.
const (
	training = iota
	classifying
	starting // on one small file, with the model in the page cache
	jobs
)

// startsEach is how many starts are timed for one run of the longer jobs.
const startsEach = 5

type runner struct {
	name     string
	commands [jobs][]string
	used     [jobs]usage // the medians
}

// A Race holds what whole processes took on one corpus, each with its defaults.
type Race struct {
	corpus  string
	cores   int
	runners []runner // fastText first
}

// Race writes a corpus in fastText's format, with so many copies of its test
// split. The programs then take turns to train on and classify those same files.
func (s Setup) Race(ctx context.Context, corpus string, copies int, rivals Rivals) (Race, error) {
	in := func(name string) string { return filepath.Join(s.Scratch, name) }
	train, test, one := in("fasttext-train.txt"), in("fasttext-test.txt"), in("one.txt")
	if err := writeRace(corpus, copies, train, test, one); err != nil {
		return Race{}, err
	}
	forgetPeak()
	r := Race{corpus: filepath.Base(corpus), cores: runtime.NumCPU()}
	r.runners = []runner{{name: "fasttext", commands: [jobs][]string{
		{rivals.FastText, "supervised", "-input", train, "-output", in("fasttext"), "-thread", strconv.Itoa(r.cores), "-verbose", "0"},
		{rivals.FastText, "predict", in("fasttext.bin"), test},
		{rivals.FastText, "predict", in("fasttext.bin"), one},
	}}}
	enter := func(name, binary string) {
		model := in(name + ".model")
		r.runners = append(r.runners, runner{name: name, commands: [jobs][]string{
			append([]string{binary, "train", train, "-o", model}, s.TrainFlags...),
			{binary, "classify", model, test},
			{binary, "classify", model, one},
		}})
	}
	if enter("doccls", s.Doccls); rivals.Other != "" {
		enter("other", rivals.Other)
	}
	for job, repeats := range [jobs]int{s.Repeats, s.Repeats, startsEach * s.Repeats} {
		if err := r.run(ctx, job, repeats); err != nil {
			return Race{}, err
		}
	}
	return r, nil
}

func writeRace(corpus string, copies int, trainFile, testFile, oneFile string) error {
	train, test, err := splits(corpus)
	if err != nil {
		return err
	}
	if _, err := writeFastText(train, trainFile, 1); err != nil {
		return err
	}
	first, err := writeFastText(test, testFile, copies)
	if err != nil {
		return err
	}
	return os.WriteFile(oneFile, []byte(first), 0o666)
}

func (r Race) run(ctx context.Context, job, repeats int) error {
	runs := make([]struct{ seconds, cpu, peaks []float64 }, len(r.runners))
	for range repeats {
		for i := range runs {
			used, err := measure(ctx, nil, r.runners[i].commands[job]...)
			if err != nil {
				return err
			}
			u := &runs[i]
			u.seconds, u.cpu, u.peaks = append(u.seconds, used.seconds), append(u.cpu, used.cpu), append(u.peaks, used.peakMiB)
		}
	}
	for i, u := range runs {
		r.runners[i].used[job] = usage{median(u.seconds), median(u.cpu), median(u.peaks)}
	}
	return nil
}

func (r Race) String() string {
	t := output.NewTable(r.corpus, "train s", "CPU s", "serial", "MiB", "classify s", "CPU s", "MiB", "one file, ms")
	for _, p := range r.runners {
		train, classify := p.used[training], p.used[classifying]
		t.Add(output.Text(p.name), figure(train.seconds, 3), figure(train.cpu, 3), r.serial(train), figure(train.peakMiB, 0),
			figure(classify.seconds, 3), figure(classify.cpu, 3), figure(classify.peakMiB, 0), figure(1000*p.used[starting].seconds, 1))
	}
	return t.String()
}

// serial returns the share of the CPU time that, by Amdahl's law, ran on one core
// while the others were idle. It means something only on a quiet machine.
func (r Race) serial(u usage) output.Cell {
	if r.cores == 1 || u.cpu == 0 {
		return figure(0, 0)
	}
	share := min(1, (float64(r.cores)*u.seconds/u.cpu-1)/float64(r.cores-1))
	return output.Number(share, fmt.Sprintf("%.0f%%", 100*share))
}

// Races are those of the same programs on one corpus or more.
type Races []Race

// String returns how many times as fast as fastText each other program is.
func (races Races) String() (s string) {
	wall, cpu := func(u usage) float64 { return u.seconds }, func(u usage) float64 { return u.cpu }
	for p := 1; p < len(races[0].runners); p++ {
		heads := []string{races[0].runners[p].name + ", times as fast as fastText"}
		for _, r := range races {
			heads = append(heads, r.corpus)
		}
		t := output.NewTable(heads...)
		row := func(name string, job int, of func(usage) float64) {
			cells := []output.Cell{output.Text(name)}
			for _, r := range races {
				cells = append(cells, ratio(of(r.runners[0].used[job]), of(r.runners[p].used[job])))
			}
			t.Add(cells...)
		}
		row("train, wall time", training, wall)
		row("train, CPU time", training, cpu)
		row("classify, wall time", classifying, wall)
		row("classify, CPU time", classifying, cpu)
		row("one file, wall time", starting, wall)
		s += t.String() + "\n"
	}
	return s
}
