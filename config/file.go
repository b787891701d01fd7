package config

// Each field below is the one definition of a key:
//
//   - Its json tag is the key.
//   - Its want tag, if any, names the rule that its values keep (see rules).
//   - The first paragraph of its comment describes it in schema.json, which
//     "go test ./config -update" writes.
//   - Under --config it sets the flag of the same name, in each verb that has one,
//     unless its flag tag is "-". A flag's variable follows from the flag.

// A File is an experiment file. A zero field was not given, and means the
// default. A File encoded as JSON is itself a valid experiment file.
type File struct {
	// Where an editor finds this schema. doccls ignores it.
	Schema string `json:"$schema,omitempty" flag:"-"`
	// The report's heading.
	Title string `json:"title,omitempty" flag:"-"`
	// Data sets. Every candidate is tried on each.
	Data []Data `json:"data,omitempty" flag:"-"`

	// Kernel expressions, or "default".
	//
	// "default" leaves the choice to the rule that training uses when it is given none.
	Kernel []string `json:"kernel,omitempty" want:"kernel"`
	// Learners. The default is svm.
	Learner []string `json:"learner,omitempty" want:"learner"`
	// The SVM's losses. The default is squared-hinge.
	Loss []string `json:"loss,omitempty" want:"loss"`
	// The SVM's costs of a margin violation.
	C []float64 `json:"c,omitempty" want:"positive"`
	// Seeds. Each repeats the validation with other splits.
	Seed []uint64 `json:"seed,omitempty"`

	// The SVM solver's stopping tolerance.
	Tolerance float64 `json:"tolerance,omitempty" want:"positive"`
	// The perceptron's greatest number of passes.
	Epochs int `json:"epochs,omitempty" want:"1 or more"`
	// The most documents that a kernel perceptron stores; 0 is no limit.
	Budget int `json:"budget,omitempty"`
	// Cores to use; 0 is all. It never changes a result.
	Threads int `json:"threads,omitempty"`
	// The bound on cached kernel rows, such as 2GB.
	Memory string `json:"memory,omitempty" want:"size"`

	// How candidates are compared on the training data. The default is 5 folds.
	Validation Validation `json:"validation,omitzero" flag:"-"`
	// What picks the winner. The default is accuracy.
	//
	// It is "accuracy" or "macro_f1".
	Metric string `json:"metric,omitempty" want:"metric" flag:"-"`
	// Shares of the training documents with which to try each candidate again.
	LearningCurve []float64 `json:"learning_curve,omitempty" want:"share or all" flag:"-"`

	// For doccls train only: search for the kernel and C.
	Auto bool `json:"auto,omitempty"`
	// For doccls train only: the bound on the model's size, such as 2MB.
	MaxSize string `json:"max_size,omitempty" want:"size"`
	// For doccls train only: recent documents to calibrate on.
	Validate []string `json:"validate,omitempty" want:"path"`

	path   string
	places places
}

// Data is one data set. LoadFile joins a relative path to the file's folder.
type Data struct {
	// Tells this data set from the others. By default it comes from the first path.
	Name string `json:"name,omitempty" want:"name" flag:"-"`
	// Use the embedded corpus, in place of train and test.
	Demo bool `json:"demo,omitempty" flag:"-"`
	// Training data: folders, archives or tables, relative to this file.
	Train []string `json:"train,omitempty" want:"path" flag:"-"`
	// Test data, read only once the winner is chosen.
	Test []string `json:"test,omitempty" want:"path" flag:"-"`
	// In place of test: the share of train to set aside.
	TestShare float64 `json:"test_share,omitempty" want:"share" flag:"-"`
	// Use a stratified sample of about this many training documents.
	Sample int `json:"sample,omitempty" want:"2 or more" flag:"-"`

	// The table's column that holds the text.
	TextColumn string `json:"text_column,omitempty"`
	// The table's column that holds the label.
	LabelColumn string `json:"label_column,omitempty"`
	// The text's encoding, where detection gets it wrong.
	Encoding string `json:"encoding,omitempty"`
	// Skip malformed table rows and name them, rather than fail.
	SkipBadRows bool `json:"skip_bad_rows,omitempty"`
}

// Validation splits the training documents by class, with duplicates on one
// side. At most one field is set; the default is 5 folds.
type Validation struct {
	// The k of stratified k-fold cross-validation.
	Folds int `json:"folds,omitempty" want:"2 or more"`
	// The share that a single stratified split holds out.
	HoldOut float64 `json:"holdout,omitempty" want:"share"`
}
