package corpora

import (
	"slices"
	"strings"
)

// describesColumn reports whether a row that could be a header is a line in a
// sheet of notes, which lists the columns of the table from top to bottom: one
// known name, with a phrase beside it, between rows of the same kind.
func (s *scan) describesColumn(above, row, below []string) bool {
	at := slices.IndexFunc(row, s.isKnownColumn)
	isPhrase := func(cell string) bool { return len(strings.Fields(cell)) > 2 }
	if at < 0 || slices.ContainsFunc(row[at+1:], s.isKnownColumn) {
		return false
	}
	namesColumn := func(cells []string) bool { return at < len(cells) && s.isKnownColumn(cells[at]) }
	if filled(row) > 1 && (namesColumn(above) || namesColumn(below)) {
		return true
	}
	return filled(above) >= filled(row) && slices.ContainsFunc(row, isPhrase) && !isPhrase(row[at])
}

func filled(cells []string) (n int) {
	for _, cell := range cells {
		if strings.TrimSpace(cell) != "" {
			n++
		}
	}
	return n
}
