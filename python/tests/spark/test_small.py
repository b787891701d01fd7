"""The driver on made-up text."""

from __future__ import annotations

import json
import os
import random
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import ClassVar

import pyarrow as pa
import pyarrow.parquet as pq
from cluster import SETTINGS, ClusterCase, Row, doccls, local_answers, read_parts, write_lines, write_parts

from doccls import spark as driver

ROOT = Path(__file__).resolve().parents[3]
LABELS = ["billing", "naïve", "配送"]
GAPS = [" ", " ", " ", "\n", "\t", "\r\n", ' "', "\\ ", " é ", "\u2028", " 🙂 "]


def made_up(count: int, seed: int) -> list[Row]:
    """Return rows that are sorted by label, with some words of each label's own."""
    chance = random.Random(seed)
    rows: list[Row] = []
    for i in range(count):
        topic = i * len(LABELS) // count
        words = [f"w{chance.randrange(200)}" for _ in range(12)]
        words += [f"t{chance.choice([topic, topic, 0, 1, 2])}x{chance.randrange(20)}" for _ in range(4)]
        text = "".join(word + chance.choice(GAPS) for word in words)
        rows.append({"id": f"r{i}", "text": text, "label": LABELS[topic]})
    return rows


class Jobs(ClusterCase):
    rows: ClassVar[list[Row]] = made_up(1200, 1)

    def setUp(self) -> None:
        self.here = Path(tempfile.mkdtemp(dir=self.folder))
        self.data, self.model = write_lines(self.here / "all.jsonl", self.rows), self.here / "local.model"
        doccls("train", write_lines(self.here / "other.jsonl", made_up(300, 2)), "-o", self.model)

    def test_bad_lines_are_rejected_and_the_rest_get_the_local_answers(self) -> None:
        parts, out = write_parts(self.here / "in", self.rows, 3), self.here / "out"
        bad = ['{"text": "cut', "[1]", '{"body": "no text"}']
        (parts / "bad.jsonl").write_text("\n\n".join(bad))
        (parts / "bad.jsonl").chmod(0o600)
        self.drive("classify", self.model, parts, "-o", out, status=3)
        self.assertEqual([path.stat().st_mode & 0o777 for path in (out, self.here / "out-rejects")], [0o700, 0o700])
        self.assert_answers(read_parts(out), self.rows, local_answers(self.model, self.data))
        rejects = read_parts(self.here / "out-rejects")
        self.assertEqual([reject["row"] for reject in rejects], bad)
        self.assertIn("no text column", str(rejects[2]["cause"]))
        with self.assertRaisesRegex(driver.Refusal, "is there already"):
            self.drive("classify", self.model, parts, "-o", out)

    def test_parquet_keeps_its_columns_and_gets_the_local_answers(self) -> None:
        empty: Row = {"id": "none", "text": None, "label": "x"}
        rows = [row | {"a.b": [i]} for i, row in enumerate([*self.rows, empty])]
        table, out = self.here / "in.parquet", self.here / "out"
        table.mkdir()
        pq.write_table(pa.Table.from_pylist(rows[:9]).drop_columns("a.b"), table / "0.parquet")
        pq.write_table(pa.Table.from_pylist(rows[9:]), table / "1.parquet")
        self.drive("classify", self.model, table, "-o", out)
        got = pq.read_table(out).to_pylist()
        self.assert_answers(got, rows, local_answers(self.model, table))
        by_id = {row["id"]: row for row in got}
        self.assertEqual([by_id[row["id"]]["a.b"] for row in rows[9:]], [row["a.b"] for row in rows[9:]])
        self.assertEqual(by_id["none"]["reason"], "empty")
        self.assertEqual(out.stat().st_mode & 0o755, table.stat().st_mode & 0o755)

    def test_a_model_reads_the_column_that_it_was_trained_on(self) -> None:
        rows: list[Row] = [row | {"body": row["text"], "text": "other words"} for row in self.rows[::6]]
        table, out = self.here / "in.parquet", self.here / "out"
        pq.write_table(pa.Table.from_pylist(rows), table)
        self.drive("train", table, "--text-column=body", "--kernel=norm(words(1))", "--partitions=1", "-o", self.model)
        self.drive("classify", self.model, table, "-o", out)
        got = pq.read_table(out).to_pylist()
        self.assert_answers(got, rows, local_answers(self.model, table))
        self.assertEqual({row["label"] for row in got}, set(LABELS))
        self.assertEqual(self.model.stat().st_mode & 0o777, 0o600)

    def test_training_finds_the_local_solution_and_survives_a_killed_executor(self) -> None:
        options = ["--kernel=norm(words(1..2, idf=1, contrast=0.5))", "--tolerance=0.2"]
        parts = write_parts(self.here / "in", self.rows, 3)  # one class each
        calm, troubled = self.here / "calm.model", self.here / "troubled.model"
        first = self.last_job()
        self.drive("train", parts, *options, "--partitions=3", "-o", calm)
        with self.killing_an_executor(self.after_jobs((self.last_job() - first) // 2)):
            self.drive("train", parts, *options, "--partitions=3", "-o", troubled)
        self.assertEqual(calm.read_bytes(), troubled.read_bytes())

        doccls("train", self.data, *options, "-o", self.model)
        got, want = (json.loads(doccls("inspect", model, "--format=json")) for model in (calm, self.model))
        for key in ("kernel", "labels", "documents", "features"):
            self.assertEqual(got[key], want[key])
        for ours, theirs in zip(got["machines"], want["machines"], strict=True):
            self.assertAlmostEqual(ours["objective"] / theirs["objective"], 1, delta=0.01)


class Submit(unittest.TestCase):
    def test_a_kernel_with_no_explicit_map_is_refused(self) -> None:
        here = Path(self.enterContext(tempfile.TemporaryDirectory()))
        settings = [f"--conf={key}={value}" for key, value in SETTINGS.items()]
        data, model = write_lines(here / "in.jsonl", made_up(9, 1)), here / "m.model"
        command = ["train", str(data), "--kernel=gaussian(words(1))", "-o", str(model)]
        done = subprocess.run(
            ["spark-submit", "--master=local[1]", *settings, str(ROOT / "examples/spark/doccls_spark.py"), *command],
            env=os.environ | {"PYTHONPATH": str(ROOT / "python")},
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, 1)
        self.assertIn("has no explicit map", done.stdout + done.stderr)
        self.assertFalse(model.exists())
