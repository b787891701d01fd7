"""X and y as people really have them."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from conftest import command, demo
from scipy import sparse
from sklearn.exceptions import DataConversionWarning
from sklearn.preprocessing import MultiLabelBinarizer

import doccls
from doccls import _fitted

NAMES = sorted(set(demo("train").label))


def odd_index(series: pd.Series) -> pd.Series:
    return series.set_axis([(-i) // 2 for i in range(len(series))])


@pytest.mark.parametrize(
    "form",
    [
        list,
        tuple,
        iter,
        odd_index,
        lambda s: s.set_axis(["columns", *range(1, len(s))]),
        lambda s: np.array(list(s)),
        lambda s: np.array(list(s), dtype=object)[:, None],
        lambda s: [text.encode() for text in s],
        lambda s: s.astype("category"),
        lambda s: s.to_frame(),
        lambda s: s.to_frame().set_axis([0], axis=1),
        lambda s: pl.Series(list(s)),
        lambda s: pl.DataFrame({"Text": list(s)}),
        lambda s: pl.LazyFrame({"text": list(s)}),
        lambda s: pa.chunked_array([list(s)]),
        lambda s: pa.table({"text": list(s)}),
        lambda s: {"text": list(s)},
        lambda s: [{"text": text} for text in s],
    ],
)
def test_every_form_of_texts_gives_the_same_model(form, model, train, test):
    fitted = doccls.Classifier().fit(form(train.text), train.label)
    np.testing.assert_array_equal(fitted.predict_proba(form(test.text)), model.predict_proba(test.text))


@pytest.mark.parametrize(
    ("classes", "form"),
    [
        ([10, 2, -1, 33], list),
        ([10, 2, -1, 33], lambda y: np.array(y, np.int8)),
        ([10, 2, -1, 33], lambda y: np.array(y, object)),
        ([10, 2, -1, 33], lambda y: odd_index(pd.Series(y, dtype="Int64"))),
        ([10, 2, -1, 33], pd.Categorical),
        ([10, 2, -1, 33], pl.Series),
        ([10.0, 2.0, 0.0, 1.0], np.array),
        ([True, False, False, True], np.array),
        ([True, False, False, True], lambda y: pd.Series(y, dtype="boolean")),
        (["10", "2", "01", "1"], np.array),
        (["NaN", " a", "a", "True"], pd.Series),
        (["é", "e\u0301", "配送", "a,b\n"], list),
        ([b"d", b"c", b"b", b"a"], np.array),
        (["d", "c", "b", "a"], lambda y: pd.Series(pd.Categorical(y, ["unused", "d", "a", "c", "b"]))),
        (["d", "c", "b", "a"], lambda y: pl.Series(y, dtype=pl.Categorical)),
    ],
)
def test_labels_keep_their_type(classes, form, train, test):
    y, truth = ([classes[NAMES.index(label)] for label in rows.label] for rows in (train, test))
    fitted = doccls.Classifier().fit(train.text, form(y))
    predicted = fitted.predict(test.text)
    assert fitted.classes_.tolist() == sorted(set(classes))
    assert {type(label) for label in predicted.tolist()} == {type(classes[0])}
    assert np.mean([ours == right for ours, right in zip(predicted.tolist(), truth, strict=True)]) > 0.8
    assert (fitted.classes_[fitted.predict_proba(test.text).argmax(axis=1)] == predicted).all()
    assert [answer["label"] for answer in fitted.answers(test.text)] == predicted.tolist()
    assert fitted.explain(test.text[0], label=classes[1]).label == classes[1]


def test_rows_with_no_text_keep_their_places(train, test):
    train = train.iloc[1:]  # which makes one class rarer
    blanks = [None, np.nan, pd.NA, pd.NaT, "", " \n", np.float32("nan")]
    fitted = doccls.Classifier().fit([*blanks, *train.text], [NAMES[2]] * len(blanks) + list(train.label))
    X = [test.text[0], *blanks, "ꙮꙮꙮ", "half a pair \ud83d", 42, test.text[1]]
    predicted, probabilities, answers = fitted.predict(X), fitted.predict_proba(X), fitted.answers(X)
    assert list(predicted[[0, -1]]) == list(test.label[:2])
    assert set(predicted[1:9]) == {NAMES[2]}
    assert [answer["reason"] for answer in answers[:9]] == [None, *["empty"] * len(blanks), "no_evidence"]
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    for values in (probabilities, fitted.decision_function(X)):
        assert (fitted.classes_[values.argmax(axis=1)] == predicted).all()
    assert len(fitted.predict(pd.Series([np.nan, np.nan]))) == 2


def test_half_a_surrogate_pair_is_what_the_command_makes_of_it(tmp_path):
    rows = [{"text": "cut \ud83d here \ud83d", "label": "a\ud83d"}, {"text": "why? \ud83d\ude00", "label": "b"}]
    (tmp_path / "t.jsonl").write_text("\n".join(map(json.dumps, rows)))
    command("train", tmp_path / "t.jsonl", "--kernel=chars(2)", "-o", tmp_path / "command.model")
    fitted = doccls.Classifier("chars(2)").fit([row["text"] for row in rows], [row["label"] for row in rows])
    fitted.save(tmp_path / "ours")
    assert (tmp_path / "ours").read_bytes() == (tmp_path / "command.model").read_bytes()
    assert fitted.explain("cut", label="a\ud83d").label == "a\ud83d"


def test_no_rows_give_no_answers(model):
    assert (model.predict([]).shape, model.predict_proba([]).shape, model.answers([])) == ((0,), (0, 4), [])


def tagged(rows: pd.DataFrame) -> list[list[str]]:
    return [[label, "question"] if "?" in text else [label] for text, label in zip(rows.text, rows.label, strict=True)]


def test_several_labels_come_back_in_the_form_that_they_had(train, test):
    lists = doccls.Classifier().fit(train.text, pd.Series(map(set, tagged(train))))
    predicted = lists.predict(test.text)
    assert lists.score(test.text, tagged(test)) > 0.6
    assert any(len(labels) == 2 for labels in predicted)
    assert [answer["labels"] for answer in lists.answers(test.text)] == list(predicted)
    assert list(lists.predict([None])) == [[]]

    binarizer = MultiLabelBinarizer().fit(tagged(train))
    y, want = binarizer.transform(tagged(train)), binarizer.transform(predicted)
    for form in (y, y.tolist(), y.astype(bool), pd.DataFrame(y, columns=binarizer.classes_), sparse.csr_array(y)):
        fitted = doccls.Classifier().fit(train.text, form)
        got = fitted.predict(test.text)
        assert sparse.issparse(got) == sparse.issparse(form)
        np.testing.assert_array_equal(got.toarray() if sparse.issparse(got) else got, want)
        assert fitted.score(test.text, binarizer.transform(tagged(test))) == lists.score(test.text, tagged(test))


def test_a_loaded_model_is_scored_against_the_matrix_that_it_learned(train, tmp_path):
    binarizer = MultiLabelBinarizer()
    y = binarizer.fit_transform(tagged(train))
    for form in (y, pd.DataFrame(y, columns=binarizer.classes_).iloc[:, ::-1]):
        fitted = doccls.Classifier().fit(train.text, form)
        fitted.save(tmp_path / "m")
        assert doccls.load(tmp_path / "m").score(train.text, form) == fitted.score(train.text, form) > 0.9
    with pytest.raises(doccls.DataError, match="none is among the classes"):
        doccls.load(tmp_path / "m").score(train.text, y)


def test_a_label_that_no_row_has_keeps_its_column(train, test):
    y = np.column_stack([np.zeros(len(train), int), MultiLabelBinarizer().fit_transform(tagged(train))])
    fitted = doccls.Classifier().fit(train.text, y)
    assert fitted.predict(test.text).shape == (len(test), 6)
    assert not fitted.predict_proba(test.text)[:, 0].any()


def test_batches_give_the_answers_of_one_request(train, test, monkeypatch):
    fitted, vectorizer = doccls.Classifier().fit(train.text, tagged(train)), doccls.Vectorizer().fit(train.text)

    def everything():
        X = test.text
        matrices = fitted.predict_proba(X), vectorizer.transform(X).toarray()
        return list(fitted.predict(X)), fitted.answers(X), [matrix.tolist() for matrix in matrices]

    whole = everything()
    monkeypatch.setattr(_fitted, "BATCH", 7)
    assert everything() == whole


def test_one_column_of_labels_is_taken_with_a_warning(model, train, test):
    with pytest.warns(DataConversionWarning):
        fitted = doccls.Classifier().fit(train.text, train[["label"]])
    assert list(fitted.predict(test.text)) == list(model.predict(test.text))


def test_columns_are_found_by_name(train, test):
    def split(rows):
        return pd.DataFrame({"subject": rows.text.str[:20], "body": rows.text.str[20:].where(rows.index % 9 > 0)})

    fitted = doccls.Classifier().fit(split(train), train.label)
    assert 'field("subject"' in fitted.summary_["kernel"]
    assert list(fitted.feature_names_in_) == ["subject", "body"]
    shuffled = split(test).assign(other=1)[["other", "body", "subject"]]
    np.testing.assert_array_equal(fitted.predict_proba(shuffled), fitted.predict_proba(split(test)))
    assert fitted.explain(shuffled.iloc[1]) == fitted.explain(shuffled.iloc[[1]])
    assert fitted.score(test.text, test.label) > 0.7
    with pytest.raises(doccls.DataError, match="lacks the column 'body'"):
        fitted.predict(shuffled.drop(columns="body"))


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ("one text", ["a"], "is one string"),
        ({"a", "b"}, ["a", "b"], "no positions"),
        (np.ones((2, 3)), ["a", "b"], "matrix of numbers"),
        (sparse.eye(2), ["a", "b"], "matrix of numbers"),
        (pd.DataFrame({"n": [1, 2]}), ["a", "b"], "has no text"),
        ([["two", "words"], ["more"]], ["a", "b"], "row 0 of X is of type list"),
        (["x", pl.Series(["y"])], ["a", "b"], "row 1 of X is of type Series"),
        (["x", object()], ["a", "b"], "row 1 of X is of type object"),
        (["é".encode(), "é".encode("latin-1")], ["a", "b"], "row 1 of X holds bytes that are not UTF-8"),
        (["x", "y"], [["a", "b"], [None]], "NaN or None, first in row 1"),
        (pd.DataFrame([["x", "y"]], columns=["t", "t"]), ["a"], "one name"),
        (["x", "y"], ["a"], "inconsistent numbers of samples: 2 and 1"),
        (["x", "y"], None, "requires y"),
        (["x", "y"], ["a", np.nan], "NaN or None, first in row 1"),
        (["x", "y"], pd.Series([1, None], dtype="Int64"), "NaN or None, first in row 1"),
        (["x", "y"], ["a", 1], "cannot be sorted"),
        (["x", "y"], [0.5, 1.0], "doccls.Regressor"),
        (["x", "y"], np.array([[0, 2], [1, 0]]), "0 or 1"),
        (["x", "y"], pd.DataFrame({"a": ["u", "v"], "b": ["u", None]}), "0 or 1"),
        (["x", "y"], ["a", ""], "row 1 of X: a label is empty"),
        (["x", "y"], ["a", "a"], "only one class"),
        ([], [], "no documents"),
    ],
)
def test_data_that_cannot_be_learned_is_refused_with_the_cause(X, y, message):
    with pytest.raises(doccls.DataError, match=message):
        doccls.Classifier().fit(X, y)
