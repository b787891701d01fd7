"""Classify and train with doccls on Apache Spark.

    spark-submit doccls_spark.py classify MODEL INPUT... -o OUTPUT
    spark-submit doccls_spark.py train INPUT... -o MODEL

This driver only moves bytes. The doccls binary, which it ships to the executors,
reads the rows and does all arithmetic. The two must be of the same release.
"""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import shutil
import stat
import struct
import subprocess
import sys
import tempfile
import threading
import time
import zipimport
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc
from pyspark import RDD, Accumulator, Broadcast, SparkFiles, StorageLevel, TaskContext
from pyspark.errors import AnalysisException
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql import types as T

PROTOCOL = "1"
FAILED, SKIPPED = 1, 3

# The column that holds each row as one line of JSON.
LINE = "doccls_line"


class Refusal(Exception):
    """A fault that the user can mend, and that needs no traceback."""


# Running the binary.


@dataclass(frozen=True)
class Pipes:
    """A running doccls's standard input and output."""

    to: IO[bytes]
    back: IO[bytes]

    def read(self, size: int) -> bytes:
        data = self.back.read(size)
        if len(data) < size:
            raise EOFError("doccls ended early")
        return data


@contextmanager
def running(
    command: Sequence[str], log: IO[bytes] | None = None, env: dict[str, str] | None = None, fds: Sequence[int] = ()
) -> Iterator[tuple[subprocess.Popen[bytes], Pipes]]:
    """Run a program for no longer than the block."""
    process = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, env=env, pass_fds=fds
    )
    assert process.stdin and process.stdout
    try:
        yield process, Pipes(process.stdin, process.stdout)
    finally:
        process.kill()
        with suppress(BrokenPipeError):
            process.stdin.close()
        process.stdout.close()
        process.wait()


def forget_zip_importers() -> None:
    """Spare the next task most of its start-up.

    Before each task Spark refreshes Python's importers, and each that serves a
    package in a zip file reads that file's whole directory again. Python makes
    a forgotten importer anew if it needs one.
    """
    for path, importer in list(sys.path_importer_cache.items()):
        if isinstance(importer, zipimport.zipimporter):
            del sys.path_importer_cache[path]


@contextmanager
def worker(shipped: str, *args: str, fds: Sequence[int] = ()) -> Iterator[Pipes]:
    """Run the shipped binary on an executor. Its failure fails the task."""
    forget_zip_importers()
    binary = SparkFiles.get(shipped)
    if not os.access(binary, os.X_OK):
        os.chmod(binary, os.stat(binary).st_mode | stat.S_IXUSR)
    # Spark runs a task on each core, and its settings must decide alone.
    env = {k: v for k, v in os.environ.items() if not k.startswith("DOCCLS_")} | {"GOMAXPROCS": "1"}
    with tempfile.TemporaryFile() as log, running([binary, "spark", *args], log, env, fds) as (_, pipes):
        try:
            yield pipes
        except (EOFError, BrokenPipeError) as error:
            log.seek(0)
            raise RuntimeError(log.read(4096).decode(errors="replace") or "doccls was killed") from error


def find_binary(name: str) -> Path:
    found = shutil.which(name)
    if found is None:
        raise Refusal(f"{name} is not a program; name the doccls binary with --doccls")
    answer = subprocess.run([found, "spark", "protocol"], capture_output=True, text=True, check=False)
    if answer.stdout.strip() != PROTOCOL:
        raise Refusal(f"{found} is not the doccls that this driver was released with")
    return Path(found).resolve()


def ship(spark: SparkSession, file: Path, folder: Path) -> str:
    """Send a copy to the executors, so that all get the file as it is now, and return its name there."""
    with file.open("rb") as content:
        copy = folder / ("doccls-" + hashlib.file_digest(content, "sha256").hexdigest()[:16])
    if not copy.exists():
        spark.sparkContext.addFile(str(shutil.copy(file, copy)))
    return copy.name


def flags(args: argparse.Namespace, *names: str) -> list[str]:
    """Return the named options that were given, as the binary's flags."""
    given = {name: getattr(args, name.replace("-", "_")) for name in names}
    return [f"--{name}={value}" for name, value in given.items() if value is not None]


# Reading rows.


def quoted(name: str) -> Column:
    return F.col("`" + name.replace("`", "``") + "`")


def is_parquet(spark: SparkSession, args: argparse.Namespace) -> bool:
    if args.input_format is not None:
        return bool(args.input_format == "parquet")
    files = spark.read.format("binaryFile").load(args.input).inputFiles()
    if not files:
        raise Refusal("there are no files in " + ", ".join(args.input))
    return all(file.endswith((".parquet", ".pq")) for file in files)


def read_rows(spark: SparkSession, args: argparse.Namespace, parquet: bool) -> DataFrame:
    """Return LINE, and before it a table's own columns."""
    if not parquet:
        return spark.read.text(args.input, lineSep="\n").select(F.col("value").alias(LINE))
    table = spark.read.parquet(*args.input)
    text, labels = (args.text_column or "text").lower(), {"label", "labels", (args.label_column or "").lower()}
    if text not in (name.lower() for name in table.columns):
        raise Refusal(f"no column {text!r} among {table.columns}; name it with --text-column")
    cells = []
    for field in table.schema:
        if field.name.lower() in labels:
            cells.append(quoted(field.name))
        elif field.name.lower() == text or (
            isinstance(field.dataType, T.AtomicType) and not isinstance(field.dataType, T.BinaryType)
        ):
            cells.append(quoted(field.name).cast("string").alias(field.name))
    return table.withColumn(LINE, F.to_json(F.struct(*cells), {"ignoreNullFields": "false"}))


# Classifying. Package internal/app/annotate describes the batches.

ANSWERED, REJECTED = 0, 1


def ask(pipes: Pipes, shared: IO[bytes], lines: pa.Array) -> tuple[pa.Array, pa.Array]:
    """Return each line's reply and outcome."""
    lines, rows = lines.cast(pa.string()), len(lines)
    if lines.offset != 0:
        lines = pa.concat_arrays([lines])
    _, offsets, text = lines.buffers()
    shared.seek(0)
    shared.write(struct.pack("<i", rows))
    shared.write(offsets[: 4 * (rows + 1)])
    shared.write(text[: struct.unpack_from("<i", offsets, 4 * rows)[0]])
    shared.flush()
    pipes.to.write(struct.pack("<q", shared.tell()))
    pipes.to.flush()
    (size,) = struct.unpack("<q", pipes.read(8))
    reply, head = pa.py_buffer(os.pread(shared.fileno(), size, 0)), 4 * (rows + 2)
    if reply.size < size:
        raise RuntimeError("a batch of rows is too large; lower spark.sql.execution.arrow.maxRecordsPerBatch")
    return (
        pa.Array.from_buffers(pa.string(), rows, [None, reply[4:head], reply[head : size - rows]]),
        pa.Array.from_buffers(pa.uint8(), rows, [None, reply[size - rows :]]),
    )


def replies(rows: DataFrame, command: Sequence[str], wanted: int, rejected: Accumulator[int]) -> DataFrame:
    """Return the rows with one outcome, each with the binary's reply in LINE."""
    binary, model, *options = command

    def answer(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        args = ("classify", SparkFiles.get(model), *options)
        with (
            tempfile.TemporaryFile() as shared,
            worker(binary, *args, f"--shared={shared.fileno()}", fds=[shared.fileno()]) as pipes,
        ):
            for batch in batches:
                if batch.num_rows == 0:
                    continue
                last = batch.num_columns - 1
                lines, outcomes = ask(pipes, shared, batch.column(last))
                rejected.add(pc.equal(outcomes, REJECTED).true_count)
                batch, keep = batch.set_column(last, LINE, lines), pc.equal(outcomes, wanted)
                yield batch if keep.false_count == 0 else batch.filter(keep)

    # mapInArrow takes a dot in a column's name for a path.
    plain = rows.toDF(*(f"c{i}" for i in range(len(rows.columns) - 1)), LINE)
    return plain.mapInArrow(answer, plain.schema).toDF(*rows.columns)


def write(rows: DataFrame, path: str, parquet: bool, added: dict[str, str]) -> None:
    """Write rows. A table gets the added columns, by name and type, from the replies."""
    if not parquet:
        rows.write.text(path)
        return

    def own(name: str) -> Column:
        bare = name.lower()
        while bare.startswith("input_"):
            bare = bare.removeprefix("input_")
        return quoted(name).alias("input_" + name if bare in added else name)

    reply = F.from_json(LINE, ", ".join(f"{name} {kind}" for name, kind in added.items()))
    rows.select(*map(own, rows.columns[:-1]), reply.alias(LINE)).select("*", LINE + ".*").drop(LINE).write.parquet(path)


def classify(spark: SparkSession, args: argparse.Namespace, binary: Path, folder: Path) -> int:
    described = subprocess.run(
        [binary, "inspect", "--format=json", "--", args.model], stdout=subprocess.PIPE, check=False
    )
    parquet = is_parquet(spark, args)
    options = [*flags(args, "text-column", "label-column", "max-text", "min-confidence"), f"--table={parquet}"]
    # With no rows, the worker checks its flags and ends.
    if status := described.returncode or subprocess.call(
        [binary, "spark", "classify", *options, "--shared=0", "--", args.model], stdin=subprocess.DEVNULL
    ):
        return status
    rejects = args.rejects or args.output.rstrip("/") + "-rejects"
    for path in (args.output, rejects):
        if Place(spark, path).exists():
            raise Refusal(f"{path} is there already; remove it, or choose another")
    added = {"label": "string", "confidence": "double", "reason": "string"}
    if json.loads(described.stdout)["multi_label"]:
        added["labels"] = "array<string>"

    command = [ship(spark, binary, folder), ship(spark, Path(args.model), folder), *options]
    rows, rejected = read_rows(spark, args, parquet), spark.sparkContext.accumulator(0)
    began = time.monotonic()
    write(replies(rows, command, ANSWERED, rejected), args.output, parquet, added)
    print(f"Wrote {args.output} in {time.monotonic() - began:.1f} s", file=sys.stderr)
    if rejected.value == 0:
        return 0
    # A job has one output. Bad rows are rare, so reading twice for them is
    # cheaper than always keeping a copy of everything.
    write(replies(rows, command, REJECTED, rejected), rejects, parquet, {"cause": "string"})
    print(f"Some rows could not be read; they are in {rejects}, each with its cause", file=sys.stderr)
    return SKIPPED


class Place:
    """A path on any file system that Spark can write to."""

    def __init__(self, spark: SparkSession, path: str) -> None:
        assert spark._jvm is not None
        self.path = spark._jvm.org.apache.hadoop.fs.Path(path)
        self.system = self.path.getFileSystem(spark._jsc.hadoopConfiguration())

    def exists(self) -> bool:
        return bool(self.system.exists(self.path))

    def remove(self) -> None:
        self.system.delete(self.path, True)


# Training. The binary decides every step; package internal/train/shard describes its
# orders, and the pieces that they move.

KEPT, END = -1, -2
HEADER = struct.Struct("<qQ")

# A piece's key, the partition that made it and its place there; then its bytes.
Piece = tuple[tuple[int, int, int], bytes]
ARRIVED = -1

# Spark mends a lost partition by repeating all rounds since the last checkpoint.
CHECKPOINT_EVERY = 10


def read_piece(pipes: Pipes) -> tuple[int, bytes]:
    key, size = HEADER.unpack(pipes.read(HEADER.size))
    return key, pipes.read(size)


def write_pieces(to: IO[bytes], pieces: Iterable[Piece]) -> None:
    for (key, _, _), data in pieces:
        to.write(HEADER.pack(key, len(data)))
        to.write(data)
    to.write(HEADER.pack(END, 0))
    to.flush()


def run_task(binary: str, task: Broadcast[bytes], pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Pipe one partition through the binary."""
    context = TaskContext.get()
    assert context is not None
    group, failures = context.partitionId(), list[BaseException]()
    with worker(binary, "work") as pipes:

        def feed() -> None:
            try:
                pipes.to.write(HEADER.pack(group, len(task.value)))
                pipes.to.write(task.value)
                write_pieces(pipes.to, pieces)
            except BaseException as error:  # noqa: BLE001 - raised again below
                failures.append(error)
                with suppress(BrokenPipeError):
                    pipes.to.close()

        feeder = threading.Thread(target=feed, daemon=True)
        feeder.start()
        try:
            place = 0
            while (piece := read_piece(pipes))[0] != END:
                yield (piece[0], group, place), piece[1]
                place += 1
        except EOFError:
            feeder.join()
            if failures:
                raise failures[0] from None
            raise
        feeder.join()


def join_lines(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        lines = batch.column(0).cast(pa.binary())
        whole = pa.ListArray.from_arrays([0, len(lines)], lines)
        yield pa.RecordBatch.from_arrays([pc.binary_join(whole, b"\n")], ["lines"])


def moving(piece: Piece) -> bool:
    return piece[0][0] != KEPT


def arrive(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Put a group in order, and mark its pieces as having arrived."""
    return (((key, ARRIVED, 0), data) for (key, _, _), data in sorted(pieces))


def staying(piece: Piece) -> bool:
    return piece[0][0] == KEPT or piece[0][1] == ARRIVED


class Sets:
    """The named sets of pieces that the binary's orders act on."""

    def __init__(self, rows: DataFrame, binary: str) -> None:
        self.context, self.binary = rows.sparkSession.sparkContext, binary
        lines = rows.select(LINE).mapInArrow(join_lines, "lines binary").rdd
        self.sets: dict[str, RDD[Piece]] = {"input": lines.map(lambda row: ((0, ARRIVED, 0), bytes(row[0])))}
        # For each set that is stored, what holds its pieces.
        self.stored: dict[str, RDD[Piece]] = {}
        self.checkpoints: list[RDD[Piece]] = []
        self.keeps = 0

    def map(self, source: str, beside: str | None, to: str, task: bytes) -> None:
        pieces = self.sets[source]
        if beside is not None:
            # The shards are read in every round.
            if source not in self.stored:
                self.stored[source] = pieces.persist(StorageLevel.DISK_ONLY)
            # Sets with one partitioner are joined partition by partition, with no shuffle.
            pieces = pieces.union(self.sets[beside])
            if pieces.getNumPartitions() != self.sets[source].getNumPartitions():
                raise RuntimeError("Spark did not keep the shards and their coefficients together")
        # Spark frees a task once no set depends on it. Unpersisting it sooner deletes
        # a file that an executor may still expect when it repeats a lost partition.
        binary, shared = self.binary, self.context.broadcast(task)
        self.sets[to] = pieces.mapPartitions(
            lambda part: run_task(binary, shared, filter(staying, part)), preservesPartitioning=True
        )

    def group(self, source: str, to: str, groups: int) -> None:
        pieces = self.sets.pop(source).filter(moving)
        grouped = pieces.partitionBy(groups, lambda place: place[0])
        self.sets[to] = grouped.mapPartitions(arrive, preservesPartitioning=True)

    def keep(self, source: str, to: str) -> None:
        # The next map passes over the other pieces, which saves a Python process a task.
        self.sets[to] = self.stored[to] = self.sets[source].persist(StorageLevel.DISK_ONLY)
        self.keeps += 1
        if self.keeps % CHECKPOINT_EVERY == 0:
            self.sets[to] = self.sets[to].filter(staying)
            self.sets[to].checkpoint()
            self.checkpoints.append(self.sets[to])

    def collect(self, source: str) -> Iterator[Piece]:
        # The reply is read from the store or the shuffle one partition at a time,
        # so the driver never holds more, but it is made on all cores at once.
        pieces = self.sets.pop(source)
        stored = pieces.is_cached
        pieces.persist(StorageLevel.DISK_ONLY)._jrdd.count()
        yield from filter(moving, pieces.toLocalIterator(prefetchPartitions=True))
        if not stored:
            pieces.unpersist()
        while self.checkpoints:
            self.checkpoints.pop().count()

    def drop(self, source: str) -> None:
        del self.sets[source]
        if source in self.stored:
            self.stored.pop(source).unpersist()


def obey(pipes: Pipes, sets: Sets) -> None:
    """Carry out the binary's orders until it ends."""
    with suppress(EOFError, BrokenPipeError):
        while True:
            order = json.loads(read_piece(pipes)[1])
            match order["verb"]:
                case "map":
                    sets.map(order["from"], order.get("with"), order["to"], read_piece(pipes)[1])
                case "group":
                    sets.group(order["from"], order["to"], order["groups"])
                case "keep":
                    sets.keep(order["from"], order["to"])
                case "collect":
                    write_pieces(pipes.to, sets.collect(order["from"]))
                case "drop":
                    sets.drop(order["from"])
                case verb:
                    raise RuntimeError(f"unknown order {verb!r}")


def train(spark: SparkSession, args: argparse.Namespace, binary: Path, folder: Path) -> int:
    parquet = is_parquet(spark, args)
    sets = Sets(read_rows(spark, args, parquet), ship(spark, binary, folder))
    command: list[str] = [
        *(str(binary), "spark", "train", f"--table={parquet}", f"--skip-bad-rows={args.skip_bad_rows}"),
        f"--partitions={args.partitions or spark.sparkContext.defaultParallelism}",
        *flags(args, "text-column", "label-column", "max-text", "max-classes", "memory"),
        *flags(args, "kernel", "c", "tolerance", "seed", "max-size"),
        *("--", args.output),
    ]
    scratch = f"{args.scratch.rstrip('/')}/doccls-{spark.sparkContext.applicationId}"
    spark.sparkContext.setCheckpointDir(scratch)
    try:
        with running(command) as (process, pipes):
            obey(pipes, sets)
            status = process.wait()
            return status if status >= 0 else FAILED
    finally:
        Place(spark, scratch).remove()


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(description="Classify and train with doccls on Apache Spark.", allow_abbrev=False)
    verbs = top.add_subparsers(dest="verb", required=True)
    classifying = verbs.add_parser("classify", help="give each row a label and a confidence", allow_abbrev=False)
    classifying.add_argument("model", metavar="MODEL", help="a model file on the driver")
    training = verbs.add_parser("train", help="learn a model from labelled rows", allow_abbrev=False)
    for verb, output in ((classifying, "a new folder for the rows"), (training, "the model file, on the driver")):
        verb.add_argument("input", metavar="INPUT", nargs="+", help="Parquet or JSON Lines: files, folders or globs")
        verb.add_argument("-o", "--output", required=True, help=output)
        verb.add_argument("--input-format", choices=("parquet", "jsonl"), help="default: by the files' names")
        verb.add_argument("--doccls", default="doccls", metavar="FILE", help="the binary (default: from PATH)")
        for name in ("text-column", "label-column", "max-text"):
            verb.add_argument("--" + name, help="as in doccls")
    classifying.add_argument("--rejects", help="a new folder for bad rows (default: OUTPUT-rejects)")
    classifying.add_argument("--min-confidence", help="as in doccls")
    for name in ("kernel", "c", "tolerance", "seed", "max-size", "max-classes"):
        training.add_argument("--" + name, help="as in doccls")
    training.add_argument("--skip-bad-rows", action="store_true", help="as in doccls")
    training.add_argument("--memory", help="about the most memory of each doccls process (default: 2GB)")
    training.add_argument("--partitions", type=int, help="the least number of shards (default: one a core)")
    training.add_argument(
        "--scratch", default=".", help="a folder for checkpoints that all executors share (default: Hadoop's own)"
    )
    return top


def run(spark: SparkSession, args: argparse.Namespace, folder: Path) -> int:
    """Carry out a command line. Files in folder must outlive the session."""
    binary = find_binary(args.doccls)
    # Small batches stay in the cache on their way through three processes.
    batch = "spark.sql.execution.arrow.maxRecordsPerBatch"
    spark.conf.set(batch, spark.conf.get(batch, None) or "1000")
    if args.verb == "classify":
        return classify(spark, args, binary, folder)
    return train(spark, args, binary, folder)


def main() -> int:
    args = parser().parse_args()
    with tempfile.TemporaryDirectory() as folder:
        spark = SparkSession.builder.appName("doccls " + args.verb).getOrCreate()
        try:
            return run(spark, args, Path(folder))
        except (Refusal, AnalysisException) as error:
            print(f"doccls: {error}", file=sys.stderr)
            return FAILED
        finally:
            spark.stop()


if __name__ == "__main__":
    sys.exit(main())
