package setting

// A Setting is a choice that Go programs make by an option and users of the
// command by a flag.
type Setting struct {
	option, flag string
	value        string
}

// The settings that errors refer to.
var (
	Learner        = define("Options.Learner", "learner")
	Budget         = define("Options.Budget", "budget")
	MaxSize        = define("Options.MaxSize", "max-size")
	Memory         = define("Options.Memory", "memory")
	MaxSteps       = define("Options.MaxSteps", "max-steps")
	MaxClasses     = define("Options.MaxClasses", "max-classes")
	MaxKernelDepth = define("Options.MaxKernelDepth", "max-kernel-depth")

	TextColumn     = define("Reader.TextColumn", "text-column")
	LabelColumn    = define("Reader.LabelColumn", "label-column")
	LabelSeparator = define("Schema.LabelSeparator", "label-separator")
	TargetColumn   = define("Schema.Target", "target-column")
	VectorColumn   = define("Schema.Vector", "vector-column")
	Names          = define("Schema.Names", "names")
	Exclude        = define("Reader.Exclude", "exclude")
	Encoding       = define("Reader.Encoding", "encoding")
	SkipBadRows    = define("Reader.SkipBadRows", "skip-bad-rows")
	MaxText        = define("Reader.MaxText", "max-text")
	MaxUnpacked    = define("Reader.MaxUnpacked", "max-unpacked")
	MaxDepth       = define("Reader.MaxDepth", "max-depth")

	Converters     = define("formats.Options.Converters", "extract")
	ExtractTimeout = define("formats.Options.Timeout", "extract-timeout")
	OCR            = define("formats.Options.OCR", "ocr")
	OCRLanguage    = define("formats.Options.OCRLanguage", "ocr-language")
)

// All lists the settings, in the order of their definitions.
var All []Setting

func define(option, flag string) Setting {
	s := Setting{option: option, flag: flag}
	All = append(All, s)
	return s
}

// To returns the setting with a value, as in "--learner perceptron".
func (s Setting) To(value string) Setting {
	s.value = value
	return s
}

// String words the setting for a Go program.
func (s Setting) String() string {
	if s.value == "" {
		return s.option
	}
	return s.option + " = " + s.value
}

// Flag words the setting for a user of the command.
func (s Setting) Flag() string {
	if s.value == "" {
		return "--" + s.flag
	}
	return "--" + s.flag + " " + s.value
}
