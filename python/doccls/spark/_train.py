"""Training. The program decides every step.

Package internal/train/shard describes its orders, and the pieces that they move.
"""

from __future__ import annotations

import argparse
import json
import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from pyspark import RDD, Broadcast, StorageLevel, TaskContext
from pyspark.sql import DataFrame, SparkSession

from .._errors import ProcessError
from .._frames import END, KEPT, read_piece, write_list
from .._process import Process
from .._settings import SPARK_TRAIN
from ._cluster import FAILED, Place, given, ship, worker
from ._rows import LINE, is_parquet, read_rows

# A piece's key, the partition that made it and its place there; then its bytes.
Piece = tuple[tuple[int, int, int], bytes]
ARRIVED = -1

# Spark mends a lost partition by repeating all rounds since the last checkpoint.
CHECKPOINT_EVERY = 10


def keyed(pieces: Iterable[Piece]) -> Iterator[tuple[int, bytes]]:
    return ((key, data) for (key, _, _), data in pieces)


def run_task(binary: str, task: Broadcast[bytes], pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Pipe one partition through the binary."""
    context = TaskContext.get()
    assert context is not None
    group, failures = context.partitionId(), list[BaseException]()
    with worker(binary, "work") as process:

        def feed() -> None:
            try:
                write_list(process.to, chain([(group, task.value)], keyed(pieces)))
            except BaseException as error:  # noqa: BLE001 - raised again below
                failures.append(error)
                process.to.close()

        feeder = threading.Thread(target=feed, daemon=True)
        feeder.start()
        try:
            place = 0
            while (piece := read_piece(process.back))[0] != END:
                yield (piece[0], group, place), bytes(piece[1])
                place += 1
        except EOFError:
            feeder.join()
            if failures and not isinstance(failures[0], BrokenPipeError):
                raise failures[0] from None
            raise ProcessError(process.complaint()) from None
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


def obey(process: Process, sets: Sets) -> None:
    """Carry out the binary's orders until it ends."""
    with suppress(EOFError, BrokenPipeError):
        while True:
            order = json.loads(read_piece(process.back)[1])
            match order["verb"]:
                case "map":
                    sets.map(order["from"], order.get("with"), order["to"], bytes(read_piece(process.back)[1]))
                case "group":
                    sets.group(order["from"], order["to"], order["groups"])
                case "keep":
                    sets.keep(order["from"], order["to"])
                case "collect":
                    write_list(process.to, keyed(sets.collect(order["from"])))
                case "drop":
                    sets.drop(order["from"])
                case verb:
                    raise RuntimeError(f"unknown order {verb!r}")


def train(spark: SparkSession, args: argparse.Namespace, binary: Path, folder: Path) -> int:
    parquet = is_parquet(spark, args)
    sets = Sets(read_rows(spark, args, parquet), ship(spark, binary, folder))
    flags = [f"--{name}={value}" for name, values in given(args, SPARK_TRAIN).items() for value in values]
    flags += [f"--table={parquet}", f"--partitions={args.partitions or spark.sparkContext.defaultParallelism}"]
    scratch = f"{args.scratch.rstrip('/')}/doccls-{spark.sparkContext.applicationId}"
    spark.sparkContext.setCheckpointDir(scratch)
    try:
        with Process("train", *flags, "--", args.output, path=str(binary)) as process:
            obey(process, sets)
            status = process.child.wait()
            return status if status >= 0 else FAILED
    finally:
        Place(spark, scratch).remove()
