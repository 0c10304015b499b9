"""Messages on a pipe. They share a pickler's memory, so each object crosses once, and must not change afterwards."""

from __future__ import annotations

import pickle
from collections.abc import Iterator
from io import BytesIO
from typing import IO, Any


def write_frame(pipe: IO[bytes], frame: bytes) -> None:
    pipe.write(len(frame).to_bytes(8) + frame)
    pipe.flush()


def frames(pipe: IO[bytes]) -> Iterator[bytes]:
    """Until the pipe closes."""
    while (size := int.from_bytes(pipe.read(8))) and len(frame := pipe.read(size)) == size:
        yield frame


class Sender:
    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe, self._buffer = pipe, BytesIO()
        self._pickler = pickle.Pickler(self._buffer)
        self._batch: list[Any] = []

    def add(self, message: Any) -> None:
        self._batch.append(message)

    def flush(self) -> None:
        batch, self._batch = self._batch, []
        self._pickler.dump(batch)
        write_frame(self._pipe, self._buffer.getvalue())
        self._buffer.seek(0)
        self._buffer.truncate()


class Receiver:
    def __init__(self) -> None:
        self._buffer = BytesIO()
        self._unpickler = pickle.Unpickler(self._buffer)

    def messages(self, frame: bytes) -> list[Any]:
        self._buffer.seek(0)
        self._buffer.truncate()
        self._buffer.write(frame)
        self._buffer.seek(0)
        batch: list[Any] = self._unpickler.load()
        return batch
