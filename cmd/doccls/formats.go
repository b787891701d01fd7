package main

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/corpora/formats"
	"github.com/doccls/doccls/internal/app/flags"
)

// formatFlags are the flags for heavy file formats. They are part of [dataFlags].
type formatFlags struct {
	options formats.Options
	extract []string
	noCache bool
	verb    *cobra.Command
}

func (f *formatFlags) register(cmd *cobra.Command) {
	f.verb = cmd
	flags.Declare(cmd.Flags(), "extract", &f.extract)
	flags.DeclareOptions(cmd.Flags(), "formats.Options", &f.options)
	flags.Declare(cmd.Flags(), "no-cache", &f.noCache)
}

// plug sets reader.Formats, and notes in its schema whether scans are read.
func (f *formatFlags) plug(app *app, reader *corpora.Reader) error {
	opts := f.options
	if opts.Timeout <= 0 {
		return usagef("--extract-timeout is %v; it must be positive", opts.Timeout)
	}
	opts.CacheDir, opts.NoOCR = f.cacheDir(), !opts.OCR && f.verb.Flags().Changed("ocr")
	// Only a verb that comes back to the same files leaves their text behind.
	opts.KeepNoText = !slices.Contains([]string{"train", "label", "sort", "experiment"}, f.verb.Name())
	if opts.OCR {
		reader.Schema.OCR = cmp.Or(opts.OCRLanguage, formats.DefaultOCRLanguage)
	}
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
	if f.options.CacheDir != "" {
		return f.options.CacheDir
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "doccls")
}
