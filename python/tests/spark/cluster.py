"""Two executor processes on this machine, and what the tests do with them."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import tempfile
import threading
import unittest
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import ClassVar

from pyspark.sql import SparkSession

from doccls import spark as driver

MASTER = "local-cluster[2,1,1024]"
SETTINGS = {
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.ui.liveUpdate.period": "0",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.log.level": "OFF",
}

Row = dict[str, object]


def doccls(*args: str | Path) -> str:
    return subprocess.run(["doccls", *args], stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def parse(lines: str) -> list[Row]:
    return [json.loads(line) for line in lines.split("\n") if line]


def local_answers(model: Path, data: Path) -> dict[object, tuple[object, object]]:
    return {a["id"]: (a["label"], a["confidence"]) for a in parse(doccls("classify", model, data, "--format=json"))}


def accuracy(model: Path, data: Path) -> float:
    return float(json.loads(doccls("eval", model, data, "--format=json"))["accuracy"])


def write_parts(folder: Path, rows: list[Row], parts: int) -> Path:
    """Cut rows into files of JSON Lines, in their order."""
    folder.mkdir()
    for part in range(parts):
        write_lines(folder / f"{part}.jsonl", rows[part * len(rows) // parts : (part + 1) * len(rows) // parts])
    return folder


def write_lines(path: Path, rows: Iterable[Mapping[str, object]]) -> Path:
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8")
    return path


def read_parts(folder: Path) -> list[Row]:
    return [row for part in sorted(folder.glob("part-*")) for row in parse(part.read_bytes().decode())]


def own_executors() -> list[int]:
    """Return the ids of the executors that descend from this process."""
    listing = subprocess.run(["ps", "-ww", "-eo", "pid=,ppid=,args="], capture_output=True, text=True, check=True)
    processes = [line.split(None, 2) for line in listing.stdout.splitlines()]
    parents = {int(p[0]): int(p[1]) for p in processes}

    def is_own(pid: int) -> bool:
        return pid == os.getpid() or (pid > 1 and is_own(parents.get(pid, 0)))

    return [int(p[0]) for p in processes if "CoarseGrainedExecutorBackend" in p[-1] and is_own(int(p[0]))]


class ClusterCase(unittest.TestCase):
    """Tests that share one Spark session."""

    spark: ClassVar[SparkSession]
    folder: ClassVar[Path]

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        # Each small file is then a partition of its own.
        settings = SETTINGS | {"spark.sql.files.openCostInBytes": "128m"}
        cls.spark = SparkSession.builder.master(MASTER).config(map=dict(settings)).getOrCreate()
        cls.addClassCleanup(cls.spark.stop)

    def drive(self, *args: str | Path, status: int = 0) -> None:
        parsed = driver.parser().parse_args(list(map(str, args)))
        self.assertEqual(driver.run(self.spark, parsed, self.folder), status)

    def assert_answers(self, got: list[Row], rows: list[Row], local: Mapping[object, tuple[object, object]]) -> None:
        """Each row is there once, as it was, with exactly the local answer."""
        self.assertEqual(sorted(str(row["id"]) for row in got), sorted(str(row["id"]) for row in rows))
        by_id = {row["id"]: row for row in got}
        for row in rows:
            out = by_id[row["id"]]
            self.assertEqual((out["text"], out["input_label"]), (row["text"], row["label"]))
            self.assertEqual((out["label"], out["confidence"]), local[row["id"]])

    @contextmanager
    def killing_an_executor(self, due: Callable[[], bool] = lambda: True) -> Iterator[None]:
        """Kill one, once that is due, in a stage with tasks both done and to do."""
        tracker, ended, killed = self.spark.sparkContext.statusTracker(), threading.Event(), list[int]()

        def watch() -> None:
            while not killed and not ended.wait(0.02):
                for stage in map(tracker.getStageInfo, tracker.getActiveStageIds()):
                    if stage and 0 < stage.numCompletedTasks < stage.numTasks and due() and not killed:
                        killed.append(own_executors()[0])
                        os.kill(killed[0], signal.SIGKILL)

        watcher = threading.Thread(target=watch)
        watcher.start()
        try:
            yield
        finally:
            ended.set()
            watcher.join()
        self.assertTrue(killed, "the job ended before an executor could be killed")

    def after_jobs(self, count: int) -> Callable[[], bool]:
        """Return a test for whether so many more jobs have started."""
        last = self.last_job()
        return lambda: self.last_job() >= last + count

    def last_job(self) -> int:
        return max(self.spark.sparkContext.statusTracker().getJobIdsForGroup(), default=0)
