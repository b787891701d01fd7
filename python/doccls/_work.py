"""Long work, which gets a process of its own: Ctrl-C ends that, and its memory goes with it."""

import sys
import time
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import TextIO

from ._errors import ParameterError, TrainingWarning
from ._frames import Bytes
from ._process import Process, Reply, Request
from ._texts import Documents, is_missing, spell


def settings(parameters: Mapping[str, object]) -> dict[str, list[str]]:
    """Return the parameters that were given, as their flags would take them."""
    spelled = {}
    for name, value in parameters.items():
        if name == "classes" and value is not None:
            spelled[name] = _class_lines(value)
        elif isinstance(value, Iterable) and not isinstance(value, str | bytes):
            spelled[name] = [spell(item) for item in value]
        elif value is not None:
            spelled[name] = [spell(value)]
    return spelled


def _class_lines(classes: object) -> list[str]:
    if not isinstance(classes, Iterable) or isinstance(classes, str | bytes):
        raise ParameterError("classes must be a list of names, or a dict of descriptions by name", "classes")
    if any(map(is_missing, names := list(classes))):
        raise ParameterError("classes has NaN or None for a name", "classes")
    if not isinstance(classes, Mapping):
        return list(map(spell, names))
    if cut := [name for name in map(spell, names) if ": " in name + " "]:
        raise ParameterError(f"classes has the name {cut[0]!r}, which would end at its colon", "classes")
    return [spell(name) + ("" if is_missing(text) or not text else f": {text}") for name, text in classes.items()]


def run(request: Request, tables: Sequence[Documents], verbose: bool | None) -> Reply:
    request["tables"], arrays = [], list[Bytes]()
    for docs in tables:
        table, more = docs.encode()
        request["tables"].append(table)
        arrays += more
    line = _ProgressLine(verbose)
    try:
        with Process() as process:
            reply = process.ask(request, arrays, line.show)
    finally:
        line.write("")
    for warning in reply.warnings:
        warnings.warn(warning, TrainingWarning, stacklevel=4)
    return reply


class _ProgressLine:
    """One line that is drawn over and over, in a notebook or on a terminal, once work has taken half a second."""

    def __init__(self, verbose: bool | None) -> None:
        in_notebook = "ipykernel" in sys.modules
        # A notebook paints standard error red.
        stream: TextIO | None = sys.stdout if in_notebook else sys.stderr
        if verbose is None:
            verbose = in_notebook or (stream is not None and stream.isatty())
        self.stream, self.began, self.drawn = stream if verbose else None, time.monotonic(), 0

    def show(self, stage: str, done: int, total: int) -> None:
        if (seconds := time.monotonic() - self.began) >= 0.5:
            if 0 < total <= done:  # The next stage has not been heard of yet.
                stage = "working"
            elif total:
                stage += f" [{'#' * (24 * done // total):.<24}] {done:,} of {total:,}"
            self.write(f"doccls: {stage}, {seconds:.0f} s")

    def write(self, line: str) -> None:
        if self.stream is not None and (line or self.drawn):
            self.stream.write("\r" + line.ljust(self.drawn) + ("" if line else "\r"))
            self.stream.flush()
            self.drawn = len(line)
