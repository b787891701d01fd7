"""The pieces that travel to and from the doccls program. Package internal/base/frame describes them."""

import struct
from collections.abc import Iterable
from io import BufferedIOBase, RawIOBase
from typing import TypeAlias

KEPT, END, PROGRESS = -1, -2, -3
HEADER = struct.Struct("<qQ")

Bytes: TypeAlias = bytes | bytearray | memoryview

# Pieces below this size are gathered into one write.
SMALL = 1 << 16


def read_piece(stream: BufferedIOBase) -> tuple[int, bytearray]:
    """Return a key and its bytes, or raise EOFError."""
    header = stream.read(HEADER.size)
    if len(header) == HEADER.size:
        key, size = HEADER.unpack(header)
        data = bytearray(size)
        if size == 0 or stream.readinto(data) == size:
            return key, data
    raise EOFError("doccls ended early")


def write_list(stream: RawIOBase, pieces: Iterable[tuple[int, Bytes]]) -> None:
    """Write pieces, and the mark that ends them.

    The stream has no buffer, which a forked process would flush a second time.
    """
    gathered = bytearray()
    for key, data in pieces:
        gathered += HEADER.pack(key, len(data))
        if len(gathered) + len(data) < SMALL:
            gathered += data
        else:
            _write(stream, gathered)
            _write(stream, data)
            gathered = bytearray()
    _write(stream, gathered + HEADER.pack(END, 0))


def _write(stream: RawIOBase, data: Bytes) -> None:
    rest = memoryview(data)
    while rest:
        rest = rest[stream.write(rest) :]
