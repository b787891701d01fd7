package classifier

import (
	"cmp"
	"iter"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/setting"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train"
	"github.com/doccls/doccls/internal/train/learner"
	"github.com/doccls/doccls/internal/train/plan"
)

// A Learner is a way to learn from inner products.
type Learner string

// The learners. The zero Learner is the SVM.
const (
	SVM        Learner = "svm"
	Perceptron Learner = "perceptron"
	// Ridge is kernel ridge regression. It learns each document's Target, and is
	// the zero Learner where Schema.Target names a column.
	Ridge Learner = "ridge"
)

// A Loss is what an SVM charges for a document inside the margin.
type Loss string

// The losses. The zero Loss is SquaredHinge.
const (
	// SquaredHinge is LIBLINEAR's problem, with the bias as a constant feature.
	SquaredHinge Loss = "squared-hinge"
	// Hinge is LIBSVM's problem, with a free bias. It always trains on kernel rows.
	Hinge Loss = "hinge"
)

// Options say how to train. The zero value of each is its default.
type Options struct {
	// Kernel is an expression such as "norm(words(1..3, weight=tfidf))". The
	// default, "" or "default", is chosen by the shape of the data and on held-out documents,
	// and its weights are pruned and quantised. A kernel given here stays exact.
	Kernel string
	// Embed names a sentence encoder to add to the default kernel: "english",
	// "multilingual", a model on the Hugging Face hub, or a folder. Held-out documents
	// choose its weight, which may be zero. The program must import package encoder.
	Embed   string
	Learner Learner
	Loss    Loss
	// Schema is that of the reader which gave the documents. The model remembers
	// it, and with several text columns the default kernel is a sum over them.
	Schema corpora.Schema
	// C weighs the loss against the margin. It is 1 with a Kernel, and otherwise
	// chosen with the default one. Ridge adds 1/2C to the kernel's diagonal, and
	// chooses C on held-out documents with any kernel.
	C float64
	// Tolerance is how far the SVM's optimality conditions may be from holding.
	// It is 0.001 on kernel rows and 0.1 on explicit weights, which resolve no
	// less than 0.00001. The default kernel stops when a pass over the
	// documents improves the objective by less than 1%, on average
	// over each eight classes. With 500 classes or more, each trains on a
	// shortlist of the documents, unless a Tolerance is given.
	Tolerance float64
	Seed      uint64
	// Epochs is the perceptron's greatest number of passes, 10 by default.
	Epochs int
	// Budget is the most documents that a perceptron stores, for all classes together.
	Budget int
	// Auto searches for the kernel and C, or for the one that is not given, by
	// cross-validation on the training documents.
	Auto bool
	// Balanced aims at macro-F1, where small classes count as much as large ones.
	// Each class's score gets an offset, chosen on held-out answers, and confidence
	// is that of the shifted scores. With several labels a document, each gets
	// the threshold that is best for its own F1.
	Balanced bool
	// Validate replaces held-out training documents as the source of confidence
	// and thresholds. Give recent documents where the data drifts.
	Validate iter.Seq2[corpora.Document, error]
	// Unlabelled are more documents of the same kind, whose labels are ignored.
	// The model also learns from the classes guessed for them, unless held-out
	// true labels give cause for doubt: its Warnings then say so.
	// Confidence and held-out accuracy come from true labels only.
	Unlabelled iter.Seq2[corpora.Document, error]
	// Teacher names an encoder, as Embed does, that helps to guess the classes of
	// Unlabelled. The model does not need it. The default is Embed.
	Teacher string
	// Classes are lines of the form "name" or "name: a description". Each counts as an
	// example of its class, with underscores read as spaces, so there need be no
	// documents. They are never held out.
	Classes []string
	// MaxSize prunes and quantises explicit weights until the model fits in this
	// many bytes.
	MaxSize int64

	// Threads is the number of cores to use, by default all.
	Threads int
	// Memory is about the most bytes that training takes. With explicit weights
	// there is no bound by default; with one, data that would not fit goes to
	// temporary files, and the rarest n-grams are left out if their weights
	// would not. For a kernel that trains on rows it bounds the index and the
	// cached rows, 1 GiB by default.
	Memory int64
	// MaxSteps bounds the estimated work of a string kernel, 10¹² by default.
	MaxSteps float64
	// MaxClasses is 100,000 by default, and MaxKernelDepth 64.
	MaxClasses, MaxKernelDepth int
	// Progress, if not nil, is called as the work goes on, from one goroutine at a time.
	Progress func(Progress)
}

// Progress says how far one stage of training has come.
type Progress struct {
	// Stage is "reading", "encoding", "searching", "guessing" or "training".
	Stage string
	// Total is 0 where it is not known.
	Done, Total int
}

// Check returns the error that Train would give for the options alone.
func (o Options) Check() error {
	if _, err := learner.Find(string(o.Learner), string(o.Loss)); err != nil {
		return err
	}
	if o.Teacher != "" && o.Unlabelled == nil {
		return setting.Errorf("%v guesses the classes of unlabelled documents; give some with %v", setting.Teacher, setting.Unlabelled)
	}
	if len(o.Classes) > 0 && o.job().Method().Regresses {
		return setting.Errorf("a regression has no classes; leave out %v", setting.Classes)
	}
	return cmp.Or(o.Schema.Check(), o.job().Check())
}

// job returns the options as the training driver takes them.
func (o Options) job() train.Job {
	method, schema := learner.Named(string(o.Learner), string(o.Loss)), ownSchema(o.Schema)
	if schema.Target != "" && o.Learner == "" && o.Loss == "" {
		method = learner.Of(model.Ridge)
	}
	if method.Regresses {
		schema.Target = cmp.Or(schema.Target, "target")
	}
	job := train.Job{Validation: o.Validate, Classes: o.Classes, Recipe: plan.Recipe{
		Kernel: plan.KernelNamed(o.Kernel), Embed: o.Embed, Schema: schema, Learner: method.Number(),
		Tolerance: o.Tolerance, Seed: o.Seed, Epochs: o.Epochs, Budget: o.Budget, Auto: o.Auto, Balanced: o.Balanced, MaxSize: o.MaxSize,
		Threads: o.Threads, Memory: o.Memory, MaxSteps: o.MaxSteps, MaxClasses: o.MaxClasses, MaxKernelDepth: o.MaxKernelDepth,
	}}
	if o.C != 0 {
		job.Cs = []float64{o.C}
	}
	if o.Progress != nil {
		job.Progress = func(stage string, done, total int) { o.Progress(Progress{stage, done, total}) }
	}
	return job
}
