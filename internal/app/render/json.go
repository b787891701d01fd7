package render

import (
	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/base/setting"
)

type jsonLayout struct {
	multiLabel bool
	top        int
}

func (jsonLayout) header(b []byte) []byte { return b }

func (l jsonLayout) row(b []byte, r *classifier.Result) []byte {
	b = output.AppendJSONString(append(b, `{"id":`...), r.ID)
	if r.Reason == "" {
		b = output.AppendJSONString(append(b, `,"label":`...), r.Label)
	} else {
		b = append(b, `,"label":null`...)
	}
	b = output.AppendJSONNumber(append(b, `,"confidence":`...), r.Confidence)
	if l.multiLabel {
		b = append(b, `,"labels":[`...)
		for i, label := range r.Labels {
			b = output.AppendJSONString(separate(b, i, ","), label)
		}
		b = append(b, ']')
	}
	if r.Reason != "" {
		b = output.AppendJSONString(append(b, `,"reason":`...), string(r.Reason))
	}
	if r.Err != nil {
		b = output.AppendJSONString(append(b, `,"error":`...), setting.WithFlags(r.Err))
	}
	if l.top > 0 {
		b = append(b, `,"top":[`...)
		for i, c := range r.Top {
			b = output.AppendJSONString(append(separate(b, i, ","), `{"label":`...), c.Label)
			b = output.AppendJSONNumber(append(b, `,"confidence":`...), c.Confidence)
			b = output.AppendJSONNumber(append(b, `,"score":`...), c.Score)
			b = append(b, '}')
		}
		b = append(b, ']')
	}
	return append(b, "}\n"...)
}

// separate appends a separator before every item but the first.
func separate(b []byte, item int, separator string) []byte {
	if item == 0 {
		return b
	}
	return append(b, separator...)
}
