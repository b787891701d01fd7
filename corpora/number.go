package corpora

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// A numberColumn reads the numbers of one column as spreadsheets write them, with
// a decimal point or comma, and with or without marks between the thousands. A
// currency or percent sign is dropped, if all have the same.
//
// Only a number such as 1,234 or 1.234 can be read in two ways. It follows the
// numbers before it. Where there were none to tell by, a point is decimal, and so
// is a comma between semicolons; a later number that belies that is an error.
type numberColumn struct {
	semicolons bool // the table's cells are separated by them
	// shown is the decimal mark that numbers have shown, and assumed the one that
	// was taken before any did, for the number first.
	shown, assumed byte
	first          string
	// unit is the currency or percent sign of the first number, if begun.
	unit  string
	begun bool
}

var (
	twoWays = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`)
	// The spellings with a decimal point, and with a decimal comma. India groups by twos.
	withPoint = regexp.MustCompile(`^[-+]?(\d*|[1-9]\d{0,2}([, ]\d{2,3})*[, ]\d{3})(\.\d*)?([eE][-+]?\d+)?$`)
	withComma = regexp.MustCompile(`^[-+]?(\d*|[1-9]\d{0,2}([. ]\d{3})+)(,\d+)?([eE][-+]?\d+)?$`)
	// withUnit finds a currency or percent sign, as in -$5, $-5, 5 € and 5%.
	withUnit = regexp.MustCompile(`^([-+]?)(\p{Sc}) *(.+)$|^(.+?) *([\p{Sc}%])$`)

	plainSigns = strings.NewReplacer("\u2212", "-", "\u00a0", " ", "\u202f", " ", "\u2009", " ", "'", " ", "\u2019", " ")
)

var errNotNumber = errors.New("is not a number")

// parse reads a cell that is not empty. Its error follows the cell in a sentence.
func (c *numberColumn) parse(cell string) (float64, error) {
	text, unit := strings.TrimSpace(plainSigns.Replace(cell)), ""
	if parts := withUnit.FindStringSubmatch(text); parts != nil {
		text, unit = parts[1]+parts[3]+parts[4], parts[2]+parts[5]
	}
	mark, err := c.decimalMark(text)
	if err != nil {
		return 0, err
	}
	if c.begun && unit != c.unit {
		return 0, errors.New("has another unit than the numbers before it")
	}
	c.unit, c.begun = unit, true
	return parseFinite(strings.Map(func(r rune) rune {
		switch r {
		case rune(mark):
			return '.'
		case ' ', '.', ',':
			return -1
		}
		return r
	}, text))
}

func (c *numberColumn) decimalMark(text string) (byte, error) {
	if twoWays.MatchString(text) {
		return c.settle(text)
	}
	var mark byte
	switch point, comma := withPoint.MatchString(text), withComma.MatchString(text); {
	case point && comma: // a whole number
		return '.', nil
	case point:
		mark = '.'
	case comma:
		mark = ','
	default:
		return 0, errNotNumber
	}
	if c.assumed != 0 && c.assumed != mark {
		return 0, fmt.Errorf("has another decimal mark than %s before it was read with; save the numbers without thousands separators", excerpt(c.first))
	}
	c.shown = mark
	return mark, nil
}

// settle returns the decimal mark for a number that can be read in two ways.
func (c *numberColumn) settle(text string) (byte, error) {
	own := text[len(text)-4]
	switch {
	case c.shown != 0:
		return c.shown, nil
	case c.assumed == 0 && (own == '.' || c.semicolons):
		c.assumed, c.first = own, strings.Clone(text)
	case c.assumed != own:
		return 0, errors.New("may have a decimal mark or a thousands separator; save the numbers with a decimal point alone")
	}
	return own, nil
}

// parseFinite reads a number as programs write it.
func parseFinite(text string) (float64, error) {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, errNotNumber
	}
	return x, nil
}
