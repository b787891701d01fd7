package output

import "errors"

// A Format is a way to write results. A pointer to one is a command-line flag.
type Format string

// The formats.
const (
	FormatTable Format = "table"
	FormatJSON  Format = "json"
	FormatCSV   Format = "csv"
)

func (f *Format) String() string { return string(*f) }

// Type names the flag's value in help.
func (*Format) Type() string { return "FORMAT" }

// Set accepts the name of a format.
func (f *Format) Set(name string) error {
	switch Format(name) {
	case FormatTable, FormatJSON, FormatCSV:
		*f = Format(name)
		return nil
	}
	return errors.New("choose table, json or csv")
}
