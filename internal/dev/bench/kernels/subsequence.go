package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// kernlab prints the seconds that the matrix alone took, and then its values.
// It is left unnormalised, which would cost kernlab three comparisons a pair.
const kernlab = `suppressMessages(library(kernlab))
args <- commandArgs(TRUE)
k <- stringdot(length = as.integer(args[2]), lambda = 0.5, type = "sequence", normalized = FALSE)
texts <- as.list(readLines(args[1]))
took <- system.time(g <- kernelMatrix(k, texts))
cat(sprintf("%.17g", c(took[["elapsed"]], took[["user.self"]] + took[["sys.self"]], g)))`

// subsequence computes one Gram matrix. doccls's time is the whole process's,
// with the eigenvalues and the output; kernlab's is that of the matrix alone.
func (b *benchmark) subsequence(ctx context.Context, path string) error {
	docs, err := read(path, 1)
	if err != nil {
		return err
	}
	docs = docs[:min(len(docs), b.texts)]
	var lines strings.Builder
	for i := range docs {
		// kernlab compares bytes and folds nothing, so both get plain lower case.
		text := strings.Join(strings.FieldsFunc(strings.ToLower(docs[i].Text), func(r rune) bool { return r <= ' ' || r > '~' }), " ")
		docs[i].Text = strings.TrimSpace(text[:min(len(text), b.length)])
		lines.WriteString(docs[i].Text + "\n")
	}
	table, plain, script := filepath.Join(b.dir, "texts.jsonl"), filepath.Join(b.dir, "texts.txt"), filepath.Join(b.dir, "gram.R")
	if err := errors.Join(write(table, docs), os.WriteFile(plain, []byte(lines.String()), 0o600), os.WriteFile(script, []byte(kernlab), 0o600)); err != nil {
		return err
	}
	ours, err := measure(ctx, b.repeats, b.doccls, "gram", fmt.Sprintf("subsequence(%d, decay=0.5)", b.k), table, "--format", "json")
	if err != nil {
		return err
	}
	theirs, err := measure(ctx, 1, "Rscript", script, plain, strconv.Itoa(b.k))
	if err != nil {
		return err
	}
	var gram struct{ Matrix [][]float64 }
	var numbers []float64
	list := "[" + strings.Join(strings.Fields(string(theirs.stdout)), ",") + "]"
	if err := errors.Join(json.Unmarshal(ours.stdout, &gram), json.Unmarshal([]byte(list), &numbers)); err != nil {
		return err
	}
	if len(numbers) != 2+len(docs)*len(docs) {
		return fmt.Errorf("kernlab printed %d numbers", len(numbers))
	}
	report("gram", "kernlab", ours, timing{wall: numbers[0], cpu: numbers[1]})
	var worst float64
	for i, row := range gram.Matrix {
		for j, v := range row {
			if peer := numbers[2+i*len(docs)+j]; peer != v {
				worst = max(worst, math.Abs(peer-v)/max(peer, v))
			}
		}
	}
	fmt.Printf("the greatest relative difference is %.1e\n", worst)
	if worst > 1e-9 {
		return errors.New("the matrices differ")
	}
	return nil
}
