package config

// Each field below is the one definition of a setting. Its tags are:
//
//   - json: the key. The flag has that name with - for _, and its variable follows from the flag.
//   - want: the rule that its values keep (see rules).
//   - listOf: a key of one value whose lists go to this field.
//   - flag: "-" if no flag stands for it, or the one verb that takes the key.
//   - option: the Go option that the flag sets, and by which the library's errors name it.
//   - default, help: the flag's. Help has the name of the value in angle brackets.
//
// The help, or else the first paragraph of the comment, describes the key in
// schema.json, which "go test ./config -update" writes.

// A File is an experiment file, or the settings of an archive. A zero field was not given, and means the
// default. A File encoded as JSON is itself a valid experiment file.
type File struct {
	// Where an editor finds this schema. doccls ignores it.
	Schema string `json:"$schema,omitempty" flag:"-"`
	// The report's heading.
	Title string `json:"title,omitempty" flag:"-"`
	// Data sets. Every candidate is tried on each.
	Data []Data `json:"data,omitempty" flag:"-"`

	// An experiment tries each value of these five. The kernel "default" leaves the choice to training.
	Kernel  []string  `json:"kernel,omitempty" want:"kernel" option:"Options.Kernel" help:"kernel <EXPR>, such as 'norm(words(1..3))' (default: chosen from the data)"`
	Learner []string  `json:"learner,omitempty" want:"learner" option:"Options.Learner" help:"<NAME> of the learner"`
	Loss    []string  `json:"loss,omitempty" want:"loss" option:"Options.Loss" help:"<NAME> of the SVM's loss"`
	C       []float64 `json:"c,omitempty" want:"positive" option:"Options.C" help:"the SVM's cost <X> of a margin error (default: chosen with the kernel; 1 with a given one)"`
	Seed    []uint64  `json:"seed,omitempty" option:"Options.Seed" help:"seed <N> of the hold-out and of the solver's order"`

	Tolerance float64 `json:"tolerance,omitempty" want:"positive" option:"Options.Tolerance" help:"stop the SVM when its optimality conditions hold to within <X>"`
	Epochs    int     `json:"epochs,omitempty" want:"1 or more" option:"Options.Epochs" help:"stop the perceptron after <N> passes"`
	Budget    int     `json:"budget,omitempty" option:"Options.Budget" help:"let the perceptron store at most <N> documents"`
	Threads   int     `json:"threads,omitempty" option:"Reader.Threads" help:"work on <N> threads (default: one a core)"`
	Memory    string  `json:"memory,omitempty" want:"size" option:"Options.Memory" help:"train in about this much memory, such as 1GB"`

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

	Balanced bool `json:"balanced,omitempty" option:"Options.Balanced" help:"aim at macro-F1, where small classes count as much as large ones"`
	// These, down to Output, are for doccls train only.
	Embed          string   `json:"embed,omitempty" option:"Options.Embed" help:"add a sentence encoder to the default kernel: <MODEL> is english, multilingual, a name on the Hugging Face hub or a folder"`
	Auto           bool     `json:"auto,omitempty" option:"Options.Auto" help:"search for the best kernel and C, and print the winning flags"`
	MaxSize        string   `json:"max_size,omitempty" want:"size" option:"Options.MaxSize" help:"prune the model to fit this size, such as 2MB"`
	Validate       []string `json:"validate,omitempty" want:"path" option:"Options.Validate" help:"calibrate confidence on this <DATA>, not on held-out training documents"`
	Unlabelled     []string `json:"unlabelled,omitempty" want:"path" option:"Options.Unlabelled" help:"also learn from the text of this <DATA>; labels in it are ignored"`
	GroupColumn    string   `json:"group_column,omitempty" flag:"train" option:"Schema.Group" help:"hold out whole groups: the documents that share a value in the column or field <NAME>, such as a thread"`
	TimeColumn     string   `json:"time_column,omitempty" flag:"train" option:"Schema.Time" help:"hold out the latest documents, by the dates or numbers in the column <NAME> (default: a mail's Date, or the only column of dates)"`
	Teacher        string   `json:"teacher,omitempty" option:"Options.Teacher" help:"let the sentence encoder <MODEL> guess the classes of the unlabelled data; the model will not need it"`
	Classes        string   `json:"classes,omitempty" want:"path" option:"Options.Classes" help:"also learn from this <FILE> of one class a line: name, or name: a description"`
	Lines          bool     `json:"lines,omitempty" flag:"train" help:"take each line of the unlabelled data as a document"`
	MaxClasses     int      `json:"max_classes,omitempty" want:"1 or more" option:"Options.MaxClasses" default:"100000" help:"refuse data with more than <N> classes"`
	MaxKernelDepth int      `json:"max_kernel_depth,omitempty" want:"1 or more" option:"Options.MaxKernelDepth" default:"64" help:"refuse a kernel nested more than <N> deep"`
	MaxSteps       float64  `json:"max_steps,omitempty" want:"positive" option:"Options.MaxSteps" default:"1e12" help:"refuse a subsequence or mismatch kernel that needs more than <N> steps"`
	Output         string   `json:"output,omitempty" want:"path" flag:"train" help:"the <MODEL> that train writes, and that sort reads if it is given none"`

	TextColumn     []string `json:"text_column,omitempty" option:"Schema.Text" help:"<NAME> of a table's text column; repeat it for several (default: the model's, or text)"`
	LabelColumn    []string `json:"label_column,omitempty" option:"Schema.Labels" help:"<NAME> of a table's label column; repeat it for one 0/1 column a label (default: the model's, label or labels)"`
	TargetColumn   string   `json:"target_column,omitempty" option:"Schema.Target" help:"<NAME> of a table's column of numbers to predict, in place of labels (default: the model's)"`
	VectorColumn   string   `json:"vector_column,omitempty" option:"Schema.Vector" help:"<NAME> of a table's column of lists of numbers, for the kernel linear (default: the model's)"`
	Depth          Word     `json:"depth,omitempty" want:"depth" option:"Schema.Depth" help:"a class is a path of <N> folders, or of all, such as Finance/Tax (default: the model's, or 1)"`
	Names          bool     `json:"names,omitempty" option:"Schema.Names" help:"take each file's own name as evidence too (default: as the model does)"`
	LabelSeparator string   `json:"label_separator,omitempty" option:"Schema.LabelSeparator" help:"the <SIGN> between several labels in a cell, such as '#'"`
	Exclude        []string `json:"exclude,omitempty" option:"Reader.Exclude" help:"leave out the files and folders that match this <GLOB>, such as '*.log' or drafts/"`
	Encoding       string   `json:"encoding,omitempty" option:"Reader.Encoding" help:"read text in this <ENCODING>, such as shift_jis (default: detect it)"`
	SkipBadRows    bool     `json:"skip_bad_rows,omitempty" option:"Reader.SkipBadRows" help:"name a malformed table row and go on, instead of failing"`
	TrustFiled     bool     `json:"trust_filed,omitempty" option:"Reader.TrustFiled" help:"take the files that sort filed, and nobody has moved since, for labelled ones"`
	MaxText        string   `json:"max_text,omitempty" want:"size" option:"Reader.MaxText" default:"64MiB" help:"most text in one document"`
	MaxUnpacked    string   `json:"max_unpacked,omitempty" want:"size" option:"Reader.MaxUnpacked" help:"most data unpacked from one file (default 1GiB, or 100 times an archive's size)"`
	MaxDepth       int      `json:"max_depth,omitempty" want:"1 or more" option:"Reader.MaxDepth" default:"4" help:"follow containers inside containers <N> deep"`
	Extract        []string `json:"extract,omitempty" want:"converter" option:"formats.Options.Converters" help:"read files with another program: <EXT=COMMAND>, such as 'doc=antiword {}'"`
	ExtractTimeout string   `json:"extract_timeout,omitempty" want:"duration" option:"formats.Options.Timeout" default:"30s" help:"most <TIME> for one PDF, one run of a converter, or the OCR of one page"`
	OCR            bool     `json:"ocr,omitempty" option:"formats.Options.OCR" help:"read images and scanned PDF pages with Tesseract (default: as the model does)"`
	OCRLanguage    string   `json:"ocr_language,omitempty" option:"formats.Options.OCRLanguage" help:"<LANGUAGE> of the scans for OCR, such as deu or eng+fra (default: the model's, or eng)"`
	Cache          string   `json:"cache,omitempty" want:"path" option:"formats.Options.CacheDir" help:"keep the cache of extracted text in <DIR> (default: doccls in the user's cache folder)"`
	NoCache        bool     `json:"no_cache,omitempty" help:"neither read nor write the cache"`

	MinConfidence []Word  `json:"min_confidence,omitempty" want:"confidence" option:"Policy.MinConfidence" help:"give no answer below confidence <P>, from 0 to 1; LABEL=P sets one label's own (repeatable)"`
	Precision     float64 `json:"precision,omitempty" want:"share" option:"Policy.Precision" help:"answer only when sure enough to be right a share <P> of the time, such as 0.95"`
	Format        string  `json:"format,omitempty" want:"format" help:"write results as table, json or csv"`

	// The folder that doccls sort files if it is given none. It is never learned as a class.
	Inbox      string `json:"inbox,omitempty" want:"path" flag:"-"`
	Into       string `json:"into,omitempty" want:"path" flag:"sort" help:"the folder <DIR> that holds the class folders"`
	UnsureInto string `json:"unsure_into,omitempty" want:"path" flag:"sort" help:"put the files that the model is unsure of into <DIR>, for review"`
	Apply      bool   `json:"apply,omitempty" flag:"sort" help:"carry the plan of a sort out"`
	Copy       bool   `json:"copy,omitempty" flag:"sort" help:"copy the files, and leave the inbox as it is"`
	Duplicates string `json:"duplicates,omitempty" want:"duplicates" flag:"sort" help:"<WHAT> a file does whose bytes are in the archive: stay, or file with a warning (default file; stay when watching)"`
	Watch      bool   `json:"watch,omitempty" flag:"sort" help:"keep running, and sort files as they arrive"`
	Settle     string `json:"settle,omitempty" want:"duration" flag:"sort" default:"5s" help:"when watching, sort a file once it has not changed for this <TIME>"`
	Poll       string `json:"poll,omitempty" want:"duration" flag:"sort" default:"10s" help:"when watching, also look at the inbox and the model every <TIME>"`

	path string
	// written has each place that the file gives, as it writes that.
	written map[string]string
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
	GroupColumn string `json:"group_column,omitempty"`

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
