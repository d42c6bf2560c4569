"""How a protobuf message and a vector of little-endian float32 share gRPC's messages.

The first frame holds the vector's first chunk, then the protobuf message, then that message's
length in four bytes. Any further frames hold a chunk each. Protobuf never sees the vector, which
it would copy several times. A chunk comes first so that it is aligned, and can be used in place.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Generic, TypeVar

import numpy as np
from google.protobuf.message import DecodeError

from sc2agent.checkpoints import Vector
from sc2agent.server import training_pb2 as pb
from sc2agent.server.sessions import ProtocolError

CHUNK_BYTES = 2**21  # Well under gRPC's limit of 4 MiB a message.

Head = TypeVar("Head", pb.Result, pb.Task)


def frames(head: pb.Result | pb.Task, pieces: Iterable[Vector] = ()) -> Iterator[bytes]:
    """Those that carry `head`, and the vector that the pieces make end to end."""
    chunks, serialised = _chunks(pieces), head.SerializeToString()
    yield b"".join([*next(chunks), serialised, len(serialised).to_bytes(4, "little")])
    yield from map(b"".join, chunks)


class Incoming(Generic[Head]):
    """A message that has begun to arrive. Its `head` tells how long a vector to read, if any."""

    def __init__(self, kind: type[Head], first: bytes, following: Iterator[bytes]) -> None:
        head_start = len(first) - 4 - int.from_bytes(first[-4:], "little")
        if head_start < 0:
            raise ProtocolError("A frame is shorter than it says.")
        try:
            self.head: Head = kind.FromString(first[head_start:-4])
        except DecodeError:
            raise ProtocolError("A frame holds no message.") from None
        self._first_chunk, self._following = memoryview(first)[:head_start], following

    def vector(self, size: int) -> Vector:
        """It may be read-only."""
        if len(self._first_chunk) == 4 * size:
            return np.frombuffer(self._first_chunk, "<f4")
        self.read_into([vector := np.empty(size, "<f4")])
        return vector

    def read_into(self, pieces: Sequence[Vector]) -> None:
        for index, chunk in enumerate(_chunks(pieces)):
            data = memoryview(next(self._following, b"")) if index else self._first_chunk
            if len(data) != sum(map(len, chunk)):
                raise ProtocolError("A vector's chunks don't add up to its length.")
            for part in chunk:
                part[:], data = data[: len(part)], data[len(part) :]


def _chunks(pieces: Iterable[Vector]) -> Iterator[list[memoryview]]:
    """Views of the pieces' bytes, a chunk's worth at a time. There is at least one chunk."""
    chunk: list[memoryview] = []
    room = CHUNK_BYTES
    for piece in pieces:
        data = piece.view(np.uint8).data
        while len(data) > room:
            yield [*chunk, data[:room]]
            data, chunk, room = data[room:], [], CHUNK_BYTES
        chunk.append(data)
        room -= len(data)
    yield chunk
