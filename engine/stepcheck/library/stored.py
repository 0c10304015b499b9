"""The library's entries, kept parsed. Building the package parses them, and so does the first run after a change."""

from __future__ import annotations

import pickle
from functools import cache
from hashlib import sha256

from stepcheck.library.entry import FOLDER, Entry
from stepcheck.prepared import prepared

ORDER = FOLDER / "order.txt"  # the files, each after those that it needs
_READERS = ("terms", "script", "kernel", "library")  # the packages whose code decides what a file means


@cache
def entries() -> tuple[Entry, ...]:
    code = sha256()
    for path in sorted(path for name in _READERS for path in (FOLDER.parent / name).iterdir()):
        code.update(path.read_bytes() if path.suffix in (".py", ".lark") else b"")
    return tuple(entry for file in ORDER.read_text(encoding="utf-8").split() for entry in _entries(file, code.digest()))


def _entries(file: str, code: bytes) -> tuple[Entry, ...]:
    def parsed() -> bytes:
        from stepcheck.library.reading import entries_in

        return pickle.dumps(tuple(entries_in(file)))

    return tuple(pickle.loads(prepared(FOLDER / file, code, parsed)))
