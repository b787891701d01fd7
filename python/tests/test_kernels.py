"""gram and Vectorizer."""

import pickle

import numpy as np
import pandas as pd
import pytest
from conftest import corpus
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.svm import SVC

import doccls

A, B = "the cat sat on the mat and the cat sat down", "a dog and the cat sat on the rug"


def test_values_are_those_of_counting_by_hand():
    np.testing.assert_array_equal(doccls.gram("words(3)", [A, None, B]), [[11, 0, 5], [0, 0, 0], [5, 0, 7]])
    np.testing.assert_array_equal(doccls.gram("words(3)", [A, B], [B, "", A]), [[5, 0, 11], [7, 0, 5]])
    assert doccls.gram("norm(subsequence(2, decay=0.5))", ["cat"], ["car"])[0, 0] == pytest.approx(4 / 9)
    assert doccls.gram("words(1)", [A, B], []).shape == (2, 0)


def test_svc_gets_libsvms_accuracy_on_ep300():
    (X, y, _), (new, truth, _) = corpus("ep300", "train"), corpus("ep300", "test")
    svc = SVC(kernel="precomputed", tol=1e-6).fit(doccls.gram("norm(chars(6))", X), y)
    assert len(svc.support_) == 957
    assert svc.score(doccls.gram("norm(chars(6))", X, new).T, truth) == pytest.approx(0.932, abs=0.0005)


@pytest.mark.parametrize(
    "kernel", ["chars(3)", "norm(words(1..2, weight=tfidf)) + 0.5*norm(chars(4, min_df=2))", "words(1, contrast=1)"]
)
def test_the_maps_inner_products_are_the_kernel_fitted_to_x(kernel, train, test):
    vectorizer = doccls.Vectorizer(kernel)
    known = vectorizer.fit_transform(iter(train.text), train.label)
    new = pickle.loads(pickle.dumps(vectorizer)).transform([*test.text, None])
    assert known.has_canonical_format
    for rows, Y in ((known, None), (new, [*test.text, None])):
        want = doccls.gram(kernel, train.text, Y, labels=train.label)
        np.testing.assert_allclose((known @ rows.T).toarray(), want, rtol=1e-6, atol=1e-9)


def test_the_map_counts_as_scikit_learn_does():
    ours, theirs = (
        doccls.Vectorizer("words(1..2)").fit_transform([A, B]),
        CountVectorizer(ngram_range=(1, 2), token_pattern=r"\w+").fit_transform([A, B]),
    )
    assert sorted(ours.toarray().T.tolist()) == sorted(theirs.toarray().T.tolist())


def test_a_kernel_reads_a_tables_fields():
    table, kernel = pd.DataFrame({"title": [A, B], "body": [B, B]}), 'field("title", words(3))'
    np.testing.assert_array_equal(doccls.gram(kernel, table, table[["body", "title"]]), [[11, 5], [5, 7]])
    with pytest.raises(doccls.DataError, match="plain texts"):
        doccls.Vectorizer(kernel).fit(table).transform([A])


def test_what_cannot_be_done_names_the_parameter(train):
    for name, work in (
        ("kernel", lambda: doccls.Vectorizer("gaussian(words(1))").fit([A])),
        ("kernel", lambda: doccls.gram("words(", [A])),
        ("memory", lambda: doccls.gram("words(1)", train.text, memory="10kB")),
        ("max_steps", lambda: doccls.gram("subsequence(3)", train.text, max_steps=10)),
    ):
        with pytest.raises(doccls.ParameterError, match=name) as caught:
            work()
        assert caught.value.parameter == name
