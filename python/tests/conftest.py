"""The data and the helpers that the tests share. They test the installed package."""

import gzip
import json
import os
import subprocess
from pathlib import Path

import pandas as pd
import pytest

import doccls
from doccls._process import program

ROOT = Path(__file__).resolve().parents[2]
CORPORA = ROOT.parent / "shared" / "corpora"


def command(*args: object) -> str:
    return subprocess.run([program(), *map(str, args)], stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def classified(*args: object) -> list[dict]:
    return [json.loads(line) for line in command("classify", *args, "--format=json").splitlines()]


def corpus(name: str, split: str) -> tuple[list[str], list[str], Path]:
    path = CORPORA / name / f"{split}.jsonl.gz"
    if not path.exists():
        pytest.skip(f"{path} is absent")
    rows = [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]
    return [row["text"] for row in rows], [row["label"] for row in rows], path


def demo(split: str) -> pd.DataFrame:
    return pd.read_json(ROOT / "corpora" / "demo" / f"{split}.jsonl", lines=True)[["text", "label"]]


@pytest.fixture
def train() -> pd.DataFrame:
    return demo("train")


@pytest.fixture
def test() -> pd.DataFrame:
    return demo("test")


@pytest.fixture(scope="session")
def model() -> doccls.Classifier:
    rows = demo("train")
    return doccls.Classifier().fit(rows.text, rows.label)


def children(parent: int | None = None) -> list[int]:
    """Return the ids of the doccls processes that a process, by default this one, has started."""
    listing = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,stat=,comm="], text=True)
    rows = [line.split(None, 3) for line in listing.splitlines()]
    ours = [row for row in rows if int(row[1]) == (parent or os.getpid())]
    return [int(pid) for pid, _, state, name in ours if name.endswith("doccls") and not state.startswith("Z")]
