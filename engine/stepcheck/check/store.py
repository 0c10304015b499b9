"""Answers that are kept from one run to the next. A store that cannot be read or written costs only time.

An answer must be a pure function of its key. To that the store adds the version of the tool.
"""

from __future__ import annotations

import os
import pickle
import sqlite3
import stat
import sys
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

from platformdirs import user_cache_path

from stepcheck.backstop import watch
from stepcheck.check.fingerprints import fingerprint, tool_version

_Answer = TypeVar("_Answer")
MISSING: Any = object()
MOST_BYTES = 256 << 20  # past this, the older half is dropped
_MOST_IN_MEMORY = 5_000
_PATIENCE = 2.0  # seconds to wait for another process's write


def store_folder() -> Path:
    return Path(os.environ.get("STEPCHECK_CACHE_DIR") or user_cache_path("stepcheck", appauthor=False))


class Store:
    """Keys are what `fingerprint` takes. With no folder, answers last only as long as this object."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder
        self.memory = _shared_cells(folder) if folder else _cells()
        self._database = _Database(folder / "results.sqlite") if folder else None

    def get(self, *keys: Hashable) -> Any:
        """The answer to one of the keys, or MISSING."""
        cells = [self.memory(key) for key in keys]
        for cell in cells:
            if cell[0] is not MISSING:
                return cell[0]
        for key, cell in zip(keys, cells, strict=True):
            if self._database and (packed := self._database.read(_address(key))):
                cell[0] = pickle.loads(packed)
                return cell[0]
        return MISSING

    def put(self, key: Hashable, answer: object) -> None:
        self.memory(key)[0] = answer
        if self._database:
            self._database.write(_address(key), pickle.dumps(answer))

    def recall(self, key: Hashable, compute: Callable[[], _Answer]) -> _Answer:
        answer: _Answer = self.get(key)
        if answer is MISSING:
            is_on_time = watch()
            answer = compute()
            if is_on_time():
                self.put(key, answer)
        return answer

    def close(self) -> None:
        if self._database:
            self._database.close()


def opened_store(cache: bool) -> Store:
    return Store(store_folder() if cache else None)


def _cells() -> Callable[[Hashable], list[Any]]:
    """A place in memory for the answer to each of the latest keys."""
    return lru_cache(maxsize=_MOST_IN_MEMORY)(lambda key: [MISSING])


@lru_cache(maxsize=1)
def _shared_cells(folder: Path) -> Callable[[Hashable], list[Any]]:
    return _cells()


def _address(key: Hashable) -> bytes:
    return fingerprint((tool_version(), key))


class _Database:
    """Each value is sealed together with its address, so damage that SQLite does not notice is a miss."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._connection: sqlite3.Connection | None = None
        self._is_usable = True

    def read(self, address: bytes) -> bytes | None:
        row = self._run("SELECT CAST(value AS BLOB) FROM answers WHERE address = ?", address)
        sealed: bytes = (row and row[0]) or b""
        return sealed[32:] if sealed[:32] == sha256(address + sealed[32:]).digest() else None

    def write(self, address: bytes, packed: bytes) -> None:
        self._run("REPLACE INTO answers VALUES (?, ?)", address, sha256(address + packed).digest() + packed)

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def _run(self, query: str, *values: bytes) -> Any:
        try:
            return self._connected().execute(query, values).fetchone() if self._is_usable else None
        except (OSError, ValueError, sqlite3.Error) as error:
            self.close()
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            is_damaged = code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
            self._is_usable = code == sqlite3.SQLITE_BUSY or (is_damaged and self._discarded())
            return None

    def _discarded(self) -> bool:
        with suppress(OSError):
            for ending in ("", "-wal", "-shm"):
                Path(f"{self._path}{ending}").unlink(missing_ok=True)
            return True
        return False

    def _connected(self) -> sqlite3.Connection:
        if self._connection is None:
            self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
            _require_private(self._path.parent)
            self._connection = sqlite3.connect(self._path, _PATIENCE, isolation_level=None, check_same_thread=False)
            self._connection.executescript(_OPENING)
            if self._connection.execute(_SIZE).fetchone()[0] > MOST_BYTES:
                self._connection.execute(_HALVING)
        return self._connection


def _require_private(folder: Path) -> None:
    status = folder.stat()
    if sys.platform != "win32" and (status.st_uid != os.geteuid() or status.st_mode & stat.S_IWOTH):
        raise PermissionError("someone else could have put a pickle there")


_OPENING = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS answers (address BLOB PRIMARY KEY, value BLOB);
"""
_SIZE = """
    SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size
"""
_HALVING = "DELETE FROM answers WHERE rowid <= (SELECT (min(rowid) + max(rowid)) / 2 FROM answers)"
