package annotate

import (
	"bytes"
	"encoding/json"
	"strings"
)

// renamed goes before the name of a row's own member that an answer also has.
const renamed = "input_"

// appendMembers appends a valid object without its closing brace, byte for byte
// but for the names that clash with an answer's. A name that already starts
// with the prefix gets another, so that no two become one.
func appendMembers(b, object []byte, multi bool) []byte {
	object = object[bytes.IndexByte(object, '{'):bytes.LastIndexByte(object, '}')]
	copied, depth, atName := 0, 0, false
	for i := 0; i < len(object); i++ {
		switch object[i] {
		case '{', '[':
			depth++
			atName = depth == 1
		case '}', ']':
			depth--
		case ',':
			atName = depth == 1
		case '"':
			end := closingQuote(object, i)
			if atName && clashes(object[i:end+1], multi) {
				b, copied = append(append(b, object[copied:i+1]...), renamed...), i+1
			}
			i, atName = end, false
		}
	}
	return append(b, object[copied:]...)
}

// closingQuote returns the end of the string that starts at open.
func closingQuote(b []byte, open int) int {
	for at := open + 1; ; at++ {
		at += bytes.IndexByte(b[at:], '"')
		if slashes := at - len(bytes.TrimRight(b[:at], `\`)); slashes%2 == 0 {
			return at
		}
	}
}

// clashes compares without case, as Spark does.
func clashes(quoted []byte, multi bool) bool {
	name := string(quoted[1 : len(quoted)-1])
	if strings.Contains(name, `\`) && json.Unmarshal(quoted, &name) != nil {
		return false
	}
	for name = strings.ToLower(name); strings.HasPrefix(name, renamed); {
		name = name[len(renamed):]
	}
	return name == "label" || name == "confidence" || name == "reason" || name == "labels" && multi
}
