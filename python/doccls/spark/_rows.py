"""Reads Parquet and JSON Lines as lines of JSON."""

import argparse
from collections.abc import Sequence

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql import types as T

from ._cluster import Refusal

# The column that holds each row as one line of JSON.
LINE = "doccls_line"


def quoted(name: str) -> Column:
    return F.col("`" + name.replace("`", "``") + "`")


def is_parquet(spark: SparkSession, args: argparse.Namespace) -> bool:
    if args.input_format is not None:
        return bool(args.input_format == "parquet")
    files = spark.read.format("binaryFile").load(args.input).inputFiles()
    if not files:
        raise Refusal("there are no files in " + ", ".join(args.input))
    return all(file.endswith((".parquet", ".pq")) for file in files)


def read_rows(spark: SparkSession, args: argparse.Namespace, parquet: bool, trained: Sequence[str] = ()) -> DataFrame:
    """Return LINE, and before it a table's own columns. Trained are the model's text columns."""
    if not parquet:
        return spark.read.text(args.input, lineSep="\n").select(F.col("value").alias(LINE))
    table = spark.read.parquet(*args.input, mergeSchema=True)  # Otherwise one file decides which columns there are.
    texts = [name.lower() for name in args.text_column or trained or ["text"]]
    labels = {"label", "labels", *map(str.lower, args.label_column or ())}
    if not any(name.lower() in texts for name in table.columns):
        raise Refusal(f"no column {texts[0]!r} among {table.columns}; name it with --text-column")
    cells = []
    for field in table.schema:
        if field.name.lower() in labels:
            cells.append(quoted(field.name))
        elif field.name.lower() in texts or (
            isinstance(field.dataType, T.AtomicType) and not isinstance(field.dataType, T.BinaryType)
        ):
            cells.append(quoted(field.name).cast("string").alias(field.name))
    return table.withColumn(LINE, F.to_json(F.struct(*cells), {"ignoreNullFields": "false"}))
