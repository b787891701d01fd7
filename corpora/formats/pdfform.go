package formats

import (
	"cmp"
	"slices"
	"strings"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
)

// A pdfForm reads what has been entered in a PDF's fields, or typed onto its pages.
// PDF keeps both in annotations, apart from the pages' text. go-pdfium's GetForm
// would fail a whole page for one annotation that it does not know.
type pdfForm struct {
	engine pdfium.Pdfium
	handle references.FPDF_FORMHANDLE
}

func openForm(p pdfium.Pdfium, doc references.FPDF_DOCUMENT) (pdfForm, error) {
	// These callbacks are required, though nothing is drawn.
	form, err := p.FPDFDOC_InitFormFillEnvironment(&requests.FPDFDOC_InitFormFillEnvironment{Document: doc, FormFillInfo: structs.FPDF_FORMFILLINFO{
		FFI_Invalidate:         func(references.FPDF_PAGE, float64, float64, float64, float64) {},
		FFI_SetCursor:          func(enums.FXCT) {},
		FFI_SetTimer:           func(int, func(int)) int { return 0 },
		FFI_KillTimer:          func(int) {},
		FFI_GetLocalTime:       func() structs.FPDF_SYSTEMTIME { return structs.FPDF_SYSTEMTIME{} },
		FFI_GetPage:            func(references.FPDF_DOCUMENT, int) *references.FPDF_PAGE { return nil },
		FFI_GetRotation:        func(references.FPDF_PAGE) enums.FPDF_PAGE_ROTATION { return enums.FPDF_PAGE_ROTATION_NONE },
		FFI_ExecuteNamedAction: func(string) {},
	}})
	if err != nil {
		return pdfForm{}, err
	}
	return pdfForm{p, form.FormHandle}, nil
}

func (f pdfForm) close() {
	_, _ = f.engine.FPDFDOC_ExitFormFillEnvironment(&requests.FPDFDOC_ExitFormFillEnvironment{FormHandle: f.handle})
}

// entries returns those of a page, each after a line end. It stops once they fill room.
func (f pdfForm) entries(page requests.Page, room int64) string {
	var text strings.Builder
	count, err := f.engine.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: page})
	for i := 0; err == nil && i < count.Count && int64(text.Len()) <= room; i++ {
		// An editor may leave null in the place of an annotation that it removed.
		if note, err := f.engine.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: page, Index: i}); err == nil {
			if entry := f.entry(note.Annotation); entry != "" {
				text.WriteString("\n" + entry)
			}
			_, _ = f.engine.FPDFPage_CloseAnnot(&requests.FPDFPage_CloseAnnot{Annotation: note.Annotation})
		}
	}
	return text.String()
}

// entry returns the words that an annotation shows on its page.
func (f pdfForm) entry(note references.FPDF_ANNOTATION) string {
	kind, err := f.engine.FPDFAnnot_GetSubtype(&requests.FPDFAnnot_GetSubtype{Annotation: note})
	if err != nil || kind.Subtype != enums.FPDF_ANNOT_SUBTYPE_FREETEXT && kind.Subtype != enums.FPDF_ANNOT_SUBTYPE_WIDGET {
		return ""
	}
	if view, err := f.engine.FPDFAnnot_GetFlags(&requests.FPDFAnnot_GetFlags{Annotation: note}); err != nil || view.Flags&enums.FPDF_ANNOT_FLAG_HIDDEN != 0 {
		return ""
	}
	if kind.Subtype == enums.FPDF_ANNOT_SUBTYPE_WIDGET {
		return f.value(note)
	}
	typed, err := f.engine.FPDFAnnot_GetStringValue(&requests.FPDFAnnot_GetStringValue{Annotation: note, Key: "Contents"})
	if err != nil {
		return ""
	}
	return typed.Value
}

// value returns that of a field, unless it is a button's state or a password.
func (f pdfForm) value(widget references.FPDF_ANNOTATION) string {
	const password = 1 << 13
	worded := []enums.FPDF_FORMFIELD_TYPE{enums.FPDF_FORMFIELD_TYPE_TEXTFIELD, enums.FPDF_FORMFIELD_TYPE_COMBOBOX, enums.FPDF_FORMFIELD_TYPE_LISTBOX}
	kind, errKind := f.engine.FPDFAnnot_GetFormFieldType(&requests.FPDFAnnot_GetFormFieldType{FormHandle: f.handle, Annotation: widget})
	flags, errFlags := f.engine.FPDFAnnot_GetFormFieldFlags(&requests.FPDFAnnot_GetFormFieldFlags{FormHandle: f.handle, Annotation: widget})
	value, err := f.engine.FPDFAnnot_GetFormFieldValue(&requests.FPDFAnnot_GetFormFieldValue{FormHandle: f.handle, Annotation: widget})
	if errKind != nil || errFlags != nil || err != nil || !slices.Contains(worded, kind.FormFieldType) || flags.Flags&password != 0 {
		return ""
	}
	return cmp.Or(f.chosen(widget), value.FormFieldValue)
}

// chosen returns the options of a list that are selected. Its value may be a code, and is only the first.
func (f pdfForm) chosen(widget references.FPDF_ANNOTATION) string {
	var labels []string
	count, err := f.engine.FPDFAnnot_GetOptionCount(&requests.FPDFAnnot_GetOptionCount{FormHandle: f.handle, Annotation: widget})
	for i := 0; err == nil && i < count.OptionCount; i++ {
		is, errIs := f.engine.FPDFAnnot_IsOptionSelected(&requests.FPDFAnnot_IsOptionSelected{FormHandle: f.handle, Annotation: widget, Index: i})
		if errIs != nil || !is.IsOptionSelected {
			continue
		}
		if label, err := f.engine.FPDFAnnot_GetOptionLabel(&requests.FPDFAnnot_GetOptionLabel{FormHandle: f.handle, Annotation: widget, Index: i}); err == nil {
			labels = append(labels, label.OptionLabel)
		}
	}
	return strings.Join(labels, "\n")
}
