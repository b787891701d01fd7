// Package bytesize reads and writes numbers of bytes as flags and settings give them.
package bytesize

import (
	"errors"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
)

// A Size is a positive number of bytes, written as 2MB (2,000,000) or 64MiB
// (64 × 2²⁰), or 0 if none was given. A pointer to one is a command-line flag.
type Size int64

// Parse reads a size. The unit's case does not matter, and its B may be left out.
func Parse(text string) (Size, error) {
	bytes, err := humanize.ParseBytes(strings.TrimSpace(text))
	if err != nil || bytes < 1 || bytes > 1<<53 || strings.Contains(text, ",") { // 1,5GB would be 15
		return 0, errors.New("write a size above 0, such as 500kB, 2MB or 1GiB")
	}
	return Size(bytes), nil
}

// String returns the size exactly, in the largest unit that divides it.
func (s Size) String() string {
	for _, unit := range []string{"TiB", "TB", "GiB", "GB", "MiB", "MB", "kB", "KiB", "B"} {
		if one, _ := Parse("1" + unit); s != 0 && s%one == 0 {
			return strconv.FormatInt(int64(s/one), 10) + unit
		}
	}
	return "0"
}

// Type names the flag's value in help.
func (*Size) Type() string { return "SIZE" }

// Set is [Parse] for a flag.
func (s *Size) Set(text string) (err error) {
	*s, err = Parse(text)
	return err
}
