"""String kernels as matrices."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import TransformerMixin
from sklearn.utils import Tags

from ._errors import DataError
from ._fitted import Fitted
from ._labels import Labels
from ._pool import Held
from ._settings import KernelSettings
from ._texts import Documents, Texts
from ._work import run, settings


def _like(X: Texts, names: list[str], role: str) -> Documents:
    docs = Documents.like(X, names, role=role)
    if len(names) > 1 and not docs.is_table and len(docs):
        raise DataError(f"{role} is plain texts, and the kernel was fitted to the columns {names}")
    return docs


def gram(
    kernel: str,
    X: Texts,
    Y: Texts | None = None,
    *,
    labels: object = None,
    memory: int | str | None = None,
    max_steps: float | None = None,
    max_kernel_depth: int | None = None,
    threads: int | None = None,
) -> NDArray[np.float64]:
    """Return the kernel's value on each X[i] and Y[j], or on each two texts of X.

    Whatever the kernel learns, such as idf, it learns from X. So a model that was fitted to
    `gram(kernel, train)` predicts from `gram(kernel, train, test).T`.

    Parameters
    ----------
    labels
        those of X, which only a kernel with contrast needs
    memory
        refuse work that needs more (default 1GiB, which holds about 11,000 by 11,000)
    max_steps, max_kernel_depth, threads
        as for Vectorizer
    """
    docs = Documents.whole(X)
    if labels is not None:
        Labels.attach(docs, labels)
    tables = [docs] if Y is None else [docs, _like(Y, docs.text_names, "Y")]
    limits = {"memory": memory, "max_steps": max_steps, "max_kernel_depth": max_kernel_depth, "threads": threads}
    reply = run({"verb": "gram", "settings": settings({"kernel": kernel} | limits)}, tables, None)
    matrix = np.frombuffer(reply.arrays[0]).reshape(len(tables[-1]), len(docs))
    return matrix if Y is None else matrix.T


@dataclass(repr=False, eq=False)
class Vectorizer(KernelSettings, TransformerMixin, Fitted, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Gives a kernel's explicit map: sparse rows whose inner products are the kernel's values.

    There is a column for each n-gram of the texts that it was fitted to. Columns are only numbered,
    since n-grams are hashed as they are read.
    """

    _kind = "map"

    def fit(self, X: Texts, y: object = None) -> Self:
        """Learn the n-grams and their weights. Only a kernel with contrast reads y."""
        docs = Documents.whole(X)
        if y is not None and "contrast" in str(self.kernel).lower():
            Labels.attach(docs, y)
        reply = run({"verb": "fit map", "settings": self._settings()}, [docs], None)
        self._held, self._texts = Held(self._kind, bytes(reply.arrays[0])), docs.text_names
        self.n_features_out_: int = reply.result
        self._remember_columns(docs)
        return self

    def fit_transform(self, X: Texts, y: object = None) -> sparse.csr_matrix:
        """Fit to X, and return its rows."""
        X = list(X) if hasattr(X, "__next__") else X  # It is read twice.
        return self.fit(X, y).transform(X)

    def transform(self, X: Texts) -> sparse.csr_matrix:
        """Return a row for each text. N-grams that fit did not see count only towards a norm."""
        self._opened()
        parts = []
        for reply in self._ask({"verb": "transform"}, _like(X, self._texts, "X")):
            offsets, columns, values = map(np.frombuffer, reply.arrays, (np.int64, np.int32, np.float64))
            parts.append(sparse.csr_matrix((values, columns, offsets), (len(offsets) - 1, self.n_features_out_)))
        return parts[0] if len(parts) == 1 else sparse.vstack(parts, format="csr")

    def get_feature_names_out(self, input_features: object = None) -> NDArray[Any]:
        """Return ngram0, ngram1 and so on."""
        self._opened()
        return np.array([f"ngram{column}" for column in range(self.n_features_out_)], dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = []
        return tags


Vectorizer.__doc__ = f"{Vectorizer.__doc__}{KernelSettings.__doc__}"
