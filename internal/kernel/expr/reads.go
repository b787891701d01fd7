package expr

// ReadsVector reports whether any part of n reads a document's numeric row.
func ReadsVector(n Node) bool { return reads(n, true) }

// ReadsText reports whether any part of n reads a document's text or a field.
func ReadsText(n Node) bool { return reads(n, false) }

func reads(n Node, numeric bool) bool {
	for _, base := range Bases(n) {
		if base.Reads().Numeric == numeric {
			return true
		}
	}
	return false
}
