"""Gets the program and this package to the executors, and runs them there."""

import argparse
import hashlib
import os
import shutil
import stat
import sys
import zipfile
import zipimport
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pyspark import SparkFiles
from pyspark.sql import SparkSession

from .._errors import Error
from .._process import Process

FAILED, USAGE, SKIPPED = 1, 2, 3


class Refusal(Error):
    """A fault that the user can mend, and that needs no traceback."""


def forget_zip_importers() -> None:
    """Spare the next task most of its start-up.

    Before each task Spark refreshes Python's importers, and each that serves a
    package in a zip file reads that file's whole directory again. Python makes
    a forgotten importer anew if it needs one.
    """
    for path, importer in list(sys.path_importer_cache.items()):
        if isinstance(importer, zipimport.zipimporter):
            del sys.path_importer_cache[path]


def worker(shipped: str, *args: str) -> Process:
    """Start the shipped program on an executor."""
    forget_zip_importers()
    binary = SparkFiles.get(shipped)
    if not os.access(binary, os.X_OK):
        os.chmod(binary, os.stat(binary).st_mode | stat.S_IXUSR)
    # Spark runs a task on each core.
    return Process(*args, path=binary, env=os.environ | {"GOMAXPROCS": "1"}, quiet=True)


def ship(spark: SparkSession, file: Path, folder: Path) -> str:
    """Send a copy to the executors, so that all get the file as it is now, and return its name there."""
    with file.open("rb") as content:
        copy = folder / ("doccls-" + hashlib.file_digest(content, "sha256").hexdigest()[:16])
    if not copy.exists():
        spark.sparkContext.addFile(str(shutil.copy(file, copy)))
    return copy.name


def ship_package(spark: SparkSession, folder: Path) -> None:
    """Send this package's source, so that the executors need not install it."""
    archive, package = folder / "doccls-python.zip", Path(__file__).parents[1]
    if not archive.exists():
        with zipfile.ZipFile(archive, "w", strict_timestamps=False) as zipped:
            for source in package.rglob("*.py"):
                zipped.write(source, source.relative_to(package.parent))
        spark.sparkContext.addPyFile(str(archive))


def given(args: argparse.Namespace, names: Iterable[str]) -> dict[str, list[str]]:
    """Return the values of those among the program's flags that were given."""
    values = {name: getattr(args, name.replace("-", "_")) for name in names}
    return {name: value for name, value in values.items() if value is not None}


class Place:
    """A path on any file system that Spark can write to."""

    def __init__(self, spark: SparkSession, path: str) -> None:
        assert spark._jvm is not None
        self.hadoop = spark._jvm.org.apache.hadoop.fs
        self.path = self.hadoop.Path(path)
        self.system = self.path.getFileSystem(spark._jsc.hadoopConfiguration())

    def exists(self) -> bool:
        return bool(self.system.exists(self.path))

    def create_for(self, sources: Iterable["Place"]) -> None:
        """Make this folder, closed to those who may not read all that the sources match."""
        self.system.mkdirs(self.path)
        own = self.system.getFileStatus(self.path)
        before = mode = own.getPermission().toShort()
        for source in sources:
            for status, needed in source.guards(shared=f"{own.getPath().toString()}/"):
                granted = status.getPermission().toShort() & needed
                if granted != needed:
                    mode &= 0o770 if granted & 0o070 and status.getGroup() == own.getGroup() else 0o700
                if mode & 0o077 == 0:
                    break
        if mode != before:
            self.system.setPermission(self.path, self.hadoop.permission.FsPermission(f"{mode:o}"))

    def guards(self, shared: str) -> Iterator[tuple[Any, int]]:
        """Yield the status of each file that this matches, and of the folders on its way but
        not on shared's, with the permissions that a group and others need of it."""
        seen = set()
        for match in self.system.globStatus(self.path):
            files = self.system.listFiles(match.getPath(), True)
            while files.hasNext():
                yield (file := files.next()), 0o044
                folder = file.getPath().getParent()
                while folder is not None and (name := folder.toString().rstrip("/") + "/") not in seen:
                    seen.add(name)
                    if not shared.startswith(name):
                        yield self.system.getFileStatus(folder), 0o011
                    folder = folder.getParent()

    def remove(self) -> None:
        self.system.delete(self.path, True)
