package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
)

// gaussian is LIBSVM's RBF kernel with γ = 1/2σ² on the exported vectors.
const gaussian, gamma = "gaussian(norm(words(1..3, weight=tfidf)), sigma=1)", "0.5"

// svm trains and classifies two classes. doccls starts from the text, and
// LIBSVM from the vectors that doccls exports.
func (b *benchmark) svm(ctx context.Context, trainPath, testPath string) (err error) {
	in := func(name string) string { return filepath.Join(b.dir, name) }
	for name, path := range map[string]string{"train.jsonl": trainPath, "test.jsonl": testPath} {
		docs, err := read(path, b.every)
		if err = errors.Join(err, write(in(name), docs)); err != nil {
			return err
		}
	}
	// run does nothing once a command has failed.
	run := func(repeats int, command ...string) (t timing) {
		if err == nil {
			t, err = measure(ctx, repeats, command...)
		}
		return t
	}
	train := run(b.repeats, b.doccls, "train", in("train.jsonl"), "-o", in("model"), "--kernel", gaussian, "--loss", "hinge")
	classify := run(b.repeats, b.doccls, "classify", in("model"), in("test.jsonl"))
	inspected := run(1, b.doccls, "inspect", in("model"), "--format", "json")
	evaluated := run(1, b.doccls, "eval", in("model"), in("test.jsonl"), "--format", "json")
	for _, split := range []string{"train", "test"} {
		if vectors := run(1, b.doccls, "export", in(split+".jsonl"), "--model", in("model")); err == nil {
			err = os.WriteFile(in(split+".libsvm"), vectors.stdout, 0o600)
		}
	}
	peerTrain := run(1, "svm-train", "-m", "1000", "-g", gamma, in("train.libsvm"), in("peer"))
	peerClassify := run(1, "svm-predict", in("test.libsvm"), in("peer"), in("answers"))
	if err != nil {
		return err
	}
	var ours struct {
		Accuracy float64
		Machines []struct {
			Objective      float64
			SupportVectors int `json:"support_vectors"`
		}
	}
	if err := errors.Join(json.Unmarshal(inspected.stdout, &ours), json.Unmarshal(evaluated.stdout, &ours)); err != nil {
		return err
	}
	if len(ours.Machines) != 1 {
		return errors.New("the data must have two classes: with more, LIBSVM solves other problems")
	}
	m, objective := ours.Machines[0], find(`obj = ([^,]+)`, peerTrain.stdout)
	report("train", "svm-train", train, peerTrain)
	report("classify", "svm-predict", classify, peerClassify)
	fmt.Printf("doccls    objective %.6f, %d support vectors, %.2f%% right\n", m.Objective, m.SupportVectors, 100*ours.Accuracy)
	fmt.Printf("LIBSVM    objective %.6f, %.0f support vectors, %.2f%% right\n",
		objective, find(`Total nSV = (\d+)`, peerTrain.stdout), find(`Accuracy = ([^%]+)`, peerClassify.stdout))
	if !(math.Abs(m.Objective/objective-1) <= 1e-4) {
		return errors.New("the objectives differ")
	}
	return nil
}

// find returns the number that pattern's group matches in text, or NaN.
func find(pattern string, text []byte) float64 {
	if match := regexp.MustCompile(pattern).FindSubmatch(text); match != nil {
		if v, err := strconv.ParseFloat(string(match[1]), 64); err == nil {
			return v
		}
	}
	return math.NaN()
}
