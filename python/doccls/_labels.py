"""Turns what a caller gives as y into the program's labels, and those back."""

import re
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import DataConversionWarning

from ._errors import DataError
from ._texts import Documents, column_names, is_list, is_missing, is_sparse, items, name_of, spell

Form: TypeAlias = Literal["one", "lists", "matrix", "sparse"]


@dataclass
class Labels:
    """The classes of a y, in its own type, and the form that it had."""

    classes: NDArray[Any]
    form: Form
    dtype: str = "int64"
    """That of an indicator matrix."""

    @classmethod
    def attach(cls, docs: Documents, y: Any) -> Self:
        """Give the documents their labels."""
        y, outcome = _flatten(y)
        rows = [] if _is_matrix(y) else items(y, "y")
        if _is_matrix(y) or _are_indicators(rows):
            labels, offsets, codes = cls._of_matrix(rows or y)
        elif any(map(is_list, rows)):
            lists = _lists(rows)
            offsets = np.array([0, *accumulate(map(len, lists))])
            classes, codes = _number([label for row in lists for label in row], offsets, None)
            labels = cls(classes, "lists")
        else:
            offsets = np.arange(len(rows) + 1)
            classes, codes = _number(rows, offsets, np.asarray(y).dtype if hasattr(y, "dtype") else None)
            labels = cls(classes, "one")
        docs.check_length("y", len(offsets) - 1)
        if len(set(labels.names)) < len(labels.classes):
            raise DataError("two classes of y are spelled alike")
        docs.outcome = {"labels": labels.names, "outcome": outcome}
        docs.outcome_arrays = [offsets.astype(np.int64).tobytes(), codes.astype(np.int64).tobytes()]
        return labels

    @classmethod
    def _of_matrix(cls, y: Any) -> tuple[Self, NDArray[Any], NDArray[Any]]:
        from scipy import sparse

        names, dense = column_names(y), None if is_sparse(y) else np.asarray(y)
        cells = y.tocsr().data if dense is None else dense
        if not _is_binary(set(cells.flat) if cells.dtype == object else np.unique(cells)) or (
            dense is not None and dense.ndim != 2
        ):
            raise DataError("Unknown label type: y has several columns, so each cell must be 0 or 1")
        matrix = sparse.csr_array((y if dense is None else dense) != 0)
        classes = np.arange(matrix.shape[1]) if names is None else np.array(names, dtype=object)
        dtype = "int64" if cells.dtype == object else cells.dtype.name
        return cls(classes, "sparse" if dense is None else "matrix", dtype), matrix.indptr, matrix.indices

    @property
    def names(self) -> list[str]:
        """Return the classes as the model spells them."""
        return [spell(label) for label in self.classes.tolist()]

    def cover(self, names: Sequence[str], described: Iterable[object]) -> None:
        """Add the classes that a model has and y had not, in the type of y's, or else of those described."""
        own = self.names
        if more := sorted(set(names) - set(own)):
            if self.form in ("matrix", "sparse"):
                raise DataError(f"classes names {more[0]!r}, for which y has no column")
            like = next(iter(self.classes.tolist() or described), None)
            self.classes = typed([*own, *more], str if isinstance(like, str) else None)
            if like is not None and not isinstance(like, str) and self.classes.dtype == object:
                raise DataError(f"classes adds {more}, which cannot stand beside labels such as {like!r}")

    def lists_of(self, y: Any) -> list[list[Any]]:
        """Return each row's labels. Those of a matrix are its columns' names, or numbers."""
        if not _is_matrix(y):
            return _lists(items(y, "y"))
        columns, offsets, codes = self._of_matrix(y)
        if set(columns.names).isdisjoint(self.names):
            raise DataError(f"y's columns are {columns.names[:12]}, and none is among the classes {self.names[:12]}")
        return list(Labels(columns.classes, "lists").shape(offsets, codes))

    def shape(self, offsets: NDArray[np.int64], positions: NDArray[np.intp]) -> Any:
        """Return each row's classes, given by position, in the form that y had."""
        if self.form == "one":
            return self.classes[positions]
        rows = len(offsets) - 1
        if self.form == "lists":
            labels, lists = self.classes[positions].tolist(), np.empty(rows, dtype=object)
            for row in range(rows):
                lists[row] = labels[offsets[row] : offsets[row + 1]]
            return lists
        from scipy import sparse

        ones = np.ones(len(positions), self.dtype)
        matrix = sparse.csr_matrix((ones, positions, offsets), shape=(rows, len(self.classes))).sorted_indices()
        return matrix if self.form == "sparse" else matrix.toarray()


def typed(names: Sequence[str], as_type: type[str] | None) -> NDArray[Any]:
    """Return a model's labels in order: as bools or ints if they are all spelled so, unless str is asked for."""
    if as_type is None and set(names) <= {"true", "false"}:
        return np.array(sorted(name == "true" for name in names))
    if as_type is None and all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", name) for name in names):
        return np.array(sorted(map(int, names)))
    return np.array(sorted(names), dtype=object)


def attach_targets(docs: Documents, y: Any) -> None:
    """Give the documents the numbers that a regression learns."""
    y, outcome = _flatten(y)
    if column_names(y) is not None or is_sparse(y):
        raise DataError("y has several columns; fit a Regressor to each, as MultiOutputRegressor does")
    try:
        targets = np.array([np.nan if is_missing(value) else value for value in items(y, "y")], dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise DataError(f"y must hold numbers, and doccls.Classifier learns labels: {error}") from None
    if targets.ndim != 1:
        raise DataError("y has several columns; fit a Regressor to each, as MultiOutputRegressor does")
    if (bad := np.flatnonzero(~np.isfinite(targets))).size:
        raise DataError(f"y contains NaN or infinity, first in row {bad[0]}; leave such rows out")
    docs.check_length("y", len(targets))
    if len(targets) == 1 and docs.role == "X":
        raise DataError("a regression cannot be learned from one sample")
    docs.outcome, docs.outcome_arrays = {"targets": True, "outcome": outcome}, [targets.tobytes()]


def _flatten(y: Any) -> tuple[Any, str]:
    """Return y, as one dimension if it is one column, and its name."""
    if y is None:
        raise DataError("fit requires y to be passed, but the target y is None")
    if len(getattr(y, "shape", ())) == 2 and y.shape[1] == 1 and not is_sparse(y):
        message = "A column-vector y was passed when a 1d array was expected. It is taken as one."
        warnings.warn(message, DataConversionWarning, stacklevel=4)
        names = column_names(y)
        y = np.asarray(y)[:, 0] if names is None else y[names[0]]
    return y, name_of(y)


def _is_matrix(y: object) -> bool:
    return column_names(y) is not None or is_sparse(y) or getattr(y, "ndim", 1) > 1


def _lists(rows: list[Any]) -> list[list[Any]]:
    return [list(row) if is_list(row) else [] if is_missing(row) else [row] for row in rows]


def _are_indicators(rows: list[Any]) -> bool:
    """Tell whether lists are the rows of a matrix: of one length, with nothing but 0 and 1."""
    if not rows or not all(is_list(row) and len(row) == len(rows[0]) > 1 for row in rows):
        return False
    return _is_binary(cell for row in rows for cell in row)


def _is_binary(cells: Iterable[Any]) -> bool:
    return all(not is_missing(cell) and cell in (0, 1) for cell in cells)


def _number(labels: list[Any], offsets: NDArray[Any], dtype: np.dtype[Any] | None) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return the classes in order, and each label's position among them."""
    try:
        distinct = set(labels)
        if any(map(is_missing, distinct)):
            row = np.searchsorted(offsets, list(map(is_missing, labels)).index(True), "right") - 1
            raise DataError(f"y contains NaN or None, first in row {row}; give such rows as unlabelled, or drop them")
        classes = sorted(distinct)
    except TypeError:
        kinds = sorted({type(label).__name__ for label in labels})
        raise DataError(f"Unknown label type: the labels of y cannot be sorted; they are of type {kinds}") from None
    if any(isinstance(label, float | np.floating) and not label.is_integer() for label in classes):
        raise DataError("Unknown label type: y is continuous; doccls.Regressor predicts numbers")
    if dtype is None or (dtype.kind == "O" and classes and not isinstance(classes[0], str)):
        dtype = np.dtype(object) if classes and isinstance(classes[0], str) else None
    positions = {label: position for position, label in enumerate(classes)}
    return np.array(classes, dtype=dtype), np.array([positions[label] for label in labels])
