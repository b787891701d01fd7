package setting

// A Setting is a choice that Go programs make by an option.
type Setting struct {
	// Option is its name in Go.
	Option string
	value  string
}

// The settings that errors refer to.
var (
	Learner        = define("Options.Learner")
	Embed          = define("Options.Embed")
	Classes        = define("Options.Classes")
	Teacher        = define("Options.Teacher")
	Unlabelled     = define("Options.Unlabelled")
	Budget         = define("Options.Budget")
	MaxSize        = define("Options.MaxSize")
	Memory         = define("Options.Memory")
	MaxSteps       = define("Options.MaxSteps")
	MaxClasses     = define("Options.MaxClasses")
	MaxKernelDepth = define("Options.MaxKernelDepth")

	TextColumn     = define("Schema.Text")
	LabelColumn    = define("Schema.Labels")
	LabelSeparator = define("Schema.LabelSeparator")
	TargetColumn   = define("Schema.Target")
	VectorColumn   = define("Schema.Vector")
	GroupColumn    = define("Schema.Group")
	TimeColumn     = define("Schema.Time")
	Names          = define("Schema.Names")
	Exclude        = define("Reader.Exclude")
	Encoding       = define("Reader.Encoding")
	SkipBadRows    = define("Reader.SkipBadRows")
	TrustFiled     = define("Reader.TrustFiled")
	MaxText        = define("Reader.MaxText")
	MaxUnpacked    = define("Reader.MaxUnpacked")
	MaxDepth       = define("Reader.MaxDepth")

	Converters     = define("formats.Options.Converters")
	ExtractTimeout = define("formats.Options.Timeout")
	OCR            = define("formats.Options.OCR")
	OCRLanguage    = define("formats.Options.OCRLanguage")
)

// All lists the settings, in the order of their definitions.
var All []Setting

func define(option string) Setting {
	s := Setting{Option: option}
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
		return s.Option
	}
	return s.Option + " = " + s.value
}
