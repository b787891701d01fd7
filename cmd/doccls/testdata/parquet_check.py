"""Writes Parquet files with pyarrow, has doccls filter them, and reads back what it wrote.

TestPyarrowReadsBackWhatFilterWrites runs this in a folder that holds mail.model.
"""

import json
import random
import subprocess
import unittest
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

BILL, PARCEL = "Refund my invoice", "Where is my parcel?"


def doccls(*args: str) -> bytes:
    return subprocess.run(["doccls", *args], check=True, stdout=subprocess.PIPE).stdout


def texts(rows: int) -> list[str]:
    """Every other text is about billing."""
    return [f"{PARCEL if i % 2 else BILL} {i}" for i in range(rows)]


def even(table: pa.Table) -> pa.Table:
    return table.take(list(range(0, len(table), 2)))


def filtered(*paths: str) -> pa.Table:
    Path("kept.parquet").unlink(missing_ok=True)
    doccls("filter", "mail.model", *paths, "--keep", "billing", "-o", "kept.parquet")
    return pq.read_table("kept.parquet")


class Filter(unittest.TestCase):
    def assert_copied(self, table: pa.Table, **options: str | int | bool) -> None:
        """The kept rows read back as they were, in at most 1.2 times the bytes that pyarrow needs."""
        pq.write_table(table, "in.parquet", **options)
        pq.write_table(even(table), "want.parquet", **options)
        got, want = filtered("in.parquet"), pq.read_table("want.parquet")
        self.assertTrue(got.equals(want), "the rows differ")
        self.assertLessEqual(Path("kept.parquet").stat().st_size, 1.2 * Path("want.parquet").stat().st_size)

    def test_types_and_codecs(self) -> None:
        rng, rows = random.Random(1), 6000
        table = pa.table(
            {
                "text": texts(rows),
                "stars": [rng.choice([1, 2, 3, None]) for _ in range(rows)],
                "source": [rng.choice(["a", "b"]) * 300 for _ in range(rows)],
                "flag": [rng.choice([True, False, None]) for _ in range(rows)],
                "nothing": pa.nulls(rows),
                "price": [Decimal(rng.randrange(900)) / 100 for _ in range(rows)],
                "at": pa.array(range(rows), pa.timestamp("us", "UTC")),
                "tags": [rng.choice([None, [], ["a", None]]) for _ in range(rows)],
                "user": [rng.choice([None, {"name": None, "scores": [[0.5], []]}]) for _ in range(rows)],
                "embedding": pa.array([[rng.random() for _ in range(8)] for _ in range(rows)], pa.list_(pa.float32())),
            }
        )
        for codec in ("none", "snappy", "gzip", "zstd", "brotli", "lz4"):
            with self.subTest(codec):
                self.assert_copied(table, compression=codec)
        self.assert_copied(table, use_dictionary=False, data_page_version="2.0")

    def test_large_cells(self) -> None:
        rng = random.Random(2)
        self.assert_copied(pa.table({"text": texts(4), "page": [rng.randbytes(4_500_000).hex() for _ in range(4)]}))

    def test_two_files_are_joined(self) -> None:
        table = pa.table({"text": texts(8), "day": pa.array(range(8), pa.date32())})
        pq.write_table(table.slice(0, 4), "a.parquet")
        pq.write_table(table.slice(4), "b.parquet", compression="zstd")
        self.assertEqual(filtered("a.parquet", "b.parquet"), even(table))

    def test_categories_keep_their_order(self) -> None:
        order = ["low", "medium", "high", "unused"]
        levels = pa.DictionaryArray.from_arrays([2, 1, 0, 0, 2, 2, 0, 1, 1, 2, 2, 2], order, ordered=True)
        nested = pa.StructArray.from_arrays([pa.array(range(12)), levels], ["n", "level"])
        pq.write_table(pa.table({"user": nested, "text": texts(12), "level": levels}), "in.parquet", row_group_size=4)
        got = filtered("in.parquet")
        self.assertEqual(got["level"].to_pylist(), ["high", "low", "high", "low", "medium", "high"])
        for chunk in got["level"].chunks + got.flatten()["user.level"].chunks:
            self.assertEqual((chunk.dictionary.to_pylist(), chunk.type.ordered), (order, True))

    def test_nothing_of_a_dropped_row_is_left(self) -> None:
        pq.write_table(pa.table({"text": texts(4), "who": ["ann", "secret"] * 2}), "in.parquet", compression="none")
        self.assertEqual(filtered("in.parquet")["who"].to_pylist(), ["ann", "ann"])
        self.assertNotIn(b"secret", Path("kept.parquet").read_bytes())

    def test_kept_columns_are_exact(self) -> None:
        single = pa.array([123456792.0, 0.1, None], pa.float32())
        table = pa.table({"text": texts(3), "single": single, "double": [0.1 + 0.2, 2.0**60, 1e-9]})
        pq.write_table(table.append_column("tags", pa.array([["a", None], [], None])), "in.parquet")
        out = doccls("classify", "mail.model", "in.parquet", "--keep-columns", "single,double,tags", "--format", "json")
        self.assertEqual(
            [[row["single"], row["double"], row["tags"]] for row in map(json.loads, out.splitlines())],
            [[123456792, 0.1 + 0.2, ["a", None]], [0.1, 2**60, []], [None, 1e-9, None]],
        )

    def test_kept_columns_keep_types_nulls_and_nesting(self) -> None:
        columns: dict[str, list[object]] = {
            "spans": [[[1, 2], [], None, [None, 3]], [], None],
            "deep": [[[["a"], ["b", "c"]], [[]]], [[None]], [None]],
            "flags": [[True, None], [False], []],
            "note": ["", None, "1"],
        }
        pq.write_table(pa.table(columns | {"text": texts(3), "hash": [b"\xff\x00", b"", None]}), "in.parquet")
        out = doccls("classify", "mail.model", "in.parquet", "--keep-columns", "all", "--format", "json")
        for name, want in (columns | {"hash": ["/wA=", "", None]}).items():
            self.assertEqual([json.loads(row)[name] for row in out.splitlines()], want)


if __name__ == "__main__":
    unittest.main()
