"""The estimators inside scikit-learn."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.ensemble import StackingClassifier
from sklearn.linear_model import Ridge
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import LinearSVC
from sklearn.utils import estimator_checks

import doccls


def test_cross_validation_with_integer_labels(train):
    y = train.label.factorize()[0] * 7
    assert cross_val_score(doccls.Classifier(), train.text, y, cv=3).min() > 0.7
    assert cross_val_score(doccls.Classifier(), train.text, y == 7, cv=3, scoring="roc_auc").mean() > 0.8
    assert log_loss(y, cross_val_predict(doccls.Classifier(), train.text, y, cv=3, method="predict_proba")) < 0.7
    groups = train.index // 3
    scores = cross_val_score(
        doccls.Classifier(), train.text, y, groups=groups, cv=GroupKFold(2), params={"groups": groups}
    )
    assert scores.min() > 0.6


def test_a_grid_search_over_a_pipeline_on_two_workers(train, test):
    pipeline = make_pipeline(FunctionTransformer(np.array), doccls.Classifier())
    grid = {"classifier__kernel": ["norm(words(4))", "norm(chars(4))"], "classifier__c": np.logspace(0, 1, 2)}
    search = GridSearchCV(pipeline, grid, cv=2, n_jobs=2, error_score="raise").fit(train.text, train.label)
    assert search.best_params_["classifier__kernel"] == "norm(chars(4))"
    assert search.score(test.text, test.label) > 0.8


def test_estimators_that_wrap_others(train, test):
    for wrapper in (
        CalibratedClassifierCV(doccls.Classifier(), cv=2),
        StackingClassifier(
            [("ours", doccls.Classifier()), ("map", make_pipeline(doccls.Vectorizer(), LinearSVC()))], cv=2
        ),
    ):
        assert wrapper.fit(train.text, train.label).score(test.text, test.label) > 0.8
    columns = make_column_transformer((doccls.Vectorizer("words(1)"), "text"))
    y, truth = ((rows.label == "account") + 0.5 for rows in (train, test))
    assert make_pipeline(columns, Ridge()).fit(train, y).score(test, truth) > 0.3
    assert len(columns.get_feature_names_out()) == columns.transform(test).shape[1]


def test_a_clone_has_the_parameters_and_no_model(model):
    copy = clone(doccls.Classifier("words(1)", c=2))
    assert repr(copy) == "Classifier(c=2, kernel='words(1)')"
    assert not hasattr(clone(model), "classes_")
    assert "Classifier" in model._repr_html_()


def spelled(X):
    """Write each row of numbers as words, so that the checks' own data is text."""
    if sparse.issparse(X):
        return X
    rows = np.nan_to_num(np.asarray(X, float))
    return [
        " ".join(f"f{i}s{s}v{int(x * 4 // s + 999)}" for i, x in enumerate(row) for s in (1, 4, 12)) for row in rows
    ]


class OnNumbers:
    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.one_d_array = True, False
        tags.no_validation = True  # which leaves out the checks that bad numbers are refused
        return tags

    def fit(self, X, y):
        return super().fit(spelled(X), y)

    def _read(self, X):
        return super()._read(spelled(X))


class Classifier(OnNumbers, doccls.Classifier):
    pass


class Regressor(OnNumbers, doccls.Regressor):
    pass


@estimator_checks.parametrize_with_checks([Classifier("norm(words(1))"), Regressor("norm(words(1))")])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", [doccls.Classifier(), doccls.Regressor(), doccls.Vectorizer()], ids=repr)
@pytest.mark.parametrize(
    "check",
    [
        "check_estimator_cloneable",
        "check_estimator_repr",
        "check_valid_tag_types",
        "check_mixin_order",
        "check_no_attributes_set_in_init",
        "check_parameters_default_constructible",
        "check_do_not_raise_errors_in_init_or_set_params",
        "check_get_params_invariance",
        "check_set_params",
    ],
)
def test_scikit_learns_checks_that_need_no_data(estimator, check):
    getattr(estimator_checks, check)(type(estimator).__name__, estimator)
