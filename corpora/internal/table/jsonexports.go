package table

import (
	"bytes"
	"errors"
	"slices"

	"github.com/doccls/doccls/corpora/internal/source"
	"github.com/doccls/doccls/internal/base/jsonscan"
	"github.com/doccls/doccls/internal/base/setting"
	"github.com/doccls/doccls/internal/document"
)

// fromLabelStudio turns a task of Label Studio's JSON export into a plain row:
// its data, and a column for each question that was answered by choosing. The
// only such question is also the column "label". Any other row stays as it is.
func (t *jsonTable) fromLabelStudio(task []jsonscan.Member) []jsonscan.Member {
	data, annotations := jsonscan.Find(task, "data"), jsonscan.Find(task, "annotations")
	if annotations == nil {
		annotations = jsonscan.Find(task, "completions") // before version 1
	}
	if !source.HasPrefix(data, "{") || !source.HasPrefix(annotations, "[") {
		return task
	}
	row := t.agreedAnswers(jsonscan.Inside(annotations))
	for _, name := range jsonscan.Names(row) {
		if !slices.Contains(t.questions, name) && len(t.questions) <= maxTitleRows {
			t.questions = append(t.questions, name)
		}
	}
	if len(row) == 1 && t.takesAnyQuestion() {
		row = append(row, jsonscan.Member{Name: quoted("label"), Value: row[0].Value})
	}
	unanswered := len(row) == 0
	row = slices.Concat(row, task, jsonscan.Inside(data))
	if unanswered {
		row = append(row, jsonscan.Member{Name: quoted("label"), Value: []byte("null")})
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(row, func(m jsonscan.Member) bool {
		name := string(bytes.ToLower(m.Name))
		again := seen[name]
		seen[name] = true
		return again
	})
}

// takesAnyQuestion reports whether no question has been named as the label column.
func (t *jsonTable) takesAnyQuestion() bool {
	return t.want.labels.includes("label") && !slices.ContainsFunc(t.questions, t.want.labels.includes) &&
		(len(t.want.expected.Labels) == 0 || len(t.want.given.Labels) > 0)
}

// agreedAnswers returns the answers of the annotation that is the ground truth,
// or else of the last that was not cancelled.
func (t *jsonTable) agreedAnswers(annotations []jsonscan.Member) (answers []jsonscan.Member) {
	differ := false
	for _, annotation := range annotations {
		members := jsonscan.Inside(annotation.Value)
		its := choicesIn(jsonscan.Find(members, "result"))
		switch {
		case jsonscan.TextOf(members, "was_cancelled") == "true" || len(its) == 0:
			continue
		case jsonscan.TextOf(members, "ground_truth") == "true":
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

func choicesIn(results []byte) (answers []jsonscan.Member) {
	for _, result := range jsonscan.Inside(results) {
		members := jsonscan.Inside(result.Value)
		kind, value := jsonscan.TextOf(members, "type"), jsonscan.Find(members, "value")
		if value != nil && (kind == "choices" || kind == "taxonomy") {
			answers = append(answers, jsonscan.Member{Name: quoted(jsonscan.TextOf(members, "from_name")), Value: value})
		}
	}
	return answers
}

// fromProdigy gives a row of Prodigy's export the options that were chosen as its
// labels, and refuses one that was not accepted. Any other row stays as it is.
func (t *jsonTable) fromProdigy(row []jsonscan.Member) ([]jsonscan.Member, error) {
	answer := jsonscan.TextOf(row, "answer")
	if t.Unlabelled || answer != "accept" && answer != "reject" && answer != "ignore" {
		return row, nil
	}
	switch {
	case answer == "ignore":
		return row, ErrNoLabel
	case answer == "reject" && !t.want.labels.includes("answer"):
		return row, setting.Errorf(`Prodigy's answer is "reject", so the row's label is not true of it; to learn yes and no, give %v`,
			setting.LabelColumn.To("answer"))
	}
	if chosen := jsonscan.Find(row, "accept"); source.HasPrefix(chosen, "[") && jsonscan.Find(row, "labels") == nil {
		row = slices.DeleteFunc(row, func(m jsonscan.Member) bool { return document.SameName(m.Key(), "label") }) // the question's heading
		row = append(row, jsonscan.Member{Name: quoted("labels"), Value: chosen})
	}
	return row, nil
}
