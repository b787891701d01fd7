"""Turns what a caller gives as X into columns of text."""

import numbers
import os
import sys
from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, Self, TypeAlias

import numpy as np

from ._errors import DataError
from ._frames import Bytes
from ._process import Table

Texts: TypeAlias = Iterable[object]
"""A list, array or Series of texts; or fields, as a DataFrame, a dict of columns or a list of dicts."""


def is_missing(value: object) -> bool:
    if isinstance(value, float | np.floating | np.datetime64):
        return bool(value != value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")  # pandas's


def spell(value: object) -> str:
    """Return a label or a cell as the command reads it from a table."""
    if isinstance(value, str):
        # Half a surrogate pair becomes U+FFFD, as it does in JSON.
        return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, numbers.Integral) or (isinstance(value, float | np.floating) and value.is_integer()):
        return str(int(value))
    return str(value)


def is_list(value: object) -> bool:
    return isinstance(value, list | tuple | Set | np.ndarray)


def is_sparse(values: object) -> bool:
    return "scipy.sparse" in sys.modules and bool(sys.modules["scipy.sparse"].issparse(values))


def items(values: Any, name: str) -> list[Any]:
    """Return a column's values by position, whatever its index."""
    if isinstance(values, list):
        return values
    if isinstance(values, str | bytes):
        raise DataError(f"{name} is one string, and must be a list of them; write [{values[:20]!r}]")
    if isinstance(values, Set | Mapping):
        raise DataError(f"{name} is a {type(values).__name__}, whose items have no positions; give a list")
    for method in ("to_list", "to_pylist", "tolist"):
        if hasattr(values, method) and getattr(values, "ndim", 1) > 0:
            return list(getattr(values, method)())
    if hasattr(values, "__array__") and (converted := np.asarray(values)).ndim > 0:
        return list(converted.tolist())
    if not isinstance(values, Iterable):
        raise DataError(f"{name} is of type {type(values).__name__}, and must be a list, an array or a Series")
    return list(values)


def name_of(values: object) -> str:
    """Return a Series's name, or ""."""
    name = getattr(values, "name", "")
    return name if isinstance(name, str) and name.strip() and hasattr(values, "dtype") else ""


def column_names(table: object) -> list[Any] | None:
    """Return those of a table of Arrow, pandas or Polars, or None."""
    for attribute in ("column_names", "columns"):
        if hasattr(type(table), attribute):  # A Series has an attribute for each name in its index.
            return list(getattr(table, attribute))
    return None


@dataclass
class Documents:
    """Columns of equal length. The first few make up the text, and each that has a name is a field."""

    role: str
    columns: list[tuple[str, list[Any]]]
    texts: int
    is_table: bool = False
    outcome: Table = field(default_factory=Table)
    outcome_arrays: list[Bytes] = field(default_factory=list)

    @classmethod
    def whole(cls, X: Texts, role: str = "X") -> Self:
        """Take all of X to learn from."""
        names, cells = _open(X, role)
        if names is None:
            docs = cls(role, [(name_of(X), cells(""))], 1)
        elif not names or not all(name.strip() for name in names):
            raise DataError(f"{role} has no columns, or one with no name")
        else:
            docs = cls(role, [(name, cells(name)) for name in names], len(names), True)
        if len(docs) and not any(isinstance(cell, str | bytes) for _, column in docs.columns for cell in column):
            docs.encode(0, 1)  # which has more to say of a list of tokens
            raise DataError(f"{role} has no text; doccls takes the texts themselves, with no vectorizer before it")
        return docs

    @classmethod
    def like(cls, X: Texts, texts: Sequence[str], fields: Sequence[str] = (), role: str = "X") -> Self:
        """Take from X the columns that were learned from, and any further fields that a kernel reads."""
        names, cells = _open(X, role)
        if names is None:
            only = texts[0] if len(texts) == 1 else "" if texts else "text"
            return cls(role, [(only, cells(""))], 1)

        def find(wanted: str) -> str | None:
            return wanted if wanted in names else next((n for n in names if n.lower() == wanted.lower()), None)

        found = {wanted: find(wanted) for wanted in texts}
        if not texts or not all(found.values()):
            usual = find("text") or (names[0] if len(names) == 1 and not texts else None)
            if usual is None or len(texts) > 1:
                lacking = [wanted for wanted, name in found.items() if name is None] or ["text"]
                raise DataError(f"{role} lacks the column {lacking[0]!r}; it has {names[:12]}")
            found = {texts[0] if texts else "text": usual}
        count = len(found)
        found |= {wanted: find(wanted) for wanted in fields if wanted.lower() not in map(str.lower, found)}
        return cls(role, [(wanted, cells(name)) for wanted, name in found.items() if name], count, True)

    def __len__(self) -> int:
        return len(self.columns[0][1])

    @property
    def text_names(self) -> list[str]:
        return [name for name, _ in self.columns[: self.texts] if name]

    def check_length(self, name: str, rows: int) -> None:
        if rows != len(self):
            raise DataError(f"{self.role} and {name} have inconsistent numbers of samples: {len(self)} and {rows}")

    def add_field(self, name: str, values: Iterable[object] | None) -> None:
        """Add fit's groups or times, under the name by which the program knows them."""
        if values is not None:
            cells = items(values, name)
            self.check_length(name, len(cells))
            self.columns.append((f"({name})", [str(cell) if is_list(cell) else cell for cell in cells]))

    def encode(self, start: int = 0, stop: int | None = None) -> tuple[Table, list[Bytes]]:
        """Return some rows as a request has them. Labels go only with all rows."""
        arrays: list[Bytes] = []
        for name, column in self.columns:
            self.check_length(f"its column {name!r}", len(column))
            cells = column[start:stop]
            try:
                encoded = list(map(str.encode, cells))
            except (TypeError, UnicodeEncodeError):
                encoded = [self._encode_cell(cell, row) for row, cell in enumerate(cells, start)]
            arrays += [array("q", accumulate(map(len, encoded), initial=0)).tobytes(), b"".join(encoded)]
        table: Table = {"role": self.role, "columns": [name for name, _ in self.columns], "texts": self.texts}
        return table | self.outcome, arrays + self.outcome_arrays

    def _encode_cell(self, cell: object, row: int) -> bytes:
        if isinstance(cell, str):
            try:
                return cell.encode()
            except UnicodeEncodeError:
                return spell(cell).encode()
        if is_missing(cell):
            return b""
        if isinstance(cell, bytes):
            try:
                return cell.decode().encode()
            except UnicodeDecodeError:
                raise DataError(f"row {row} of {self.role} holds bytes that are not UTF-8; decode them first") from None
        if not isinstance(cell, numbers.Number) and (
            isinstance(cell, Iterable | os.PathLike) or type(cell).__str__ is object.__str__
        ):
            raise DataError(f"row {row} of {self.role} is of type {type(cell).__name__}; give each text as a string")
        return spell(cell).encode()


def _open(X: Any, role: str) -> tuple[list[str] | None, Callable[[str], list[Any]]]:
    """Return the names of X's columns, or None if it is plain texts, and a way to get each."""
    if not isinstance(X, list):
        if is_sparse(X) or (isinstance(X, np.ndarray) and X.ndim > 1 and X.dtype.kind not in "OUST"):
            raise DataError(f"{role} is a dense or sparse matrix of numbers; doccls takes the texts themselves")
        if type(X).__name__ == "LazyFrame":
            X = X.collect()
        keys = list(X) if isinstance(X, Mapping) else column_names(X)
        if keys is not None:
            by_name = {str(key): key for key in keys}
            if len(by_name) < len(keys):
                raise DataError(f"two columns of {role} have one name: {keys}")
            return list(by_name), lambda name: items(X[by_name[name]], f"the column {name!r} of {role}")
        if isinstance(X, np.ndarray) and X.ndim == 2:  # as an imputer or a ColumnTransformer gives
            return _open(X[:, 0] if X.shape[1] == 1 else {f"x{i}": column for i, column in enumerate(X.T)}, role)
    rows = items(X, role)
    if rows and isinstance(rows[0], Mapping) and all(isinstance(row, Mapping) for row in rows):
        by_name = {str(key): key for row in rows for key in row}
        return list(by_name), lambda name: [row.get(by_name[name]) for row in rows]
    return None, lambda _: rows
