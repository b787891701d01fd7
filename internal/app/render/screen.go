package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/doccls/doccls/internal/base/output"
)

// A Screen is where results go, and in what form.
type Screen struct {
	W      io.Writer
	Format output.Format
	// Columns is the width of the terminal, or 0 if W is none.
	Columns int
}

func (s Screen) printf(format string, args ...any) error {
	_, err := fmt.Fprintf(s.W, format, args...)
	return err
}

func (s Screen) table(t *output.Table) error { return t.Write(s.W, s.Format) }

// facts are named lines of prose, aligned.
type facts struct{ *output.Table }

func newFacts() facts { return facts{output.NewTable()} }

func (f facts) add(name, format string, args ...any) {
	f.Add(output.Text(name), output.Text(fmt.Sprintf(format, args...)))
}

// addKernel sets the terms of a sum on lines of their own, and breaks a long one
// between arguments, if it would not fit a terminal of so many columns.
func (f facts) addKernel(kernel string, columns int) {
	if columns == 0 || len("Kernel   ")+output.Width(kernel) <= columns {
		f.add("Kernel", "%s", kernel)
		return
	}
	name, line := "Kernel", ""
	for term := range strings.SplitSeq(kernel, " + ") {
		for argument := range strings.SplitAfterSeq(term, ", ") {
			if len(line) > 2 && len("Kernel   ")+output.Width(line+argument) > columns {
				f.add(name, "%s", strings.TrimRight(line, " "))
				name, line = "", "    "
			}
			line += argument
		}
		f.add(name, "%s", line)
		name, line = "", "+ "
	}
}
