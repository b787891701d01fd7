package main

import (
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/pflag"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/corpora/formats"
)

// formatFlags are the flags for heavy file formats. They are part of [dataFlags].
type formatFlags struct {
	extract     []string
	timeout     time.Duration
	cache       string
	noCache     bool
	ocr         bool
	ocrLanguage string
	keepNoText  bool // is set by a verb, not a flag
}

func (f *formatFlags) register(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.extract, "extract", nil, "read files with another program: `EXT=COMMAND`, such as 'doc=antiword {}'")
	flags.DurationVar(&f.timeout, "extract-timeout", 30*time.Second, "most `TIME` for one PDF, one run of a converter, or the OCR of one page")
	flags.BoolVar(&f.ocr, "ocr", false, "read images, and PDF pages that have no text, with Tesseract")
	flags.StringVar(&f.ocrLanguage, "ocr-language", "eng", "`LANGUAGE` of the scans for --ocr, such as deu or eng+fra")
	flags.StringVar(&f.cache, "cache", "", "keep extracted text in `DIR` (default: doccls in the user's cache folder)")
	flags.BoolVar(&f.noCache, "no-cache", false, "neither read nor write the cache")
}

// plug sets reader.Formats.
func (f *formatFlags) plug(app *app, reader *corpora.Reader) error {
	if f.timeout <= 0 {
		return usagef("--extract-timeout is %v; it must be positive", f.timeout)
	}
	opts := formats.Options{CacheDir: f.cacheDir(), KeepNoText: f.keepNoText, Timeout: f.timeout, OCR: f.ocr, OCRLanguage: f.ocrLanguage}
	if app.stderr.columns > 0 {
		opts.SlowStart = func() {
			if opts.CacheDir == "" {
				app.notef("Compiling the PDF reader, which with no cache every run has to do.")
			} else {
				app.notef("Compiling the PDF reader. This takes some seconds, the first time only.")
			}
		}
	}
	for _, text := range f.extract {
		converter, err := formats.ParseConverter(text)
		if err != nil {
			return usagef("--extract: %w", err)
		}
		opts.Converters = append(opts.Converters, converter)
	}
	// The set is not closed: it holds only memory, which goes with the process.
	set := formats.New(opts)
	app.stoppers.add(set.Stop)
	reader.Formats = set
	return set.CheckOCR()
}

// cacheDir is empty if there is to be no cache, or the user has no place for one.
func (f *formatFlags) cacheDir() string {
	if f.noCache {
		return ""
	}
	if f.cache != "" {
		return f.cache
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "doccls")
}
