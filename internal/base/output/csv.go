package output

import "strings"

// AppendCSV appends s to b as one CSV field. Text that a spreadsheet would run
// as a formula gets a leading apostrophe, and control codes other than line
// breaks and tabs are escaped as by [Line].
func AppendCSV(b []byte, s string) []byte {
	if isBare(s) {
		return append(b, s...)
	}
	return appendGuarded(b, s)
}

func appendGuarded(b []byte, s string) []byte {
	s = escape(s, "\r\n\t")
	if isFormula(s) {
		s = "'" + s
	}
	// Semicolons and tabs are quoted too: in many locales they split fields.
	if !strings.ContainsAny(s, ",;\"\r\n\t") {
		return append(b, s...)
	}
	b = append(b, '"')
	b = append(b, strings.ReplaceAll(s, `"`, `""`)...)
	return append(b, '"')
}

// Unguard takes off the apostrophe that [AppendCSV] puts before a formula.
func Unguard(field string) string {
	if rest, ok := strings.CutPrefix(field, "'"); ok && isFormula(rest) {
		return rest
	}
	return field
}

// isBare reports, quickly, that s is an ordinary label or path: it has only
// ASCII letters, digits and "_./:-", and does not start with a hyphen.
func isBare(s string) bool {
	for i := range len(s) {
		if c := s[i]; (c|0x20 < 'a' || c|0x20 > 'z') && (c < '-' || c > ':') && c != '_' {
			return false
		}
	}
	return s == "" || s[0] != '-'
}

// isFormula reports whether a spreadsheet might evaluate s. A signed number,
// such as the label -1, evaluates to itself.
func isFormula(s string) bool {
	s = strings.TrimLeft(s, " \t\r\n")
	if s == "" {
		return false
	}
	switch s[0] {
	case '=', '@':
		return true
	case '+', '-':
		return strings.Trim(s[1:], "0123456789.:") != ""
	}
	return false
}
