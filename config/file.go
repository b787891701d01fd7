package config

// A File is an experiment file. A zero field was not given, and means the
// default. A File encoded as JSON is itself a valid experiment file.
type File struct {
	// Schema tells an editor where the JSON Schema is. Nothing else reads it.
	Schema string `json:"$schema,omitempty"`
	// Title heads the report.
	Title string `json:"title,omitempty"`
	// Data are the data sets. The whole grid is tried on each.
	Data []Data `json:"data,omitempty"`

	// Kernel lists kernel expressions. "default" leaves the choice to the rule
	// that training uses when it is given none.
	Kernel []string `json:"kernel,omitempty"`
	// Learner lists learners, such as "svm" (the default) or "perceptron".
	Learner []string `json:"learner,omitempty"`
	// Loss lists the SVM's losses, such as "squared-hinge" (the default) or "hinge".
	Loss []string `json:"loss,omitempty"`
	// C lists the SVM's costs of a margin violation.
	C []float64 `json:"c,omitempty"`
	// Seed lists seeds. Each repeats the validation with another split.
	Seed []uint64 `json:"seed,omitempty"`

	// Tolerance is the SVM solver's stopping tolerance.
	Tolerance float64 `json:"tolerance,omitempty"`
	// Epochs is the perceptron's greatest number of passes.
	Epochs int `json:"epochs,omitempty"`
	// Budget is the most documents that a kernel perceptron stores.
	Budget int `json:"budget,omitempty"`
	// Threads is the number of cores to use. It never changes a result.
	Threads int `json:"threads,omitempty"`
	// Memory bounds the cache of kernel rows, as a size such as "2GB".
	Memory string `json:"memory,omitempty"`

	// Validation says how an experiment compares its candidates.
	Validation Validation `json:"validation,omitzero"`
	// Metric picks an experiment's winner: "accuracy" (the default) or "macro_f1".
	Metric string `json:"metric,omitempty"`
	// LearningCurve lists shares of the training documents, in (0, 1], with
	// which an experiment tries each candidate again.
	LearningCurve []float64 `json:"learning_curve,omitempty"`

	// Auto, for training only, searches for the kernel and C.
	Auto bool `json:"auto,omitempty"`
	// MaxSize, for training only, bounds the model, as a size such as "2MB".
	MaxSize string `json:"max_size,omitempty"`
	// Validate, for training only, lists paths of documents to calibrate on.
	Validate []string `json:"validate,omitempty"`

	path   string
	places places
}

// Data is one data set.
type Data struct {
	// Name tells the data set from the file's others. LoadFile derives it from the
	// first path if it is not given.
	Name string `json:"name,omitempty"`
	// Demo takes both splits from the embedded corpus, in place of Train and Test.
	Demo bool `json:"demo,omitempty"`
	// Train and Test list paths. LoadFile joins a relative one to the file's folder.
	Train []string `json:"train,omitempty"`
	Test  []string `json:"test,omitempty"`
	// TestShare, in place of Test, sets this share of Train aside as the test split.
	TestShare float64 `json:"test_share,omitempty"`
	// Sample makes an experiment use a stratified sample of about this many
	// training documents.
	Sample int `json:"sample,omitempty"`

	// The rest are the settings of corpora.Reader with the same names.
	TextColumn  string `json:"text_column,omitempty"`
	LabelColumn string `json:"label_column,omitempty"`
	Encoding    string `json:"encoding,omitempty"`
	SkipBadRows bool   `json:"skip_bad_rows,omitempty"`
}

// Validation splits the training documents by class, with duplicates on one
// side. At most one field is set; the default is 5 folds.
type Validation struct {
	// Folds is the k of k-fold cross-validation.
	Folds int `json:"folds,omitempty"`
	// HoldOut is the share of the documents that one split holds out.
	HoldOut float64 `json:"holdout,omitempty"`
}
