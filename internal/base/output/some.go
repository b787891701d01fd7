package output

import (
	"fmt"
	"strings"
)

// Some quotes the first few labels.
func Some(labels []string) string {
	const most = 5
	var quoted []string
	for _, label := range labels[:min(len(labels), most)] {
		quoted = append(quoted, fmt.Sprintf("%q", label))
	}
	if len(labels) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(labels)-most)
	}
	return strings.Join(quoted, ", ")
}
