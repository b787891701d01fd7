// Command cmd runs the benchmarks of package bench.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/doccls/doccls/internal/base/atomicfile"
	"github.com/doccls/doccls/internal/base/bytesize"
	"github.com/doccls/doccls/internal/dev/bench"
)

const usage = `usage: go run ./internal/dev/bench/cmd MODE [flags] CORPUS...

  compare   accuracy, time, memory and model size, beside the peers
  race      wall time, CPU time and memory beside fastText, on the same files
  long      the first corpus as one document, under the model of each
  threads   training on two threads against one
  growth    training on each corpus against the one before
  classes   the same on synthetic corpora; each argument is a number of classes
  generate  write a synthetic corpus
  picture   draw docs/peers.svg from the tables in docs/

A CORPUS is a folder with train and test. For a mode's flags, run MODE -h`

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	if len(args) > 0 {
		switch flags := flag.NewFlagSet(args[0], flag.ExitOnError); args[0] {
		case "compare":
			return compare(ctx, flags, args[1:])
		case "race":
			return race(ctx, flags, args[1:])
		case "long":
			return long(ctx, flags, args[1:])
		case "threads":
			return measure(ctx, flags, args[1:], 31, each(func(s bench.Setup, corpus string) (fmt.Stringer, error) { return s.Speedup(ctx, corpus) }))
		case "growth":
			return measure(ctx, flags, args[1:], 5, func(s bench.Setup, corpora []string) error { return show(s.Growth(ctx, corpora)) })
		case "classes":
			return classes(ctx, flags, args[1:])
		case "generate":
			return generate(flags, args[1:])
		case "picture":
			svg, err := bench.Picture(os.DirFS("docs"))
			if err != nil {
				return err
			}
			return os.WriteFile(filepath.Join("docs", "peers.svg"), []byte(svg), 0o666)
		}
	}
	return errors.New(usage)
}

func compare(ctx context.Context, flags *flag.FlagSet, args []string) error {
	script := flags.String("script", filepath.Join("..", "shared", "peers", "run"), "the `program` that runs a peer")
	peers := flags.String("peers", "", "the peers' `names`, with commas between")
	peerRepeats := flags.Int("peer-repeats", 0, "run the peers only `N` times")
	peerCorpora := flags.String("peer-corpora", "", "the peers read the corpus of the same name in this `folder`")
	return measure(ctx, flags, args, 5, each(func(s bench.Setup, corpus string) (fmt.Stringer, error) {
		s.PeerCorpora = *peerCorpora
		s.Script, s.Peers, s.PeerRepeats = *script, strings.Fields(strings.ReplaceAll(*peers, ",", " ")), s.Repeats
		if *peerRepeats > 0 {
			s.PeerRepeats = *peerRepeats
		}
		return s.Compare(ctx, corpus)
	}))
}

func race(ctx context.Context, flags *flag.FlagSet, args []string) error {
	var rivals bench.Rivals
	flags.StringVar(&rivals.FastText, "fasttext", "fasttext", "fastText's `binary`")
	flags.StringVar(&rivals.Other, "other", "", "a second doccls `binary` to measure")
	copies := map[string]int{}
	flags.Func("copies", "classify the test split of a corpus N times over, as `NAME=N`; may be repeated", func(f string) (err error) {
		name, n, _ := strings.Cut(f, "=")
		if copies[name], err = strconv.Atoi(n); err != nil || copies[name] < 1 {
			return errors.New("want a name and a positive number, such as banking77=100")
		}
		return nil
	})
	return measure(ctx, flags, args, 5, func(s bench.Setup, corpora []string) error {
		var races bench.Races
		for _, corpus := range corpora {
			r, err := s.Race(ctx, corpus, cmp.Or(copies[filepath.Base(corpus)], 1), rivals)
			if err := show(r, err); err != nil {
				return err
			}
			races = append(races, r)
		}
		return show(races, nil)
	})
}

func classes(ctx context.Context, flags *flag.FlagSet, args []string) error {
	documents := flags.Int("documents", 20, "`N` documents a class")
	words := flags.Int("words", 12, "`N` words a document, on average")
	return measure(ctx, flags, args, 3, func(s bench.Setup, numbers []string) (err error) {
		counts := make([]int, len(numbers))
		for i, number := range numbers {
			counts[i], err = strconv.Atoi(number)
			if err != nil {
				return fmt.Errorf("%q is not a number of classes", number)
			}
		}
		return show(s.Classes(ctx, counts, *documents, *words))
	})
}

func long(ctx context.Context, flags *flag.FlagSet, args []string) error {
	size := bytesize.Size(60 << 20)
	flags.Var(&size, "bytes", "the most that the document's `size` may be")
	return measure(ctx, flags, args, 3, func(s bench.Setup, corpora []string) error {
		document, err := s.Join(corpora[0], int(size))
		if err != nil {
			return err
		}
		return each(func(s bench.Setup, corpus string) (fmt.Stringer, error) { return s.Long(ctx, corpus, document) })(s, corpora)
	})
}

func show(result fmt.Stringer, err error) error {
	if err == nil {
		fmt.Print("\n", result)
	}
	return err
}

// each returns a mode that prints a result for one corpus after another.
func each(on func(bench.Setup, string) (fmt.Stringer, error)) func(bench.Setup, []string) error {
	return func(s bench.Setup, corpora []string) error {
		for _, corpus := range corpora {
			if err := show(on(s, corpus)); err != nil {
				return err
			}
		}
		return nil
	}
}

// measure parses the flags that the timed modes share, and runs one on the corpora.
func measure(ctx context.Context, flags *flag.FlagSet, args []string, repeats int, mode func(s bench.Setup, corpora []string) error) (err error) {
	s := bench.Setup{Log: os.Stderr}
	flags.StringVar(&s.Doccls, "doccls", "", "the `binary` to measure (default: build this checkout's)")
	flags.IntVar(&s.Repeats, "repeats", repeats, "take the median of `N` runs")
	flags.Func("train", "a `flag` for doccls train, such as --auto or --max-size=2MB; may be repeated", func(f string) error {
		s.TrainFlags = append(s.TrainFlags, f)
		return nil
	})
	if flags.Parse(args) != nil || flags.NArg() == 0 || s.Repeats < 1 {
		return errors.New(usage)
	}
	if s.Scratch, err = os.MkdirTemp("", "doccls-bench-*"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(s.Scratch)) }()
	if s.Doccls == "" {
		if s.Doccls, err = bench.Build(ctx, s.Scratch); err != nil {
			return err
		}
	}
	fmt.Printf("%s/%s, %d cores, medians of %d runs\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), s.Repeats)
	return mode(s, flags.Args())
}

func generate(flags *flag.FlagSet, args []string) error {
	var s bench.Synthetic
	train, test := bytesize.Size(10e6), bytesize.Size(5e6)
	flags.Var(&train, "bytes", "the `size` of the training text")
	flags.Var(&test, "test-bytes", "the `size` of the test text, which does not depend on -bytes")
	flags.IntVar(&s.Classes, "classes", 20, "`N` classes")
	flags.IntVar(&s.Words, "words", 200, "`N` words a document, on average")
	seed := flags.Uint64("seed", 0, "`N` chooses the documents")
	compressed := flags.Bool("gzip", false, "write .jsonl.gz, which the peers need")
	if flags.Parse(args) != nil || flags.NArg() != 1 {
		return errors.New(usage)
	}
	if err := os.MkdirAll(flags.Arg(0), 0o777); err != nil {
		return err
	}
	for i, split := range []string{"train", "test"} {
		s.Bytes, s.Seed = int64([]bytesize.Size{train, test}[i]), 2**seed+uint64(i)
		name, write := filepath.Join(flags.Arg(0), split+".jsonl"), s.Write
		if *compressed {
			name += ".gz"
			write = func(w io.Writer) error {
				z := gzip.NewWriter(w)
				return errors.Join(s.Write(z), z.Close())
			}
		}
		if _, err := os.Lstat(name); err == nil {
			return fmt.Errorf("%s is there already; remove it or choose another folder", name)
		}
		if err := atomicfile.Write(name, write); err != nil {
			return err
		}
	}
	return nil
}
