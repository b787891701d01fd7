package experiment

import (
	"fmt"
	"strings"

	"github.com/doccls/doccls/config"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/train/learner"
)

// A command is the words of a shell command.
type command []string

// add gives a flag each of its values that is not zero.
func add[T comparable](c *command, flag string, values ...T) {
	for _, value := range values {
		if value != *new(T) {
			*c = append(*c, "--"+flag, output.ShellWord(fmt.Sprint(value)))
		}
	}
}

func (c *command) addIf(flag string, is bool) {
	if is {
		*c = append(*c, "--"+flag)
	}
}

// command returns the "doccls train" that gives the bytes of a data set's winner.
func (r run) command(d config.Data, w Winner) string {
	c, opts := command{"doccls", "train"}, r.design.options(w.Candidate)
	for _, path := range d.Train {
		if strings.HasPrefix(path, "-") {
			path = "./" + path
		}
		c = append(c, output.ShellWord(path))
	}
	c.addIf("demo", d.Demo)
	add(&c, "test-share", d.TestShare)
	add(&c, "sample", d.Sample)
	add(&c, "text-column", opts.Schema.Text...)
	add(&c, "label-column", opts.Schema.Labels...)
	add(&c, "target-column", d.TargetColumn)
	add(&c, "vector-column", d.VectorColumn)
	add(&c, "group-column", d.GroupColumn)
	add(&c, "encoding", d.Encoding)
	c.addIf("skip-bad-rows", d.SkipBadRows)
	c = append(c, r.ReaderFlags...)

	add(&c, "kernel", strings.NewReplacer("\n", " ", "\r", " ", "\t", " ").Replace(w.Kernel))
	if w.Learner != learner.Default().Learner {
		add(&c, "learner", w.Learner)
	}
	if !w.method().HasDefaultLoss() {
		add(&c, "loss", w.Loss)
	}
	add(&c, "c", opts.C)
	add(&c, "tolerance", opts.Tolerance)
	add(&c, "epochs", opts.Epochs)
	add(&c, "budget", opts.Budget)
	add(&c, "seed", opts.Seed)
	add(&c, "memory", r.design.memory)
	c.addIf("balanced", opts.Balanced)
	return strings.Join(append(c, "-o", output.ShellWord(w.Model)), " ")
}
