"""A benchmark: it prints how fast Spark classifies, beside doccls on the same cores."""

from __future__ import annotations

import gzip
import shutil
import statistics
import subprocess
import time
import unittest

from cluster import ClusterCase, doccls
from test_corpora import CORPORA

COPIES, REPEATS = 32, 5


@unittest.skipUnless(CORPORA.is_dir(), f"{CORPORA} is absent")
class Throughput(ClusterCase):
    def test_both_answer_every_row(self) -> None:
        model, data, out, answers = (self.folder / name for name in ("model", "in.jsonl", "out", "answers"))
        doccls("train", CORPORA / "imdb" / "train.jsonl.gz", "-o", model)
        lines = gzip.decompress((CORPORA / "imdb" / "test.jsonl.gz").read_bytes())
        with data.open("wb") as file:
            file.writelines([lines] * COPIES)
        size, rows = COPIES * len(lines) / 1e6, COPIES * lines.count(b"\n")
        local, spark = list[float](), list[float]()
        # The first round starts the executors' processes and compiles their code, and is left out.
        for _ in range(1 + REPEATS):
            shutil.rmtree(out, ignore_errors=True)
            began = time.monotonic()
            with answers.open("wb") as file:
                subprocess.run(
                    ["doccls", "classify", model, data, "--format=json", "--threads=2"], stdout=file, check=True
                )
            between = time.monotonic()
            self.drive("classify", model, data, "-o", out)
            local.append(size / (between - began))
            spark.append(size / (time.monotonic() - between))
        self.assertEqual(answers.read_bytes().count(b"\n"), rows)
        self.assertEqual(sum(part.read_bytes().count(b"\n") for part in out.glob("part-*")), rows)
        ours, theirs = statistics.median(spark[1:]), statistics.median(local[1:])
        print(f"{size:.0f} MB: {ours:.0f} MB/s on Spark, {theirs:.0f} MB/s locally, ratio {ours / theirs:.2f}")
        print("Spark", [round(rate) for rate in spark], "local", [round(rate) for rate in local])
