#!/usr/bin/env python3
"""Time one grid in doccls and in scikit-learn's GridSearchCV.

usage: gridsearch.py DOCCLS TRAIN.tar.gz TEST.tar.gz [--whole]

Each archive holds one folder of class folders. The grid is word 1-, 1-2- and
1-3-grams with log counts and idf, four values of C and five folds: 60 fits.

doccls is timed as a whole process: it also unpacks the archives, trains and
tests the winner and writes its report. The peer is timed from text in memory,
without its refit. Unless --whole is given, it runs on one core, with the first
fold and the two middle values of C (6 fits); its time is then multiplied by 10
and divided by the number of cores, as if it scaled perfectly.
"""

import json
import os
import resource
import subprocess
import sys
import tarfile
import tempfile
import time

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import Pipeline
from sklearn.svm import LinearSVC

ORDERS, CS, FOLDS = [1, 2, 3], [0.5, 1, 2, 4], 5


def timed(work):
    """Returns work's result, and its wall and CPU seconds with finished children's."""

    def cpu():
        usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        return sum(u.ru_utime + u.ru_stime for u in usages)

    wall_before, cpu_before = time.perf_counter(), cpu()
    result = work()
    return result, time.perf_counter() - wall_before, cpu() - cpu_before


def time_doccls(program, train, test):
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "grid.json")
        with open(path, "w") as file:
            json.dump(
                {
                    "data": {"train": os.path.abspath(train), "test": os.path.abspath(test)},
                    "kernel": [f"norm(words(1..{n}, weight=tfidf))" for n in ORDERS],
                    "c": CS,
                    "validation": {"folds": FOLDS},
                },
                file,
            )
        command = [program, "experiment", path, "-o", os.path.join(folder, "out"), "--format", "json"]
        printed, wall, cpu = timed(lambda: subprocess.check_output(command))
    return json.loads(printed)["data_sets"][0]["ranking"][0]["accuracy"], wall, cpu


def time_peer(train, whole, cores):
    with tarfile.open(train) as archive:
        rows = [(m.name.split("/")[1], archive.extractfile(m).read().decode("latin-1")) for m in archive if m.isfile()]
    labels, texts = zip(*rows, strict=True)
    folds = list(StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(texts, labels))
    cs, folds = (CS, folds) if whole else (CS[1:3], folds[:1])
    pipeline = Pipeline(
        [
            ("words", TfidfVectorizer(sublinear_tf=True, token_pattern=r"(?u)\b\w+\b")),
            ("svm", LinearSVC(random_state=0)),
        ]
    )
    grid = {"words__ngram_range": [(1, n) for n in ORDERS], "svm__C": cs}
    search = GridSearchCV(pipeline, grid, cv=folds, refit=False, n_jobs=cores if whole else 1)
    _, wall, cpu = timed(lambda: search.fit(texts, labels))
    if whole:  # The workers are still alive, so their CPU time is not known.
        return search.best_score_, wall, float("nan")
    scale = len(CS) * FOLDS / (len(cs) * len(folds))
    return search.best_score_, cpu * scale / cores, cpu * scale


def main():
    whole = "--whole" in sys.argv
    arguments = [a for a in sys.argv[1:] if a != "--whole"]
    if len(arguments) != 3:
        sys.exit(__doc__)
    program, train, test = arguments
    cores = os.cpu_count()
    ours, peer = time_doccls(program, train, test), time_peer(train, whole, cores)
    print(f"{f'on {cores} cores':34} best accuracy   wall s    CPU s")
    for name, (accuracy, wall, cpu) in (
        ("doccls", ours),
        ("GridSearchCV" + ("" if whole else ", from 6 of 60 fits"), peer),
    ):
        print(f"{name:34} {accuracy:13.1%} {wall:8.1f} {cpu:8.1f}")
    print(f"{'ratio':48} {peer[1] / ours[1]:8.1f} {peer[2] / ours[2]:8.1f}")


if __name__ == "__main__":
    main()
