"""The library's entries, kept parsed. Building the package parses them, and so does the first run after a change."""

from __future__ import annotations

import pickle
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

from stepcheck.library.entry import FOLDER, Entry

ORDER = FOLDER / "order.txt"  # the files, each after those that it needs
_READERS = ("terms", "script", "kernel", "library")  # the packages whose code decides what a file means


@cache
def entries() -> tuple[Entry, ...]:
    code = sha256()
    for path in sorted(path for name in _READERS for path in (FOLDER.parent / name).iterdir()):
        code.update(path.read_bytes() if path.suffix in (".py", ".lark") else b"")
    return tuple(entry for file in ORDER.read_text(encoding="utf-8").split() for entry in _entries(file, code.digest()))


def _entries(file: str, code: bytes) -> tuple[Entry, ...]:
    stored = (FOLDER / "parsed" / file).with_suffix(".entries")
    key = code + (FOLDER / file).read_bytes()
    with suppress(OSError):
        content = stored.read_bytes()
        seal, packed = content[:32], content[32:]
        if seal == sha256(key + packed).digest():
            return tuple(pickle.loads(packed))

    from tempfile import NamedTemporaryFile

    from stepcheck.library.reading import entries_in

    read = tuple(entries_in(file))
    packed = pickle.dumps(read)
    with suppress(OSError):
        stored.parent.mkdir(exist_ok=True)
        with NamedTemporaryFile(dir=stored.parent, delete=False) as draft:
            draft.write(sha256(key + packed).digest() + packed)
        Path(draft.name).chmod(0o644)
        Path(draft.name).replace(stored)
    return read
