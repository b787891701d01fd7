package table

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A numberColumn reads the numbers of one column as spreadsheets write them, with
// a decimal point or comma, and with or without marks between the thousands. A
// currency or percent sign is dropped, if all have the same.
//
// Only a number such as 1,234 or 1.234 can be read in two ways. It follows the
// other numbers where they show the decimal mark, and else [numberColumn.assume].
type numberColumn struct {
	semicolons bool // the table's cells are separated by them
	// mark is the decimal mark: one that a number has shown, or else the one that
	// was assumed for the number first.
	mark  byte
	shown bool
	first string
	whole bool // some number had no mark
	// unit is the currency or percent sign of the first number, if begun.
	unit  string
	begun bool
}

var (
	twoWays = lazyPattern(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`)
	// The spellings with a decimal point, and with a decimal comma. India groups by twos.
	withPoint = lazyPattern(`^[-+]?(\d*|[1-9]\d{0,2}([, ]\d{2,3})*[, ]\d{3})(\.\d*)?([eE][-+]?\d+)?$`)
	withComma = lazyPattern(`^[-+]?(\d*|[1-9]\d{0,2}([. ]\d{3})+)(,\d+)?([eE][-+]?\d+)?$`)
	// withUnit finds a currency or percent sign, as in -$5, $-5, 5 € and 5%.
	withUnit = lazyPattern(`^([-+]?)(\p{Sc}) *(.+)$|^(.+?) *([\p{Sc}%])$`)

	plainSigns = strings.NewReplacer("\u2212", "-", "\u00a0", " ", "\u202f", " ", "\u2009", " ", "'", " ", "\u2019", " ")
)

// These follow the cell in a sentence.
var (
	errNotNumber = errors.New("is not a number")
	errTwoWays   = errors.New("may have a decimal mark or a thousands separator; save the numbers with a decimal point alone")
)

// parse reads a cell that is not empty, unless it can be read in two ways.
func (c *numberColumn) parse(cell string) (float64, error) { return c.read(cell, false) }

// settle is parse once no other number will show the decimal mark.
func (c *numberColumn) settle(cell string) (float64, error) { return c.read(cell, true) }

func (c *numberColumn) read(cell string, last bool) (_ float64, err error) {
	text, unit := strings.TrimSpace(plainSigns.Replace(cell)), ""
	if parts := withUnit().FindStringSubmatch(text); parts != nil {
		text, unit = parts[1]+parts[3]+parts[4], parts[2]+parts[5]
	}
	switch {
	case !twoWays().MatchString(text):
		err = c.learn(text)
	case c.shown:
	case last:
		err = c.assume(text, unit != "" && unit != "%")
	default:
		err = errTwoWays
	}
	if err != nil {
		return 0, err
	}
	if c.begun && unit != c.unit {
		return 0, errors.New("has another unit than the other numbers")
	}
	c.unit, c.begun = unit, true
	return parseFinite(strings.Map(func(r rune) rune {
		switch r {
		case rune(c.mark):
			return '.'
		case ' ', '.', ',':
			return -1
		}
		return r
	}, text))
}

// learn takes the decimal mark from a number that can be read in one way only.
func (c *numberColumn) learn(text string) error {
	var mark byte
	switch point, comma := withPoint().MatchString(text), withComma().MatchString(text); {
	case point && comma:
		c.whole = true
		return nil
	case point:
		mark = '.'
	case comma:
		mark = ','
	default:
		return errNotNumber
	}
	if c.first != "" && c.mark != mark {
		return fmt.Errorf("has another decimal mark than %s before it was read with; save the numbers without thousands separators", excerpt(c.first))
	}
	c.mark, c.shown = mark, true
	return nil
}

// assume takes the decimal mark that goes with the table's separator. The other
// mark parts the thousands only in money, which has no three decimals. Nor is
// 1.200 a fraction beside a 650 that was not written 650.000.
func (c *numberColumn) assume(text string, money bool) error {
	usual := byte('.')
	if c.semicolons {
		usual = ','
	}
	if decimal := text[len(text)-4] == usual; !decimal && !money || decimal && c.whole && (money || strings.HasSuffix(text, "0")) {
		return errTwoWays
	}
	c.mark, c.first = usual, cmp.Or(c.first, strings.Clone(text))
	return nil
}

// parseFinite reads a number as programs write it.
func parseFinite(text string) (float64, error) {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, errNotNumber
	}
	return x, nil
}
