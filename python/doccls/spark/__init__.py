"""Classify and train with doccls on Apache Spark.

    python -m doccls.spark classify MODEL INPUT... -o OUTPUT
    python -m doccls.spark train INPUT... -o MODEL

For spark-submit, write a script that calls `main`, as examples/spark/doccls_spark.py does.

This driver only moves bytes. The doccls program, which it ships to the executors,
reads the rows and does all arithmetic.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from pyspark.errors import AnalysisException
from pyspark.sql import SparkSession

from .._errors import Error, ParameterError
from .._process import Process, program
from .._settings import SPARK_CLASSIFY, SPARK_TRAIN
from ._classify import classify
from ._cluster import FAILED, USAGE, Refusal, ship_package
from ._train import train

__all__ = ["Refusal", "main", "parser", "run"]


def find_binary(name: str | None) -> Path:
    found = program() if name is None else shutil.which(name)
    if found is None:
        raise Refusal(f"{name} is not a program; name the doccls program with --doccls")
    with Process(path=found) as process:
        process.ask({"verb": "hello"})
    return Path(found).resolve()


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
        verb.add_argument("--doccls", metavar="FILE", help="the program (default: this package's)")
    classifying.add_argument("--rejects", help="a new folder for bad rows (default: OUTPUT-rejects)")
    training.add_argument("--partitions", type=int, help="the least number of shards (default: one a core)")
    training.add_argument(
        "--scratch", default=".", help="a folder for checkpoints that all executors share (default: Hadoop's own)"
    )
    for verb, flags in ((classifying, SPARK_CLASSIFY), (training, SPARK_TRAIN)):
        for name, (value, text) in flags.items():
            if value:
                verb.add_argument("--" + name, action="append", metavar=value, help=text)
            else:
                verb.add_argument("--" + name, action="append_const", const="true", help=text)
    return top


def run(spark: SparkSession, args: argparse.Namespace, folder: Path) -> int:
    """Carry out a command line. Files in folder must outlive the session."""
    binary = find_binary(args.doccls)
    ship_package(spark, folder)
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
        except (Error, OSError, AnalysisException) as error:
            print(f"doccls: {error}", file=sys.stderr)
            return USAGE if isinstance(error, ParameterError) else FAILED
        finally:
            spark.stop()
