"""What fit takes, and what a fitted model gives."""

import pickle
import sys
import warnings

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT, classified, command, corpus, demo
from sklearn.exceptions import NotFittedError

import doccls


def same_answers(ours: list, theirs: list[dict]) -> None:
    def core(answer):
        return {key: value for key, value in answer.items() if key not in ("id", "unfamiliar") and value is not None}

    assert list(map(core, ours)) == list(map(core, theirs))


def test_banking77_gets_the_commands_model_and_answers(tmp_path):
    (X, y, data), (new, _, new_data) = corpus("banking77", "train"), corpus("banking77", "test")
    ours, theirs = tmp_path / "python.model", tmp_path / "command.model"
    fitted = doccls.Classifier().fit(X, y)
    fitted.save(ours)
    command("train", data, "-o", theirs)
    assert ours.read_bytes() == theirs.read_bytes()
    assert list(fitted.predict(new)) == [answer["label"] for answer in classified(ours, new_data)]
    flags = "--precision=0.95", "--min-confidence=card_arrival=0.99", "--top=2"
    answers = doccls.load(theirs).answers(new, precision=0.95, min_confidence={"card_arrival": 0.99}, top=2)
    same_answers(answers, classified(theirs, new_data, *flags))
    assert {answer["reason"] for answer in answers} == {None, "low_confidence", "unfamiliar"}


def test_a_table_gets_the_commands_model_with_its_options_groups_and_times(train, tmp_path):
    table = train.assign(title=train.text.str[:9].str.strip(), thread=train.index // 2).rename(
        columns={"label": "queue"}
    )
    table["at"] = pd.date_range("2024-01-01", periods=len(table), freq="h", tz="UTC")
    table.to_csv(tmp_path / "t.csv", index=False)
    columns = "--text-column=title", "--text-column=text", "--label-column=queue", "--group-column=thread"
    options = "--time-column=at", "--seed=7", "--c=0.5", "--balanced", "--max-size=20kB"
    command("train", tmp_path / "t.csv", *columns, *options, "-o", tmp_path / "command.model")
    fitted = doccls.Classifier(seed=np.int64(7), c=np.float64(0.5), balanced=np.True_, max_size=2e4)
    fitted.fit(table[["title", "text"]], table.queue, groups=table.thread, times=table["at"]).save(tmp_path / "ours")
    assert (tmp_path / "ours").read_bytes() == (tmp_path / "command.model").read_bytes()
    assert fitted.summary_["latest"]["documents"] > 0


def test_a_regression_gets_the_commands_model_and_answers(train, test, tmp_path):
    train.assign(size=train.text.str.len() / 7).to_json(tmp_path / "t.jsonl", orient="records", lines=True)
    table = pd.read_json(tmp_path / "t.jsonl", lines=True, precise_float=True)
    command("train", tmp_path / "t.jsonl", "--target-column=size", "-o", tmp_path / "command.model")
    fitted = doccls.Regressor().fit(table.text, table["size"])
    fitted.save(tmp_path / "ours")
    assert (tmp_path / "ours").read_bytes() == (tmp_path / "command.model").read_bytes()
    loaded, want = doccls.load(tmp_path / "ours"), classified(tmp_path / "ours", ROOT / "corpora/demo/test.jsonl")
    same_answers(loaded.answers(test.text), want)
    assert list(loaded.predict(test.text)) == [answer["value"] for answer in want]
    assert fitted.predict([None])[0] == pytest.approx(table["size"].mean())
    assert fitted.explain(test.text[0]).score == pytest.approx(want[0]["value"])
    with pytest.raises(doccls.DataError, match="first in row 1"):
        doccls.Regressor().fit(["a", "b"], [1, None])


def test_unlabelled_and_validation_rows_are_used(train, test):
    names = sorted(set(train.label))  # With no true label, nothing can speak against the guesses.
    assert doccls.Classifier(classes=names).fit([], [], unlabelled=train.text).summary_["guessed"] > 0
    calibrated = doccls.Classifier().fit(train.text, train.label, validate=(test.text, test.label))
    assert calibrated.summary_["held_out"]["documents"] == len(test)


def test_a_balanced_models_scores_agree_with_its_answers():
    X, y, _ = corpus("banking77", "train")
    fitted = doccls.Classifier("norm(words(1))", balanced=True).fit(X[:3000:2], y[:3000:2])
    new = X[3000::5]
    assert (fitted.classes_[fitted.decision_function(new).argmax(axis=1)] == fitted.predict(new)).all()


@pytest.mark.parametrize("classes", [[10, 2, -1, 33], [True, False, False, True], ["01", "1", "2", "3"]])
def test_a_loaded_model_has_the_labels_that_were_saved(classes, train, test, tmp_path):
    fitted = doccls.Classifier().fit(train.text, [classes[i] for i in train.label.factorize()[0]])
    fitted.save(tmp_path / "m")
    loaded = doccls.load(tmp_path / "m")
    assert repr(loaded.predict(test.text)) == repr(fitted.predict(test.text))
    np.testing.assert_array_equal(loaded.decision_function(test.text), fitted.decision_function(test.text))
    assert isinstance(doccls.load(tmp_path / "m", label_type=str).classes_[0], str)


def test_a_pickle_holds_the_models_file(model, test, tmp_path):
    model.save(tmp_path / "m")
    pickled = pickle.dumps(model)
    assert (tmp_path / "m").read_bytes() in pickled
    assert pickle.loads(pickled).answers(test.text) == model.answers(test.text)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a file's name that is not UTF-8")
def test_a_model_is_saved_under_the_name_given(model, tmp_path):
    model.save(tmp_path / "caf\udce9")
    assert [path.name for path in tmp_path.iterdir()] == ["caf\udce9"]


def test_the_first_format_of_pickles_opens():
    """They were fitted to "late parcel" and "wrong bill"."""
    classifier, regressor, vectorizer = pickle.loads((ROOT / "python/tests/format1.pickle").read_bytes())
    assert classifier.predict(["my parcel", "a bill"]).tolist() == [10, 2]
    assert regressor.predict(["my parcel"])[0] > regressor.predict(["a bill"])[0]
    assert sorted(vectorizer.transform(["Parcel, parcel and BILL"]).toarray()[0]) == [0, 0, 1, 2]
    with pytest.raises(doccls.ModelError, match="newer"):
        doccls.Classifier().__setstate__(classifier.__getstate__() | {"_format": 2})


def test_files_that_are_no_models_are_neither_loaded_nor_replaced(model, tmp_path):
    data, cut = tmp_path / "data.csv", tmp_path / "cut.model"
    data.write_text("text,label\n")
    with pytest.raises(OSError, match="exists and is not"):
        model.save(data)
    assert data.read_text() == "text,label\n"
    with pytest.raises(OSError, match="nowhere"):
        model.save(tmp_path / "nowhere" / "m")
    with pytest.raises(doccls.ModelError, match=r"data\.csv: not a doccls model"):
        doccls.load(data)
    model.save(cut)
    cut.write_bytes(cut.read_bytes()[:-9])
    with pytest.raises(doccls.ModelError, match="truncated"):
        doccls.load(cut)
    with pytest.raises(FileNotFoundError):
        doccls.load(tmp_path / "none")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("kernel", "rbf"),
        ("kernel", 'embed("./no-such-folder")'),
        ("kernel", ["words(1)", "words(2)"]),
        ("c", 0),
        ("c", -1),
        ("c", "high"),
        ("c", float("nan")),
        ("seed", -1),
        ("seed", np.random.RandomState(0)),
        ("learner", "tree"),
        ("learner", "ridge"),
        ("loss", "log"),
        ("epochs", 2.5),
        ("epochs", 3),
        ("balanced", "maybe"),
        ("max_size", "small"),
        ("max_classes", 2),
        ("threads", -1),
        ("embed", "./no-such-folder"),
        ("teacher", "english"),
        ("classes", "classes.txt"),
        ("classes", ["bug", np.nan]),
        ("classes", {"topic: rain": "wet weather"}),
    ],
)
def test_a_wrong_parameter_is_named(name, value, train):
    with pytest.raises(doccls.ParameterError, match=rf"\b{name}\b") as caught:
        doccls.Classifier(**{name: value}).fit(train.text, train.label)
    assert pickle.loads(pickle.dumps(caught.value)).parameter == name  # as it comes from a worker
    assert "--" not in str(caught.value)
    assert "Options." not in str(caught.value)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("min_confidence", 80),
        ("min_confidence", {"x": 0.5}),
        ("min_confidence", pd.Series({"x": 0.5})),
        ("min_confidence", [0.9, 0.1]),
        ("precision", 1),
        ("top", -1),
    ],
)
def test_a_wrong_threshold_is_named(name, value, model):
    with pytest.raises(doccls.ParameterError, match=name):
        model.answers(["text"], **{name: value})


def test_an_unfitted_model_says_so(tmp_path):
    for method in ("predict", "predict_proba", "decision_function", "answers", "explain", "save"):
        with pytest.raises(NotFittedError):
            getattr(doccls.Classifier(), method)(tmp_path)


def test_doubts_are_warnings_at_the_callers_line():
    rows = demo("train")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        doccls.Classifier().fit([*rows.text, "alone"], [*rows.label, "rare"])
    assert [(w.category, w.filename) for w in caught] == [(doccls.TrainingWarning, __file__)]
    assert "rare" in str(caught[0].message)


def test_labels_among_the_columns_are_warned_of(train):
    with pytest.warns(doccls.TrainingWarning, match="the column 'label'"):
        doccls.Classifier().fit(train, train.label)


def test_names_of_classes_add_to_the_labels_or_stand_in_for_them(train):
    fitted = doccls.Classifier(classes=["weather: rain and snow"]).fit(train.text, train.label)
    assert list(fitted.classes_) == [*sorted(set(train.label)), "weather"]
    named = doccls.Classifier(classes={10: "password login", 5: "invoice refund"}).fit([], [])
    assert named.predict(["my password", "the invoice"]).tolist() == [10, 5]
    named.set_params(classes={"10": "password login", "5": np.nan}).fit([], [])
    with pytest.raises(doccls.DataError, match=r"classes adds \['other'\]"):
        named.set_params(classes=["other"]).fit(train.text, train.label.factorize()[0])
    assert named.predict(["my password"]).tolist() == ["10"]
    assert named._held.file == doccls.Classifier(classes=["10: password login", "5"]).fit([], [])._held.file


def test_with_no_x_the_unlabelled_table_names_the_columns(train):
    table = pd.DataFrame({"subject": train.text.str[:20], "body": train.text})
    fitted = doccls.Classifier(classes=sorted(set(train.label))).fit([], [], unlabelled=table)
    assert list(fitted.feature_names_in_) == ["subject", "body"]
    assert fitted.summary_["guessed"] > 0


@pytest.fixture
def few(train):
    return train.groupby("label").head(3)


@pytest.fixture
def embedded(few, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    try:
        return doccls.Classifier(embed="english").fit(few.text, few.label)
    except doccls.ParameterError as error:
        if "HF_HUB_OFFLINE" not in str(error):
            raise
        pytest.skip("needs the encoder, which go test ./internal/encoder -run Named -download fetches")


def test_an_encoder_helps_as_a_kernel_and_as_a_teacher(embedded, few, train, test):
    taught = doccls.Classifier(classes=sorted(set(train.label)), teacher="english").fit([], [], unlabelled=train.text)
    plain = doccls.Classifier().fit(few.text, few.label).score(test.text, test.label)
    for helped in (embedded, taught):
        assert pickle.loads(pickle.dumps(helped)).score(test.text, test.label) > plain + 0.15


def test_a_model_lacks_its_encoder_only_until_that_can_be_found(embedded, monkeypatch, tmp_path):
    with monkeypatch.context() as patch, pytest.raises(doccls.ModelError, match="not in the cache"):
        patch.setenv("HF_HUB_CACHE", str(tmp_path))
        copy = pickle.loads(pickle.dumps(embedded))
        copy.predict(["my parcel"])
    e = copy.explain("my parcel")
    assert [parts[0].kind for parts in (e.supporting, e.contributions)] == ["encoder"] * 2
    assert "encoder english (+" in e._repr_html_()


def test_an_explanation_adds_up_and_keeps_markup_as_text(model):
    text = "Où est my <script>parcel</script>? The courier never came"
    e = model.explain(text)
    assert (e.label, e.confidence) == (model.predict([text])[0], pytest.approx(model.answers([text])[0]["confidence"]))
    assert e.bias + sum(part.value for part in e.contributions) == pytest.approx(e.score, abs=1e-4)
    html = e._repr_html_()
    assert "<script>" not in html
    assert "Où est" in html
    assert ">parcel</mark>" in html
    assert "[+parcel+]" in repr(e)
    assert model.explain(None).reason == "empty"
    assert "none (empty)" in model.explain("")._repr_html_()
    with pytest.raises(doccls.ParameterError, match="label"):
        model.explain(text, label="other")
