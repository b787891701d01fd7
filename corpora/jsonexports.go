package corpora

import (
	"bytes"
	"errors"
	"slices"

	"github.com/doccls/doccls/internal/base/setting"
)

// fromLabelStudio turns a task of Label Studio's JSON export into a plain row:
// its data, and a column for each question that was answered by choosing. The
// only such question is also the column "label". Any other row stays as it is.
func (t *jsonTable) fromLabelStudio(task []member) []member {
	data, annotations := find(task, "data"), find(task, "annotations")
	if annotations == nil {
		annotations = find(task, "completions") // before version 1
	}
	if !hasPrefix(data, "{") || !hasPrefix(annotations, "[") {
		return task
	}
	row := t.agreedAnswers(inside(annotations))
	if len(row) == 1 {
		row = append(row, member{quoted("label"), row[0].value})
	}
	unanswered := len(row) == 0
	row = slices.Concat(row, task, inside(data))
	if unanswered {
		row = append(row, member{quoted("label"), []byte("null")})
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(row, func(m member) bool {
		name := string(bytes.ToLower(m.name))
		again := seen[name]
		seen[name] = true
		return again
	})
}

// agreedAnswers returns the answers of the annotation that is the ground truth,
// or else of the last that was not cancelled.
func (t *jsonTable) agreedAnswers(annotations []member) (answers []member) {
	differ := false
	for _, annotation := range annotations {
		members := inside(annotation.value)
		its := choicesIn(find(members, "result"))
		switch {
		case textOf(members, "was_cancelled") == "true" || len(its) == 0:
			continue
		case textOf(members, "ground_truth") == "true":
			return its
		}
		differ = differ || answers != nil && !bytes.Equal(objectOf(answers), objectOf(its))
		answers = its
	}
	if differ {
		t.labels.warn(errors.New("where a task's annotations differ and none is the ground truth, the last is taken"))
	}
	return answers
}

func choicesIn(results []byte) (answers []member) {
	for _, result := range inside(results) {
		members := inside(result.value)
		kind, value := textOf(members, "type"), find(members, "value")
		if value != nil && (kind == "choices" || kind == "taxonomy") {
			answers = append(answers, member{quoted(textOf(members, "from_name")), value})
		}
	}
	return answers
}

// fromProdigy gives a row of Prodigy's export the options that were chosen as its
// labels, and refuses one that was not accepted. Any other row stays as it is.
func (t *jsonTable) fromProdigy(row []member) ([]member, error) {
	answer := textOf(row, "answer")
	if t.s.Unlabelled || answer != "accept" && answer != "reject" && answer != "ignore" {
		return row, nil
	}
	switch {
	case answer == "ignore":
		return row, errors.New(`Prodigy's answer is "ignore", so the row has no label`) //nolint:staticcheck // It is a name.
	case answer == "reject" && !t.s.labelChoices.includes("answer"):
		return row, setting.Errorf(`Prodigy's answer is "reject", so the row's label is not true of it; to learn yes and no, give %v`,
			setting.LabelColumn.To("answer"))
	}
	if chosen := find(row, "accept"); hasPrefix(chosen, "[") && find(row, "labels") == nil {
		row = slices.DeleteFunc(row, func(m member) bool { return sameName(m.text(), "label") }) // the question's heading
		row = append(row, member{quoted("labels"), chosen})
	}
	return row, nil
}
