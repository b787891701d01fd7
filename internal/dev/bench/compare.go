package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
)

// A Setup says what to run, and how often.
type Setup struct {
	Doccls     string   // the binary
	TrainFlags []string // for doccls train
	// Script is called as "SCRIPT PEER CORPUS", and prints a [Result] as JSON.
	Script string
	// PeerCorpora, if set, is a folder in which the peers find a corpus by its name.
	// So doccls can read a copy in another form.
	PeerCorpora string
	Peers       []string
	Repeats     int
	PeerRepeats int       // at most Repeats
	Scratch     string    // a folder for models
	Log         io.Writer // takes a line a run
}

// A Result is one program's figures on one corpus. One that was not measured is 0.
type Result struct {
	Name string `json:"peer"`
	// Accuracy is the percentage of documents whose best label is true. Where they
	// have several labels, that is called precision at 1.
	Accuracy    float64 `json:"accuracy"`
	Multi       bool    `json:"-"`
	Train       float64 `json:"train_s"`
	Classify    float64 `json:"predict_s"`
	TrainMiB    float64 `json:"peak_mb"` // a peer's covers classifying too
	ClassifyMiB float64 `json:"-"`
	ModelMB     float64 `json:"model_mb"`
}

// A Comparison holds the medians on one corpus.
type Comparison struct {
	Corpus            string
	Doccls, OneThread Result
	Peers             []Result
}

// Compare trains and tests doccls and each peer. They take turns, so that a
// change in the machine's load falls on all of them.
func (s Setup) Compare(ctx context.Context, corpus string) (Comparison, error) {
	train, test, err := splits(corpus)
	if err != nil {
		return Comparison{}, err
	}
	runs := make([][]Result, 2+len(s.Peers))
	for repeat := range s.Repeats {
		for i := range runs {
			var r Result
			switch {
			case i == 0:
				r, err = s.doccls(ctx, "doccls", train, test)
			case i == 1:
				r, err = s.doccls(ctx, "doccls --threads 1", train, test, "--threads", "1")
			case repeat < s.PeerRepeats:
				r, err = s.peer(ctx, s.Peers[i-2], corpus)
			default:
				continue
			}
			if err != nil {
				return Comparison{}, err
			}
			_, _ = fmt.Fprintf(s.Log, "%s, run %d: %s trains in %.3f s and classifies in %.3f s\n", corpus, repeat+1, r.Name, r.Train, r.Classify)
			runs[i] = append(runs[i], r)
		}
	}
	c := Comparison{Corpus: filepath.Base(corpus), Doccls: medians(runs[0]), OneThread: medians(runs[1])}
	for _, peer := range runs[2:] {
		c.Peers = append(c.Peers, medians(peer))
	}
	return c, nil
}

func (s Setup) model() string { return filepath.Join(s.Scratch, "doccls.model") }

func (s Setup) train(ctx context.Context, data string, flags ...string) (usage, error) {
	return s.trainInto(ctx, s.model(), data, flags...)
}

func (s Setup) trainInto(ctx context.Context, model, data string, flags ...string) (usage, error) {
	return measure(ctx, nil, slices.Concat([]string{s.Doccls, "train", data, "-o", model}, s.TrainFlags, flags)...)
}

func (s Setup) doccls(ctx context.Context, name, train, test string, flags ...string) (Result, error) {
	training, err := s.train(ctx, train, flags...)
	if err != nil {
		return Result{}, err
	}
	classifying, err := measure(ctx, nil, append([]string{s.Doccls, "classify", s.model(), test, "--format", "json"}, flags...)...)
	if err != nil {
		return Result{}, err
	}
	var scores struct {
		Accuracy    *float64        `json:"accuracy"`
		PrecisionAt map[int]float64 `json:"precision_at"`
	}
	if err := printed(ctx, &scores, s.Doccls, "eval", s.model(), test, "--format", "json"); err != nil {
		return Result{}, err
	}
	if scores.Accuracy == nil {
		return Result{}, fmt.Errorf("%s eval printed no accuracy", s.Doccls)
	}
	model, err := os.Stat(s.model())
	if err != nil {
		return Result{}, err
	}
	best, ranked := scores.PrecisionAt[1]
	if !ranked {
		best = *scores.Accuracy
	}
	return Result{
		Name: name, Accuracy: 100 * best, Multi: best != *scores.Accuracy, ModelMB: float64(model.Size()) / 1e6,
		Train: training.seconds, TrainMiB: training.peakMiB, Classify: classifying.seconds, ClassifyMiB: classifying.peakMiB,
	}, nil
}

func (s Setup) peer(ctx context.Context, name, corpus string) (r Result, err error) {
	if s.PeerCorpora != "" {
		corpus = filepath.Join(s.PeerCorpora, filepath.Base(corpus))
	}
	if err = printed(ctx, &r, s.Script, name, corpus); err == nil && r.Name != name {
		err = fmt.Errorf("%s printed no result for %s", s.Script, name)
	}
	return r, err
}

// printed runs a command that prints JSON.
func printed[T any](ctx context.Context, into *T, command ...string) error {
	var out bytes.Buffer
	if _, err := measure(ctx, &out, command...); err != nil {
		return err
	}
	if err := json.Unmarshal(out.Bytes(), into); err != nil {
		return fmt.Errorf("the output of %s: %w", command[0], err)
	}
	return nil
}

// medians takes the median of each figure by itself.
func medians(runs []Result) Result {
	of := func(figure func(Result) float64) float64 {
		xs := make([]float64, len(runs))
		for i, r := range runs {
			xs[i] = figure(r)
		}
		return median(xs)
	}
	return Result{
		Name:        runs[0].Name,
		Multi:       runs[0].Multi,
		Accuracy:    of(func(r Result) float64 { return r.Accuracy }),
		Train:       of(func(r Result) float64 { return r.Train }),
		Classify:    of(func(r Result) float64 { return r.Classify }),
		TrainMiB:    of(func(r Result) float64 { return r.TrainMiB }),
		ClassifyMiB: of(func(r Result) float64 { return r.ClassifyMiB }),
		ModelMB:     of(func(r Result) float64 { return r.ModelMB }),
	}
}
