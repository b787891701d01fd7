"""Classifier and Regressor."""

import json
import os
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NotRequired, Self, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils import Tags

from ._errors import DataError, ModelError, ParameterError, TrainingWarning
from ._explanation import Explanation, Phrase
from ._fitted import Fitted, Verbosity
from ._labels import Labels, attach_targets, typed
from ._pool import Held
from ._process import Reply, Request
from ._settings import ClassifierSettings, RegressorSettings
from ._texts import Documents, Texts, column_names, is_list, spell
from ._work import run, settings


class Candidate(TypedDict):
    label: Any
    confidence: float
    score: float


class Answer(TypedDict):
    """A row of `doccls classify`. The label is None if there is a reason."""

    label: Any
    confidence: float
    reason: str | None
    unfamiliar: bool
    labels: NotRequired[list[Any]]
    top: NotRequired[list[Candidate]]
    error: NotRequired[str]


class Estimate(TypedDict):
    """A regression's row of `doccls classify`: a value and its 90% interval, or a reason."""

    value: float | None
    low: float | None
    high: float | None
    reason: str | None
    unfamiliar: bool
    error: NotRequired[str]


class _Model(Fitted):
    _kind = "model"
    verbose: bool | None

    summary_: dict[str, Any]
    """The JSON of `doccls train` or, for a loaded model, of `doccls inspect`."""

    def _train(self, docs: Documents, validation: Documents | None, unlabelled: Documents | None) -> Reply:
        if docs.is_table and (outcome := docs.outcome.get("outcome")) in docs.text_names:
            message = f"X has the column {outcome!r}, which is y's name, so the model may just read its answer"
            warnings.warn(message, TrainingWarning, stacklevel=3)
        request: Request = {"verb": "train", "settings": self._settings(), "numbers": isinstance(self, Regressor)}
        return run(request, [table for table in (docs, validation, unlabelled) if table is not None], self.verbose)

    def _keep(self, reply: Reply, docs: Documents) -> None:
        held = Held(self._kind, bytes(reply.arrays[0]))
        self._adopt(held, held.ask({"verb": "describe"}).result)
        self._remember_columns(docs)
        self.summary_ = {key: value for key, value in reply.result.items() if key not in ("model", "skipped")}

    def _adopt(self, held: Held, description: dict[str, Any]) -> None:
        self._held = held
        self._texts: list[str] = description["reads"].get("text_columns", [])
        self._fields: list[str] = description.pop("fields")

    def _read(self, X: Texts) -> Documents:
        self._opened()
        return Documents.like(X, self._texts, self._fields)

    def _numbers(self, verb: str, X: Texts) -> NDArray[np.float64]:
        return np.concatenate([np.frombuffer(reply.arrays[0]) for reply in self._ask({"verb": verb}, self._read(X))])

    def _answers(self, request: Request, X: Texts) -> list[Any]:
        rows = [row for reply in self._ask(request, self._read(X)) for row in json.loads(reply.arrays[0].decode())]
        for row in rows:
            del row["id"]
            row["unfamiliar"] = row.setdefault("reason", None) == "unfamiliar" or "unfamiliar" in row
        return rows

    def _explain(self, text: Any, label: str, top: int, classes: Mapping[str, object]) -> Explanation:
        if is_list(text):
            raise DataError("explain takes one text, or one row as a dict")
        if column_names(text) is None:
            text = [dict(text) if hasattr(text, "keys") else text]  # df.iloc[0] has keys
        docs = self._read(text)
        if len(docs) != 1:
            raise DataError(f"explain takes one row, not {len(docs)}")
        e = next(self._ask({"verb": "explain", "label": label, "top": int(top)}, docs)).result

        def phrases(key: str) -> list[Phrase]:
            return [Phrase(p["text"], p["value"], p.get("field", ""), _kind_of(p)) for p in e[key]]

        answer = classes.get(e["label"]), e["confidence"], e["score"], e["bias"], e.get("reason")
        sides = phrases("for"), phrases("against"), phrases("contributions")
        return Explanation(*answer, *sides, e["printed"], phrases("stretches"))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model's file, which the command reads too. It appears whole, and replaces only a model."""
        self._opened().ask({"verb": "save"}, [os.fsencode(os.path.abspath(path))])


def _kind_of(part: dict[str, Any]) -> str:
    """In the command's JSON a phrase names its kind, and a contribution has a switch for each."""
    return str(
        part.get("kind", "encoder" if "encoder" in part else "support vector" if "support_vector" in part else "")
    )


def _documents(X: Texts, groups: Iterable[object] | None, times: Iterable[object] | None) -> Documents:
    docs = Documents.whole(X)
    docs.add_field("groups", groups)
    docs.add_field("times", times)
    return docs


def _validation(validate: tuple[Texts, object], like: Documents) -> tuple[Documents, object]:
    if not isinstance(validate, tuple) or len(validate) != 2:
        raise ParameterError("validate must be a pair (X, y)", "validate")
    return Documents.like(validate[0], like.text_names, role="validate"), validate[1]


@dataclass(repr=False, eq=False)
class Classifier(Verbosity, ClassifierSettings, ClassifierMixin, _Model):
    """Learns classes from texts, as `doccls train` does. A parameter that is None has the command's default."""

    def fit(
        self,
        X: Texts,
        y: object,
        *,
        unlabelled: Texts | None = None,
        groups: Iterable[object] | None = None,
        times: Iterable[object] | None = None,
        validate: tuple[Texts, object] | None = None,
    ) -> Self:
        """Learn from texts, or from a DataFrame whose columns are all fields.

        Parameters
        ----------
        y
            a label for each row; or several, as lists of labels or as a matrix of 0 and 1
        unlabelled
            more texts of the same kind to learn from
        groups
            a value for each row, such as its thread; rows that share one are held out together
        times
            a date or a number for each row; the latest rows are held out too
        validate
            a pair (X, y) to calibrate confidence on, in place of held-out rows
        """
        docs, validation, pile = _documents(X, groups, times), None, None
        if unlabelled is not None and not len(docs) and not docs.text_names:  # Only the pile has columns to name.
            pile = Documents.whole(unlabelled, "unlabelled")
            docs = replace(pile, role="X", columns=[(name, []) for name, _ in pile.columns])
        elif unlabelled is not None:
            pile = Documents.like(unlabelled, docs.text_names, role="unlabelled")
        labels = Labels.attach(docs, y)
        if validate is not None:
            validation, truth = _validation(validate, docs)
            Labels.attach(validation, truth)
        reply = self._train(docs, validation, pile)
        labels.cover(reply.result["labels"], self.classes if isinstance(self.classes, Mapping) else ())
        self._keep(reply, docs)
        self._arrange(labels, list(reply.result["labels"]))
        return self

    def _arrange(self, labels: Labels, names: list[str]) -> None:
        position = {name: i for i, name in enumerate(labels.names)}
        self.classes_: NDArray[Any] = labels.classes
        self._form, self._dtype = labels.form, labels.dtype
        # The model's labels, and the position of each in classes_.
        self._names, self._positions = names, np.array([position[name] for name in names], dtype=np.intp)

    def _classes_by_name(self) -> dict[str, object]:
        self._opened()
        return dict(zip(self._names, self.classes_[self._positions].tolist(), strict=True))

    def predict(self, X: Texts) -> NDArray[Any]:
        """Return each row's class, or classes, in the type and the form that y had.

        A row that is empty, or has nothing in it that the model knows, gets the most
        frequent class, or an empty list of them. `answers` tells such rows apart.
        """
        offsets, classes = [np.zeros(1, np.int64)], []
        for reply in self._ask({"verb": "predict"}, self._read(X)):
            classes.append(np.frombuffer(reply.arrays[1], np.int64))
            if self._form != "one":
                offsets.append(np.frombuffer(reply.arrays[0], np.int64)[1:] + offsets[-1][-1])
        labels = Labels(self.classes_, self._form, self._dtype)
        answers: NDArray[Any] = labels.shape(np.concatenate(offsets), self._positions[np.concatenate(classes)])
        return answers

    def _by_class(self, verb: str, X: Texts, absent: float) -> NDArray[np.float64]:
        values = self._numbers(verb, X).reshape(-1, len(self._names))
        ordered = np.full((len(values), len(self.classes_)), absent)
        ordered[:, self._positions] = values
        return ordered

    def predict_proba(self, X: Texts) -> NDArray[np.float64]:
        """Return calibrated probabilities, with a column for each of `classes_`.

        With one label a text, each row adds up to 1. A row with no evidence has the classes' shares.
        """
        return self._by_class("probabilities", X, 0.0)

    def decision_function(self, X: Texts) -> NDArray[np.float64]:
        """Return each class's score. For two exclusive classes it is one a row, which is positive for the second."""
        scores = self._by_class("scores", X, -1.0)
        if self._form == "one" and len(self.classes_) == 2:
            return (scores[:, 1] - scores[:, 0]) / 2
        return scores

    def score(self, X: Texts, y: object, sample_weight: ArrayLike | None = None) -> float:
        """Return the share of rows that get exactly their label, or labels."""
        self._opened()
        if self._form != "lists":
            return float(super().score(X, y, sample_weight))
        truth = Labels(self.classes_, self._form).lists_of(y)
        right = [set(answer) == set(labels) for answer, labels in zip(self.predict(X), truth, strict=True)]
        return float(np.average(right, weights=None if sample_weight is None else np.asarray(sample_weight, float)))

    def answers(
        self,
        X: Texts,
        *,
        min_confidence: float | Mapping[Any, float] | None = None,
        precision: float | None = None,
        top: int = 0,
    ) -> list[Answer]:
        """Return each row's answer as `doccls classify` gives it, or the reason that it has none.

        Parameters
        ----------
        min_confidence
            give no label below this confidence; a dict has one for each of some labels
        precision
            answer only when sure enough to be right this share of the time, such as 0.95
        top
            also list so many of the most probable classes
        """
        least: object = None if min_confidence is None else spell(min_confidence)
        if min_confidence is not None and hasattr(min_confidence, "items"):
            least = [f"{spell(label)}={confidence}" for label, confidence in min_confidence.items()]
        thresholds = settings({"min_confidence": least, "precision": precision})
        rows = self._answers({"verb": "answers", "settings": thresholds, "top": int(top)}, X)
        classes = self._classes_by_name()
        for row in rows:
            for answer in (row, *row.get("top", ())):
                answer["label"] = classes.get(answer["label"])
            if "labels" in row:
                row["labels"] = [classes[name] for name in row["labels"]]
            elif self._form != "one":  # No training row had two.
                row["labels"] = [] if row["reason"] else [row["label"]]
        return rows

    def explain(self, text: object, *, label: object = None, top: int = 8) -> Explanation:
        """Say what in one text, or in one row of fields, counts for and against its answer, or another label."""
        return self._explain(text, "" if label is None else spell(label), top, self._classes_by_name())

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags


@dataclass(repr=False, eq=False)
class Regressor(Verbosity, RegressorSettings, RegressorMixin, _Model):
    """Learns a number from texts by kernel ridge regression. A parameter that is None has the command's default."""

    def fit(
        self,
        X: Texts,
        y: object,
        *,
        groups: Iterable[object] | None = None,
        times: Iterable[object] | None = None,
        validate: tuple[Texts, object] | None = None,
    ) -> Self:
        """Learn a number for each row. The other arguments are those of `Classifier.fit`."""
        docs, validation = _documents(X, groups, times), None
        attach_targets(docs, y)
        if validate is not None:
            validation, truth = _validation(validate, docs)
            attach_targets(validation, truth)
        self._keep(self._train(docs, validation, None), docs)
        return self

    def predict(self, X: Texts) -> NDArray[np.float64]:
        """Return each row's value. One with no evidence gets the training mean."""
        return self._numbers("predict", X)

    def answers(self, X: Texts, *, min_confidence: float | None = None) -> list[Estimate]:
        """Return each row's value and its 90% interval. Any min_confidence above 0 holds back unfamiliar rows."""
        return self._answers({"verb": "answers", "settings": settings({"min_confidence": min_confidence})}, X)

    def explain(self, text: object, *, top: int = 8) -> Explanation:
        """Say what in one text, or in one row of fields, raises and lowers its value."""
        return self._explain(text, "", top, {})


for _estimator, _parameters in ((Classifier, ClassifierSettings), (Regressor, RegressorSettings)):
    _estimator.__doc__ = (
        f"{_estimator.__doc__}\n{_parameters.__doc__}".rstrip()
        + "\n    verbose\n        show fit's progress (default: in a notebook and on a terminal)\n"
    )


def load(path: str | os.PathLike[str], *, label_type: type[str] | None = None) -> Classifier | Regressor:
    """Read a model's file, whether `save` or the command wrote it.

    The file spells its labels as text. If all are whole numbers they come back as ints,
    and true and false as bools, unless label_type is str. Several labels come as lists.
    """
    if label_type not in (None, str):
        raise ParameterError("label_type must be str or None", "label_type")
    held = Held("model", Path(path).read_bytes())
    try:
        description = held.ask({"verb": "describe"}).result
    except ModelError as error:
        raise ModelError(f"{os.fspath(path)}: {error}") from None
    model = Regressor() if "regression" in description else Classifier()
    model._adopt(held, description)
    model.summary_ = description
    if isinstance(model, Classifier):
        names = description["labels"]
        model._arrange(Labels(typed(names, label_type), "lists" if description["multi_label"] else "one"), list(names))
    return model
