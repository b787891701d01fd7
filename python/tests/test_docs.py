"""The Python in the README and in the manual."""

import gzip
import json
import re

from conftest import ROOT, classified, command
from fastapi.testclient import TestClient


def run_page(page: str) -> dict:
    blocks = re.findall(r"(?ms)^```python\n(.*?)^```$", (ROOT / page).read_text(encoding="utf-8"))
    assert blocks
    names = {"__name__": "page"}
    for block in blocks:
        exec(block, names)
    return names


def test_the_readmes_example(capsys):
    run_page("README.md")
    assert capsys.readouterr().out == "['delivery']\n"


def test_the_manuals_examples_with_its_service_and_its_filter(tmp_path, monkeypatch):
    command("demo", "--write", tmp_path)
    monkeypatch.chdir(tmp_path)
    names = run_page("docs/python.md")

    answers = TestClient(names["app"]).post("/classify", json=["Please refund this invoice", ""]).json()
    assert [(answer["label"], answer["reason"]) for answer in answers] == [("billing", None), (None, "empty")]

    texts = [json.loads(line)["text"] for line in (tmp_path / "test.jsonl").read_bytes().splitlines()]
    theirs = classified("tickets.model", "test.jsonl", "--min-confidence=0.5")
    kept = gzip.decompress((tmp_path / "billing" / "00000.jsonl.gz").read_bytes()).splitlines()
    assert kept
    assert [json.loads(line)["text"] for line in kept] == [
        text for text, answer in zip(texts, theirs, strict=True) if answer["label"] == "billing"
    ]
