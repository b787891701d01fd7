"""Time the Python package beside the command, scikit-learn and fastText's Python package.

usage: python python/bench.py [--no-peers] CORPUS...

Each CORPUS holds train.jsonl.gz and test.jsonl.gz, with the fields text and label.
The packages start from lists of strings. The command is timed as a whole process,
on unpacked files. It takes turns with the package, and their times are medians of
five runs. The peers run once. fastText's text is prepared, and its training file
written, before its clock starts.
"""

import argparse
import gzip
import json
import os
import random
import re
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import accuracy_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import doccls
from doccls._process import program

RUNS, SINGLES = 5, 2000

Predict = Callable[[list[str]], Sequence[str]]


class Split(NamedTuple):
    texts: list[str]
    labels: list[str]
    path: Path


def read(corpus: Path, name: str, folder: Path) -> Split:
    path = folder / f"{name}.jsonl"
    path.write_bytes(gzip.decompress((corpus / f"{name}.jsonl.gz").read_bytes()))
    rows = [json.loads(line) for line in path.read_bytes().splitlines()]
    return Split([row["text"] for row in rows], [row["label"] for row in rows], path)


def seconds(work: Callable[..., object], *args: object, **options: object) -> float:
    began = perf_counter()
    work(*args, **options)
    return perf_counter() - began


def report(name: str, fit: float, all_texts: float, predict: Predict, texts: list[str], labels: list[str]) -> None:
    one = statistics.median(seconds(predict, [text]) for text in texts[:: max(1, len(texts) // SINGLES)])
    print(f"{name:14} {accuracy_score(labels, predict(texts)):9.1%} {fit:8.2f} {all_texts:10.3f} {1000 * one:12.3f}")


def time_doccls(train: Split, test: Split, folder: Path) -> None:
    def command(*args: object) -> float:
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return seconds(subprocess.check_call, [program(), *map(str, args)], **quiet)

    model, file = doccls.Classifier(verbose=False), folder / "command.model"
    runs = [
        (
            command("train", train.path, "-o", file),
            seconds(model.fit, train.texts, train.labels),
            command("classify", file, test.path, "--format=json"),
            seconds(model.predict, test.texts),
        )
        for _ in range(RUNS)
    ]
    trained, fit, classified, predicted = map(statistics.median, zip(*runs, strict=True))
    print(f"{'the command':14} {'':9} {trained:8.2f} {classified:10.3f}")
    report("doccls", fit, predicted, model.predict, test.texts, test.labels)


def time_sklearn(train: Split, test: Split) -> None:
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, token_pattern=r"(?u)\b\w+\b")
    model = make_pipeline(words, LinearSVC(random_state=0))
    fit = seconds(model.fit, train.texts, train.labels)
    report("scikit-learn", fit, seconds(model.predict, test.texts), model.predict, test.texts, test.labels)


def time_fasttext(train: Split, test: Split, folder: Path) -> None:
    import fasttext

    def spaced(text: str) -> str:
        return " ".join(re.sub(r"""([.!?,'/():;"<>@])""", r" \1 ", text).lower().split())

    lines = [f"__label__{label} {spaced(text)}\n" for text, label in zip(train.texts, train.labels, strict=True)]
    random.Random(0).shuffle(lines)
    (folder / "fasttext").write_text("".join(lines), encoding="utf-8")
    texts, began = list(map(spaced, test.texts)), perf_counter()
    options = {"wordNgrams": 2, "epoch": 25, "lr": 1.0, "thread": os.cpu_count(), "verbose": 0}
    model = fasttext.train_supervised(str(folder / "fasttext"), **options)
    fit = perf_counter() - began

    def predict(texts: list[str]) -> list[str]:
        return [labels[0].removeprefix("__label__") for labels in model.predict(texts)[0]]

    report("fastText", fit, seconds(predict, texts), predict, texts, test.labels)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--no-peers", action="store_true")
    args = parser.parse_args()
    for corpus in args.corpora:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            train, test = read(corpus, "train", folder), read(corpus, "test", folder)
            print(f"\n{corpus.name:14}  accuracy    fit s  predict s  one text ms")
            time_doccls(train, test, folder)
            if not args.no_peers:
                time_sklearn(train, test)
                time_fasttext(train, test, folder)


if __name__ == "__main__":
    main()
