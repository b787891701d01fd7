"""Classifying: each batch of rows is one request."""

import argparse
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from pyspark import Accumulator, SparkFiles
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from .._errors import ModelError
from .._process import Process, Request
from .._settings import SPARK_CLASSIFY
from ._cluster import SKIPPED, Place, Refusal, given, ship, worker
from ._rows import LINE, is_parquet, quoted, read_rows

ANSWERED, REJECTED = 0, 1


class Job(NamedTuple):
    """The names of two shipped files, and what to ask about each batch."""

    binary: str
    model: str
    request: Request


def ask(process: Process, request: Request, lines: pa.Array) -> tuple[pa.Array, pa.Array]:
    """Return each line's reply and outcome. Both ways, the arrays are Arrow's own."""
    lines, rows = lines.cast(pa.large_string()), len(lines)
    if lines.offset != 0:
        lines = pa.concat_arrays([lines])
    _, offsets, text = lines.buffers()
    offsets = memoryview(offsets).cast("B")[: 8 * (rows + 1)]
    reply = process.ask(request, [offsets, memoryview(text).cast("B")[: offsets.cast("q")[rows]]])
    ends, answers, outcomes = map(pa.py_buffer, reply.arrays)
    return (
        pa.Array.from_buffers(pa.large_string(), rows, [None, ends, answers]).cast(pa.string()),
        pa.Array.from_buffers(pa.uint8(), rows, [None, outcomes]),
    )


def replies(rows: DataFrame, job: Job, wanted: int, rejected: "Accumulator[int]") -> DataFrame:
    """Return the rows with one outcome, each with the program's reply in LINE."""

    def answer(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        with worker(job.binary) as process:
            process.ask({"verb": "open model"}, [Path(SparkFiles.get(job.model)).read_bytes()])
            for batch in batches:
                if batch.num_rows == 0:
                    continue
                last = batch.num_columns - 1
                lines, outcomes = ask(process, job.request, batch.column(last))
                rejected.add(pc.equal(outcomes, REJECTED).true_count)
                batch, keep = batch.set_column(last, LINE, lines), pc.equal(outcomes, wanted)
                yield batch if keep.false_count == 0 else batch.filter(keep)

    # mapInArrow takes a dot in a column's name for a path.
    plain = rows.toDF(*(f"c{i}" for i in range(len(rows.columns) - 1)), LINE)
    return plain.mapInArrow(answer, plain.schema).toDF(*rows.columns)


def write(rows: DataFrame, path: str, parquet: bool, added: dict[str, str]) -> None:
    """Write rows into a folder that is there. A table gets the added columns, by name and type, from the replies."""
    if not parquet:
        rows.write.mode("append").text(path)
        return

    def own(name: str) -> Column:
        bare = name.lower()
        while bare.startswith("input_"):
            bare = bare.removeprefix("input_")
        return quoted(name).alias("input_" + name if bare in added else name)

    reply = F.from_json(LINE, ", ".join(f"{name} {kind}" for name, kind in added.items()))
    table = rows.select(*map(own, rows.columns[:-1]), reply.alias(LINE)).select("*", LINE + ".*").drop(LINE)
    table.write.mode("append").parquet(path)


def classify(spark: SparkSession, args: argparse.Namespace, binary: Path, folder: Path) -> int:
    parquet = is_parquet(spark, args)
    request: Request = {"verb": "annotate", "settings": given(args, SPARK_CLASSIFY), "trimmed": parquet}
    with Process(path=str(binary)) as process:
        try:
            process.ask({"verb": "open model"}, [Path(args.model).read_bytes()])
        except ModelError as error:
            raise Refusal(f"{args.model}: {error}") from None
        model = process.ask({"verb": "describe"}).result
        ask(process, request, pa.array([""]))  # This checks the flags.
    rejects = args.rejects or args.output.rstrip("/") + "-rejects"
    for path in (args.output, rejects):
        if Place(spark, path).exists():
            raise Refusal(f"{path} is there already; remove it, or choose another")
    added = {"label": "string", "confidence": "double", "reason": "string"}
    if model["multi_label"]:
        added["labels"] = "array<string>"

    job = Job(ship(spark, binary, folder), ship(spark, Path(args.model), folder), request)
    rows = read_rows(spark, args, parquet, model["reads"].get("text_columns", ()))
    rejected = spark.sparkContext.accumulator(0)
    began = time.monotonic()
    sources = [Place(spark, path) for path in args.input]
    Place(spark, args.output).create_for(sources)
    write(replies(rows, job, ANSWERED, rejected), args.output, parquet, added)
    print(f"Wrote {args.output} in {time.monotonic() - began:.1f} s", file=sys.stderr)
    if rejected.value == 0:
        return 0
    # A job has one output. Bad rows are rare, so reading twice for them is
    # cheaper than always keeping a copy of everything.
    Place(spark, rejects).create_for(sources)
    write(replies(rows, job, REJECTED, rejected), rejects, parquet, {"cause": "string"})
    print(f"Some rows could not be read; they are in {rejects}, each with its cause", file=sys.stderr)
    return SKIPPED
