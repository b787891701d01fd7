"""Classify documents with string kernels.

    model = doccls.Classifier().fit(texts, labels)
    model.predict(["Where is my parcel?"])

The doccls program does all the learning, in child processes that this package starts and ends.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ._errors import DataError, Error, ModelError, ParameterError, ProcessError, TrainingWarning

if TYPE_CHECKING:
    from ._estimators import Answer, Classifier, Estimate, Regressor, load
    from ._explanation import Explanation
    from ._kernels import Vectorizer, gram
else:
    # These load on first use, so that Spark's executors need no scikit-learn.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'doccls' has no attribute {name!r}")
        homes = {"Explanation": "._explanation", "Vectorizer": "._kernels", "gram": "._kernels"}
        return getattr(import_module(homes.get(name, "._estimators"), __name__), name)

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "Answer",
    "Classifier",
    "DataError",
    "Error",
    "Estimate",
    "Explanation",
    "ModelError",
    "ParameterError",
    "ProcessError",
    "Regressor",
    "TrainingWarning",
    "Vectorizer",
    "gram",
    "load",
]
