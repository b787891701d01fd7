package inspect

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/doccls/doccls/internal/app/render"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/ngram"
)

// nameKernel says in a few words what a kernel compares, and leaves out how it weighs that.
func nameKernel(kernel string) string {
	tree, err := expr.Parse(kernel)
	if err != nil {
		return kernel
	}
	var others []string
	spectra, fields := make(map[ngram.Unit]ngram.Spec), make(map[string]bool)
	for field, base := range expr.Bases(tree) {
		fields[field] = true
		switch base := base.(type) {
		case expr.Spectrum:
			spec := base.Spec
			if seen, ok := spectra[spec.Unit]; ok {
				spec.Min, spec.Max = min(spec.Min, seen.Min), max(spec.Max, seen.Max)
			}
			spectra[spec.Unit] = spec
		case expr.Gapped:
			others = append(others, fmt.Sprintf("gapped %d-mers", base.G))
		case expr.Linear:
			others = append(others, "vectors")
		case expr.Embed:
			others = append(others, fmt.Sprintf("the encoder %q", base.Encoder))
		default:
			others = append(others, base.String())
		}
	}
	var parts []string
	for _, unit := range slices.Sorted(maps.Keys(spectra)) {
		parts = append(parts, nameSpectrum(spectra[unit]))
	}
	slices.Sort(others)
	name := strings.Join(append(parts, slices.Compact(others)...), " + ")
	if delete(fields, ""); len(fields) > 0 {
		name += ", with " + output.Count(len(fields), "field")
	}
	return name
}

func nameSpectrum(spec ngram.Spec) string {
	unit := "word"
	if spec.Unit == ngram.Chars {
		unit = "character"
	}
	if spec.Min == spec.Max {
		return fmt.Sprintf("%s %d-grams", unit, spec.Max)
	}
	return fmt.Sprintf("%s %d–%d-grams", unit, spec.Min, spec.Max)
}

// addKernel sets the terms of a sum on lines of their own, and breaks a long one
// between arguments, if it would not fit a terminal of so many columns.
func addKernel(f *render.Facts, kernel string, columns int) {
	if columns == 0 || len("Kernel   ")+output.Width(kernel) <= columns {
		f.Add("Kernel", "%s", kernel)
		return
	}
	name, line := "Kernel", ""
	for term := range strings.SplitSeq(kernel, " + ") {
		for argument := range strings.SplitAfterSeq(term, ", ") {
			if len(line) > 2 && len("Kernel   ")+output.Width(line+argument) > columns {
				f.Add(name, "%s", strings.TrimRight(line, " "))
				name, line = "", "    "
			}
			line += argument
		}
		f.Add(name, "%s", line)
		name, line = "", "+ "
	}
}
