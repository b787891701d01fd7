"""One doccls program, as a child process. Package internal/app/pipe describes what it is asked."""

import atexit
import functools
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from io import BufferedReader, RawIOBase
from pathlib import Path
from typing import Any, NamedTuple, Self, TypedDict, cast

from ._errors import DataError, ModelError, ParameterError, ProcessError
from ._frames import END, PROGRESS, Bytes, read_piece, write_list
from ._settings import PROTOCOL


class Table(TypedDict, total=False):
    role: str
    columns: list[str]
    texts: int
    labels: list[str]
    targets: bool
    outcome: str


class Request(TypedDict, total=False):
    protocol: int
    verb: str
    object: int
    forget: list[int]
    settings: dict[str, list[str]]
    tables: list[Table]
    numbers: bool
    trimmed: bool
    label: str
    top: int


class Reply(NamedTuple):
    result: Any
    """JSON, whose shape depends on the verb."""
    arrays: list[bytearray]
    warnings: list[str]


class EndedError(ProcessError):
    """The process ended before its reply."""


@functools.cache
def program() -> str:
    """Return the path of the doccls program that was installed with this package, or else of that on PATH."""
    from importlib import metadata

    name, site = "doccls.exe" if sys.platform == "win32" else "doccls", Path(__file__).parents[1]
    places = [site / "bin" / name]  # as pip install --target has it
    with suppress(metadata.PackageNotFoundError):
        places += [Path(file.locate()) for file in metadata.files("doccls") or () if file.name == name]
    if found := next((str(place) for place in places if place.is_file()), None) or shutil.which(name):
        return os.path.abspath(found)
    raise ProcessError("the doccls program is missing; install the package again with pip")


class Process:
    """A child that ends when its input does, so at the latest with this process."""

    def __init__(
        self, *args: str, path: str | None = None, env: Mapping[str, str] | None = None, quiet: bool = False
    ) -> None:
        """With quiet, what the child prints is kept for `complaint`."""
        self._log = tempfile.TemporaryFile() if quiet else None  # noqa: SIM115 - it lives as long as self
        command = [path or program(), "pipe", *args]
        flags = 0
        if sys.platform == "win32":
            flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
        with _forking:
            try:
                # In a session of its own it misses Ctrl-C, which is for Python to act on.
                self.child = subprocess.Popen(
                    command,
                    bufsize=0,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=self._log,
                    env=env,
                    start_new_session=True,
                    creationflags=flags,
                )
            except OSError as error:
                raise ProcessError(f"cannot start {command[0]}: {error}") from error
            self.to, self._back = cast(RawIOBase, self.child.stdin), cast(RawIOBase, self.child.stdout)
            self.back = BufferedReader(self._back, 1 << 16)
            _running.add(self)
        if sys.platform == "linux":
            import fcntl

            for pipe in (self.to, self._back):
                with suppress(OSError):  # A wider pipe is only faster.
                    fcntl.fcntl(pipe.fileno(), fcntl.F_SETPIPE_SZ, 1 << 18)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def closed(self) -> bool:
        return self.to.closed

    def close(self) -> None:
        """End the child, which first gets a moment to remove any temporary files."""
        with _forking:
            self.to.close()
            self._back.close()
            _running.discard(self)
        try:
            self.child.wait(1)
        except subprocess.TimeoutExpired:
            self.child.kill()
            self.child.wait()

    def disown(self) -> None:
        """Close a forked process's copies of the pipes. The child is not that process's to wait for."""
        self.to.close()
        self._back.close()
        self.child.returncode = 0

    def ask(
        self, request: Request, arrays: Sequence[Bytes] = (), progress: Callable[[str, int, int], None] | None = None
    ) -> Reply:
        """Return the reply, or raise its fault. Any other exception, such as Ctrl-C's, closes the process."""
        request["protocol"] = PROTOCOL
        head = json.dumps(request).encode()
        pieces = []
        try:
            write_list(self.to, [(0, array) for array in (head, *arrays)])
            while (piece := read_piece(self.back))[0] != END:
                if piece[0] != PROGRESS:
                    pieces.append(piece[1])
                elif progress:
                    progress(*json.loads(piece[1]))
        except BaseException as error:
            self.close()
            # Windows has EINVAL for a broken pipe, and TimeoutError is what an alarm's handler raises.
            if isinstance(error, EOFError | OSError) and not isinstance(error, TimeoutError):
                raise EndedError(self.complaint()) from None
            raise
        reply = json.loads(pieces[0].decode())
        if fault := reply.get("fault"):
            if fault["kind"] == "parameter":
                raise ParameterError(fault["message"], fault["parameter"])
            kinds = {"data": DataError, "model": ModelError, "file": OSError, "process": ProcessError}
            raise kinds[fault["kind"]](fault["message"])
        return Reply(reply.get("result"), pieces[1:], reply.get("warnings", []))

    def complaint(self) -> str:
        """Say why the child has ended."""
        status = self.child.wait()
        if self._log and self._log.seek(0) == 0 and (printed := self._log.read(4096)):
            return printed.decode(errors="replace")
        if status < 0:
            return f"the doccls process was killed by signal {-status}; the system does that when memory runs out"
        return f"the doccls process ended with status {status}; it may be of another release than this package"


_running: set[Process] = set()
# Held while _running and the open pipes disagree.
_forking = threading.RLock()


def _disown() -> None:
    """Let go of the parent's children, which a copy of their pipes would keep alive."""
    global _forking
    _forking = threading.RLock()
    for process in list(_running):
        process.disown()
    _running.clear()


if sys.platform != "win32":
    os.register_at_fork(
        before=lambda: _forking.acquire(), after_in_parent=lambda: _forking.release(), after_in_child=_disown
    )


@atexit.register
def _end_all() -> None:
    for process in list(_running):
        process.close()
