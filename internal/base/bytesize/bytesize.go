// Package bytesize reads and writes numbers of bytes as flags and settings give them.
package bytesize

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// A Size is a positive number of bytes, written as 2MB (2,000,000) or 64MiB
// (64 × 2²⁰), or 0 if none was given. A pointer to one is a command-line flag.
type Size int64

var units = [...]struct {
	name  string
	bytes Size
}{
	{"TiB", 1 << 40}, {"TB", 1e12}, {"GiB", 1 << 30}, {"GB", 1e9},
	{"MiB", 1 << 20}, {"MB", 1e6}, {"kB", 1e3}, {"KiB", 1 << 10}, {"B", 1},
}

// Parse reads a size. The unit's case does not matter, and its B may be left out.
func Parse(text string) (Size, error) {
	text = strings.TrimSpace(text)
	name := strings.TrimLeft(text, "0123456789.")
	number, err := strconv.ParseFloat(strings.TrimSuffix(text, name), 64)
	name = strings.TrimSpace(name)
	for _, unit := range units {
		if !strings.EqualFold(name, unit.name) && !strings.EqualFold(name+"B", unit.name) {
			continue
		}
		if bytes := math.Round(number * float64(unit.bytes)); err == nil && 1 <= bytes && bytes <= 1<<53 {
			return Size(bytes), nil
		}
	}
	return 0, errors.New("write a size above 0, such as 500kB, 2MB or 1GiB")
}

// String returns the size exactly, in the largest unit that divides it.
func (s Size) String() string {
	for _, unit := range units {
		if s != 0 && s%unit.bytes == 0 {
			return strconv.FormatInt(int64(s/unit.bytes), 10) + unit.name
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
