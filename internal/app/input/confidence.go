package input

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/doccls/doccls/classifier"
)

// SetConfidence sets a least confidence that is written P or LABEL=P. Its error
// goes on from the name of the setting and "is".
func SetConfidence(p *classifier.Policy, value string) error {
	sign := strings.LastIndexByte(value, '=') // A label may hold one too.
	least, err := strconv.ParseFloat(strings.TrimSpace(value[sign+1:]), 64)
	switch {
	case err != nil:
		return fmt.Errorf("%q; it must be a number, or LABEL=P", value)
	case !(0 <= least && least <= 1):
		return fmt.Errorf("%s; give a fraction from 0 to 1, such as 0.8", value)
	case sign < 0:
		p.MinConfidence = least
	case p.LabelConfidence == nil:
		p.LabelConfidence = map[string]float64{value[:sign]: least}
	default:
		p.LabelConfidence[value[:sign]] = least
	}
	return nil
}
