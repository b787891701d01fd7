package config

// Each field below is the one definition of a key:
//
//   - Its json tag is the key.
//   - Its want tag, if any, names the rule that its values keep (see rules).
//   - Its listOf tag, if any, names a key of one value whose lists go to this field.
//   - The first paragraph of its comment describes it in schema.json, which
//     "go test ./config -update" writes.
//   - Under --config it sets the flag of the same name, in each verb that has one,
//     unless its flag tag is "-" or names the one verb that it is for. A flag's
//     variable follows from the flag. Every flag of train and sort has a key.

// A File is an experiment file, or the settings of an archive. A zero field was not given, and means the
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
	// Learners. The default is svm, or with target_column ridge.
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
	// What picks the winner. The default is accuracy, or for a regression rmse.
	//
	// It is "accuracy", "macro_f1", "micro_f1", "roc_auc", "average_precision", or
	// "precision_at_K" or "recall_at_K" with 1, 3 or 5 for K. For a regression it is
	// "rmse", "mae", "pearson" or "spearman".
	Metric string `json:"metric,omitempty" want:"metric" flag:"-"`
	// Shares of the training documents with which to try each candidate again.
	LearningCurve []float64 `json:"learning_curve,omitempty" want:"share or all" flag:"-"`

	// Aim at macro-F1, where small classes count as much as large ones.
	Balanced bool `json:"balanced,omitempty"`
	// For doccls train only: search for the kernel and C.
	Auto bool `json:"auto,omitempty"`
	// For doccls train only: the bound on the model's size, such as 2MB.
	MaxSize string `json:"max_size,omitempty" want:"size"`
	// For doccls train only: recent documents to calibrate on.
	Validate []string `json:"validate,omitempty" want:"path"`
	// For doccls train only: documents without labels to learn from too.
	Unlabelled []string `json:"unlabelled,omitempty" want:"path"`
	// For doccls train only: take each line of the unlabelled data as a document.
	Lines bool `json:"lines,omitempty" flag:"train"`
	// For doccls train only: the most classes that the data may have.
	MaxClasses int `json:"max_classes,omitempty" want:"1 or more"`
	// For doccls train only: how deep the kernel may be nested.
	MaxKernelDepth int `json:"max_kernel_depth,omitempty" want:"1 or more"`
	// For doccls train only: the bound on the steps of a subsequence or mismatch kernel.
	MaxSteps float64 `json:"max_steps,omitempty" want:"positive"`
	// The model that doccls train writes, and that doccls sort reads if it is given none.
	Output string `json:"output,omitempty" want:"path" flag:"train"`

	// A table's columns of text.
	TextColumn []string `json:"text_column,omitempty"`
	// A table's column of labels, or its columns of 0 and 1, one a label.
	LabelColumn []string `json:"label_column,omitempty"`
	// A table's column of numbers to predict, in place of labels.
	TargetColumn string `json:"target_column,omitempty"`
	// A table's column of lists of numbers, for the kernel linear.
	VectorColumn string `json:"vector_column,omitempty"`
	// How many levels of folders make a class, or "all". The default is 1.
	Depth Word `json:"depth,omitempty" want:"depth"`
	// Take each file's own name as evidence too.
	Names bool `json:"names,omitempty"`
	// The sign between several labels in a cell.
	LabelSeparator string `json:"label_separator,omitempty"`
	// Patterns of the files and folders to leave out, such as *.log or drafts/.
	Exclude []string `json:"exclude,omitempty"`
	// The text's encoding, where detection gets it wrong.
	Encoding string `json:"encoding,omitempty"`
	// Skip malformed table rows and name them, rather than fail.
	SkipBadRows bool `json:"skip_bad_rows,omitempty"`
	// The most text in one document, such as 64MB.
	MaxText string `json:"max_text,omitempty" want:"size"`
	// The most data unpacked from one file, such as 1GB.
	MaxUnpacked string `json:"max_unpacked,omitempty" want:"size"`
	// How deep containers may lie inside containers.
	MaxDepth int `json:"max_depth,omitempty" want:"1 or more"`
	// Programs that read other formats, each as EXT=COMMAND.
	Extract []string `json:"extract,omitempty" want:"converter"`
	// The most time for one PDF, one run of a converter or the OCR of one page, such as 30s.
	ExtractTimeout string `json:"extract_timeout,omitempty" want:"duration"`
	// Read images, and PDF pages that have no text, with Tesseract.
	OCR bool `json:"ocr,omitempty"`
	// Tesseract's name for the language of the scans, such as deu or eng+fra.
	OCRLanguage string `json:"ocr_language,omitempty"`
	// The folder that keeps extracted text.
	Cache string `json:"cache,omitempty" want:"path"`
	// Neither read nor write the cache.
	NoCache bool `json:"no_cache,omitempty"`

	// The confidence below which there is no answer: P, or LABEL=P for one label.
	MinConfidence []Word `json:"min_confidence,omitempty" want:"confidence"`
	// Answer only when sure enough to be right this share of the time.
	Precision float64 `json:"precision,omitempty" want:"share"`
	// How results are written. The default is table.
	Format string `json:"format,omitempty" want:"format"`

	// The folder that doccls sort files if it is given none. It is never learned as a class.
	Inbox string `json:"inbox,omitempty" want:"path" flag:"-"`
	// For doccls sort: the folder that holds the class folders.
	Into string `json:"into,omitempty" want:"path" flag:"sort"`
	// For doccls sort: the folder for unsure files. It is never learned as a class.
	UnsureInto string `json:"unsure_into,omitempty" want:"path" flag:"sort"`
	// For doccls sort: carry the plan out.
	Apply bool `json:"apply,omitempty" flag:"sort"`
	// For doccls sort: copy the files, and leave the inbox as it is.
	Copy bool `json:"copy,omitempty" flag:"sort"`
	// For doccls sort: what a file does whose bytes are in the archive.
	Duplicates string `json:"duplicates,omitempty" want:"duplicates" flag:"sort"`
	// For doccls sort: keep running, and sort files as they arrive.
	Watch bool `json:"watch,omitempty" flag:"sort"`
	// For doccls sort: how long a watched file must stay unchanged, such as 5s.
	Settle string `json:"settle,omitempty" want:"duration" flag:"sort"`
	// For doccls sort: the time between looks at a watched inbox, such as 10s.
	Poll string `json:"poll,omitempty" want:"duration" flag:"sort"`

	path   string
	places places
}

// A Word is a value that a file may give as a number or as text.
type Word string

// Data is one data set. LoadFile joins a relative path to the file's folder.
type Data struct {
	// Tells this data set from the others. By default it comes from the first path.
	Name string `json:"name,omitempty" want:"name" flag:"-"`
	// Use the embedded corpus, in place of train and test.
	Demo bool `json:"demo,omitempty" flag:"-"`
	// Training data: folders, archives or tables, relative to this file.
	Train []string `json:"train,omitempty" want:"path" flag:"-"`
	// Data on which to compare the candidates, in place of splits of train.
	Validation []string `json:"validation,omitempty" want:"path" flag:"-"`
	// Test data, read only once the winner is chosen.
	Test []string `json:"test,omitempty" want:"path" flag:"-"`
	// In place of test: the share of train to set aside.
	TestShare float64 `json:"test_share,omitempty" want:"share" flag:"-"`
	// Use a stratified sample of about this many training documents.
	Sample int `json:"sample,omitempty" want:"2 or more" flag:"-"`
	// A column or field, such as an author. Splits keep documents that share its value on one side.
	GroupColumn string `json:"group_column,omitempty" flag:"-"`

	// The table's column that holds the text.
	TextColumn string `json:"text_column,omitempty"`
	// The table's column that holds the label.
	LabelColumn string `json:"label_column,omitempty"`
	// The table's column of numbers to predict, in place of labels.
	TargetColumn string `json:"target_column,omitempty"`
	// The table's column of lists of numbers, for the kernel linear.
	VectorColumn string `json:"vector_column,omitempty"`
	// Several columns of text. A list under text_column means the same.
	TextColumns []string `json:"text_columns,omitempty" listOf:"text_column"`
	// Columns of 0 and 1, one a label. A list under label_column means the same.
	LabelColumns []string `json:"label_columns,omitempty" listOf:"label_column"`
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
