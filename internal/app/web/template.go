package web

import (
	"html/template"
	"strings"

	"github.com/doccls/doccls/internal/base/output"
)

// Template returns an empty template with the functions that the pages written to files share.
func Template(name string) *template.Template {
	return template.New(name).Funcs(template.FuncMap{
		"policy":    func() string { return filePolicy },
		"style":     func() template.CSS { return template.CSS(Style) },
		"share":     output.Share,
		"thousands": output.Thousands[int],
		"line":      output.Line,
		"label":     label,
	})
}

// filePolicy is for a page that is one file: its own styles, and nothing else.
const filePolicy = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"

// label lets a long name break where its parts meet.
func label(name string) template.HTML {
	breaks := strings.NewReplacer(".", ".<wbr>", "_", "_<wbr>", "/", "/<wbr>", ":", ":<wbr>")
	return template.HTML("<bdi>" + breaks.Replace(template.HTMLEscapeString(output.Line(name))) + "</bdi>")
}
