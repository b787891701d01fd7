"""What the estimators and the vectorizer share: bytes that a process opens, and their pickle."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags

from ._errors import ModelError
from ._pool import Held
from ._process import Reply, Request
from ._texts import Documents
from ._work import settings

# The version of a pickle's state, in which the model's file or the map is plain bytes.
PICKLE_FORMAT = 1

# So many rows go in one request, which bounds the copies that are made of them.
BATCH = 1 << 15


@dataclass(repr=False, eq=False)
class Verbosity:
    verbose: bool | None = field(default=None, kw_only=True)


class Fitted(BaseEstimator):
    _kind: ClassVar[str]
    _held: Held
    threads: int | None

    def _opened(self) -> Held:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet; call fit first")
        return self._held

    def _settings(self) -> dict[str, list[str]]:
        return settings({name: value for name, value in self.get_params(deep=False).items() if name != "verbose"})

    def _remember_columns(self, docs: Documents) -> None:
        for name in ("feature_names_in_", "n_features_in_"):
            self.__dict__.pop(name, None)
        if docs.is_table:
            self.feature_names_in_, self.n_features_in_ = np.array(docs.text_names, dtype=object), docs.texts

    def _ask(self, request: Request, docs: Documents) -> Iterator[Reply]:
        """Yield the reply to each batch of rows, of which there is at least one."""
        if self.threads is not None:
            request["settings"] = request.get("settings", {}) | settings({"threads": self.threads})
        for start in range(0, max(1, len(docs)), BATCH):
            table, arrays = docs.encode(start, start + BATCH)
            request["tables"] = [table]
            yield self._held.ask(request, arrays)

    def __sklearn_is_fitted__(self) -> bool:
        return "_held" in vars(self)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = tags.input_tags.allow_nan = True
        tags.input_tags.two_d_array = False
        return tags

    def __getstate__(self) -> dict[str, Any]:
        state = vars(self) | {"_format": PICKLE_FORMAT}
        if "_held" in state:
            state["_held"] = self._held.file
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["_format"] > PICKLE_FORMAT:
            raise ModelError("the pickle is from a newer doccls")
        self.__dict__.update({name: value for name, value in state.items() if name != "_format"})
        if "_held" in state:
            self._held = Held(self._kind, state["_held"])
