#!/usr/bin/python3
"""Train and test a peer on a corpus with several labels a document, for "bench compare -script".

usage: tagging.py PEER CORPUS

CORPUS holds train and test as .jsonl or .jsonl.gz, with the fields text and labels.
Times start from text that has been read and prepared, which favours the peer.

Peers:
  fasttext-hs  hierarchical softmax, as in fastText's tutorial
  sklearn-ovr  TF-IDF of words, and a LinearSVC for each label; all defaults
"""

import gzip
import json
import os
import re
import resource
import subprocess
import sys
import tempfile
from time import perf_counter


def read(corpus, split):
    path = os.path.join(corpus, split + ".jsonl")
    with open(path, "rb") if os.path.exists(path) else gzip.open(path + ".gz") as lines:
        return [json.loads(line) for line in lines]


def peak_mb(who):
    return resource.getrusage(who).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def fasttext_hs(train, test, labels):
    def words(row):
        return " ".join(re.findall(r"[.!?,'/()]|[^\s.!?,'/()]+", row["text"].lower()))

    tags = {label: f"__label__{i}" for i, label in enumerate(labels)}
    with tempfile.TemporaryDirectory() as folder:
        known, asked, model = (os.path.join(folder, name) for name in ("train", "test", "model"))
        with open(known, "w", encoding="utf-8") as out:
            for row in train:
                print(*(tags[label] for label in row["labels"]), words(row), file=out)
        with open(asked, "w", encoding="utf-8") as out:
            for row in test:
                print(words(row), file=out)
        flags = f"-lr 1.0 -epoch 25 -wordNgrams 2 -bucket 200000 -dim 50 -loss hs -verbose 0 -thread {os.cpu_count()}"
        began = perf_counter()
        subprocess.run(["fasttext", "supervised", "-input", known, "-output", model, *flags.split()], check=True)
        learned = perf_counter()
        printed = subprocess.check_output(["fasttext", "predict", model + ".bin", asked], text=True)
        figures = {
            "train_s": learned - began,
            "predict_s": perf_counter() - learned,
            "peak_mb": peak_mb(resource.RUSAGE_CHILDREN),
            "model_mb": os.path.getsize(model + ".bin") / 1e6,
        }
    names = {tag: label for label, tag in tags.items()}
    return [names.get(tag) for tag in printed.splitlines()], figures


def sklearn_ovr(train, test, labels):
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.multiclass import OneVsRestClassifier
    from sklearn.preprocessing import MultiLabelBinarizer
    from sklearn.svm import LinearSVC

    truth = MultiLabelBinarizer(classes=labels, sparse_output=True).fit_transform(row["labels"] for row in train)
    vectorizer, machines = TfidfVectorizer(), OneVsRestClassifier(LinearSVC(random_state=0))
    began = perf_counter()
    machines.fit(vectorizer.fit_transform(row["text"] for row in train), truth)
    learned = perf_counter()
    best = machines.decision_function(vectorizer.transform(row["text"] for row in test)).argmax(axis=1)
    figures = {
        "train_s": learned - began,
        "predict_s": perf_counter() - learned,
        "peak_mb": peak_mb(resource.RUSAGE_SELF),
    }
    return [labels[i] for i in best], figures


def main():
    peers = {"fasttext-hs": fasttext_hs, "sklearn-ovr": sklearn_ovr}
    if len(sys.argv) != 3 or sys.argv[1] not in peers:
        sys.exit(__doc__)
    peer, corpus = sys.argv[1:]
    train, test = read(corpus, "train"), read(corpus, "test")
    best, figures = peers[peer](train, test, sorted({label for row in train for label in row["labels"]}))
    right = sum(label in row["labels"] for label, row in zip(best, test, strict=True))
    print(json.dumps({"peer": peer, "accuracy": 100 * right / len(test), **figures}))


main()
