"""The processes that hold models, which all threads share."""

import itertools
import os
import queue
import sys
import weakref
from collections.abc import Sequence

from ._errors import ModelError
from ._frames import Bytes
from ._process import EndedError, Process, Reply, Request

# So many threads get answers at once. A process starts only when all the others are busy.
MOST = min(8, max(2, os.cpu_count() or 1))


class Held:
    """A model or a map. Its bytes stay here, so that any process can open it when it is needed."""

    _numbers = itertools.count(1)

    def __init__(self, kind: str, file: bytes) -> None:
        self.kind, self.file, self.number = kind, file, next(self._numbers)

    def ask(self, request: Request, arrays: Sequence[Bytes] = ()) -> Reply:
        idle = _idle
        worker = idle.get()
        try:
            try:
                return worker.ask(self, request, arrays)
            except EndedError:  # It may have been killed long ago, and asking twice does no harm.
                return worker.ask(self, request, arrays)
        finally:
            idle.put(worker)


def _surroundings() -> list[str | None]:
    try:
        folder = os.getcwd()
    except FileNotFoundError:
        folder = None
    return [folder, *(f"{name}={value}" for name, value in os.environ.copy().items() if name.startswith("HF_"))]


class _Worker:
    def __init__(self) -> None:
        self.process: Process | None = None
        self.opened: dict[int, weakref.ref[Held]] = {}
        self.surroundings: list[str | None] = []

    def ask(self, held: Held, request: Request, arrays: Sequence[Bytes]) -> Reply:
        # A model may have an encoder, which the working folder and the environment help to find.
        if self.process is not None and held.number not in self.opened and self.surroundings != _surroundings():
            self.process.close()
        if self.process is None or self.process.closed:
            self.opened, self.surroundings = {}, _surroundings()
            self.process = Process()
        if unused := [number for number, owner in self.opened.items() if owner() is None]:
            self.process.ask({"verb": "hello", "forget": unused})
            for number in unused:
                del self.opened[number]
        if held.number not in self.opened:
            self.process.ask({"verb": "open " + held.kind, "object": held.number}, [held.file])
            self.opened[held.number] = weakref.ref(held)
        request["object"] = held.number
        try:
            return self.process.ask(request, arrays)
        except ModelError:  # Its encoder was not found, and the next try may be in other surroundings.
            self.process.close()
            raise


_idle: queue.LifoQueue[_Worker]


def _start_afresh() -> None:
    global _idle
    _idle = queue.LifoQueue()
    for _ in range(MOST):
        _idle.put(_Worker())


_start_afresh()
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_start_afresh)
