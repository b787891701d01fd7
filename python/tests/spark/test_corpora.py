"""The driver on imdb and 20news, beside doccls on one machine."""

from __future__ import annotations

import gzip
import tarfile
import time
import unittest
from pathlib import Path

from cluster import ClusterCase, Row, accuracy, doccls, local_answers, parse, read_parts, write_lines, write_parts

CORPORA = Path(__file__).resolve().parents[4] / "shared" / "corpora"


def load(corpus: str, split: str) -> list[Row]:
    """Return a split's rows, sorted by label."""
    table = CORPORA / corpus / f"{split}.jsonl.gz"
    if table.exists():
        rows = parse(gzip.decompress(table.read_bytes()).decode())
    else:
        rows = []
        with tarfile.open(CORPORA / corpus / f"{split}.tar.gz") as archive:
            for member in archive:
                if member.isfile() and (file := archive.extractfile(member)):
                    rows.append({"text": file.read().decode("latin-1"), "label": Path(member.name).parent.name})
    rows.sort(key=lambda row: str(row["label"]))
    return [row | {"id": f"r{i}"} for i, row in enumerate(rows)]


@unittest.skipUnless(CORPORA.is_dir(), f"{CORPORA} is absent")
class Corpora(ClusterCase):
    def test_classify_gives_the_local_answers(self) -> None:
        rows, model = load("imdb", "test"), self.folder / "classify.model"
        for row in rows:  # imdb writes its line breaks as tags
            row["text"] = str(row["text"]).replace("<br /><br />", "\n\t")
        doccls("train", CORPORA / "imdb" / "train.jsonl.gz", "-o", model)
        local = local_answers(model, write_lines(self.folder / "classify.jsonl", rows))
        parts, calm, troubled = write_parts(self.folder / "classify", rows, 8), self.folder / "a", self.folder / "b"
        self.drive("classify", model, parts, "-o", calm)
        self.assertEqual(len(list(calm.glob("part-*"))), 8)
        self.assert_answers(read_parts(calm), rows, local)
        with self.killing_an_executor():
            self.drive("classify", model, parts, "-o", troubled)
        self.assert_answers(read_parts(troubled), rows, local)

    def test_train_20news(self) -> None:
        self.check_training("20news")

    def test_train_imdb_also_with_an_executor_killed(self) -> None:
        first = self.last_job()
        parts, calm = self.check_training("imdb")
        troubled = calm.with_name("troubled.model")
        with self.killing_an_executor(self.after_jobs((self.last_job() - first) // 2)):
            self.drive("train", parts, "--partitions=8", "-o", troubled)
        self.assertEqual(calm.read_bytes(), troubled.read_bytes())

    def check_training(self, corpus: str) -> tuple[Path, Path]:
        """Train on partitions of few classes each, and return them and the model."""
        here, rows = self.folder / corpus, load(corpus, "train")
        here.mkdir()
        test, parts = write_lines(here / "test.jsonl", load(corpus, "test")), write_parts(here / "train", rows, 8)
        local, model = here / "local.model", here / "spark.model"
        doccls("train", write_lines(here / "train.jsonl", rows), "-o", local)
        began = time.monotonic()
        self.drive("train", parts, "--partitions=8", "-o", model)
        took, ours, theirs = time.monotonic() - began, accuracy(model, test), accuracy(local, test)
        print(f"{corpus}: {ours:.2%} on Spark in {took:.0f} s, {theirs:.2%} on one machine", flush=True)
        self.assertAlmostEqual(ours, theirs, delta=0.003)
        return parts, model
